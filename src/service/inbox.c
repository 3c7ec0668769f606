#include "service/inbox.h"

#include "service/heap.h"

char *inbox_reserve(struct inbox *inbox, size_t more)
{
    if (inbox->start > 0)
        memmove(inbox->bytes, inbox_front(inbox), inbox_count(inbox));
    inbox->end -= inbox->start;
    inbox->scanned -= inbox->start;
    inbox->start = 0;
    if (more > inbox->capacity - inbox->end) {
        inbox->capacity = MAX(2 * inbox->capacity, inbox->end + more);
        inbox->bytes = must(realloc(inbox->bytes, inbox->capacity));
    }
    return inbox->bytes + inbox->end;
}

void inbox_add(struct inbox *inbox, const char *bytes, size_t length)
{
    if (length == 0)
        return;
    memcpy(inbox_reserve(inbox, length), bytes, length);
    inbox->end += length;
}

char *inbox_find_newline(struct inbox *inbox)
{
    if (inbox->scanned == inbox->end)
        return NULL;

    char *newline = memchr(inbox->bytes + inbox->scanned, '\n', inbox->end - inbox->scanned);
    inbox->scanned = newline ? (size_t)(newline - inbox->bytes) : inbox->end;
    return newline;
}

char *inbox_take(struct inbox *inbox, size_t length)
{
    char *front = inbox_front(inbox);

    inbox->start += length;
    inbox->scanned = MAX(inbox->scanned, inbox->start);
    return front;
}

void inbox_trim(struct inbox *inbox, size_t kept)
{
    if (inbox_count(inbox) == 0 && inbox->capacity > kept)
        inbox_free(inbox);
}

void inbox_free(struct inbox *inbox)
{
    free(inbox->bytes);
    *inbox = (struct inbox){0};
}
