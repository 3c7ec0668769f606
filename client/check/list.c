#include "client/check/list.h"

#include "base/buffer.h"

#include <limits.h>

/* Split at its NULs, such a list would name "." and "/", and have the whole machine searched. */
static bool is_in_wide_characters(struct path_list *list)
{
    const unsigned char *head = list->head;

    list->n_head = fread(list->head, 1, 2, list->file);
    if (list->n_head < 2)
        return false;
    if (memcmp(head, "\xff\xfe", 2) == 0 || memcmp(head, "\xfe\xff", 2) == 0)
        return true;
    if (head[0] && head[1])
        return false;
    list->n_head += fread(list->head + 2, 1, sizeof list->head - 2, list->file);
    for (size_t i = head[0] != 0; i < list->n_head; i += 2)
        if (head[i])
            return false;
    return list->n_head >= 6;
}

static int next_byte(struct path_list *list)
{
    return list->n_head_taken < list->n_head ? list->head[list->n_head_taken++] : getc(list->file);
}

static bool is_blank(char letter)
{
    return letter == ' ' || letter == '\t' || letter == '\r';
}

/* Between NULs, a name may hold anything. */
static const char *fault_of(const struct path_list *list, const struct buffer *entry)
{
    if (ferror(list->file))
        return "it cannot be read";
    if (entry->length > PATH_MAX)
        return "an entry is longer than any path";
    for (size_t i = 0; list->separator && i < entry->length; i++) {
        if (entry->data[i] == '\r')
            return "its lines end in CR alone";
        if ((unsigned char)entry->data[i] < ' ' && entry->data[i] != '\t')
            return "it holds binary data";
    }
    return NULL;
}

/* The first separator to occur decides between lines and NULs. */
const char *list_next(struct path_list *list, struct arena *arena)
{
    struct buffer entry = {.arena = arena};
    bool is_first = !list->has_begun;
    int next = EOF;

    list->has_begun = true;
    if (is_first && is_in_wide_characters(list))
        list->fault = "it is in UTF-16 or UTF-32; save it as UTF-8";
    while (!list->fault && entry.length <= PATH_MAX && (next = next_byte(list)) != EOF &&
           (is_first ? next != '\n' && next : next != list->separator))
        buffer_append(&entry, &(char){(char)next}, 1);
    if (is_first)
        list->separator = next ? '\n' : '\0';
    while (list->separator && entry.length && entry.length <= PATH_MAX &&
           is_blank(entry.data[entry.length - 1]))
        entry.length--;
    if (!list->fault)
        list->fault = fault_of(list, &entry);
    if (list->fault || (next == EOF && !entry.length))
        return NULL;

    const char *text = buffer_text(&entry);
    return is_first && starts_with(text, "\xef\xbb\xbf") ? text + 3 : text;
}

bool list_may_go_on(const struct path_list *list)
{
    return list->file && !list->fault && (list->n_head_taken < list->n_head || !feof(list->file));
}
