/* Bytes from a stream that wait to be cut into messages. */
#pragma once

#include "base/util.h"

/* A zeroed one is ready for use. */
struct inbox {
    char *bytes;
    size_t start, end; /* Of what is unread. */
    size_t scanned;    /* No newline lies between `start` and this. */
    size_t capacity;
};

static inline size_t inbox_count(const struct inbox *inbox)
{
    return inbox->end - inbox->start;
}

static inline char *inbox_front(const struct inbox *inbox)
{
    return inbox->bytes + inbox->start;
}

/* Makes room for at least `more` bytes at `end`, and returns it. What is unread may move. */
char *inbox_reserve(struct inbox *inbox, size_t more);
void inbox_add(struct inbox *inbox, const char *bytes, size_t length);
/* The first unread newline, or NULL. No byte is searched twice. */
char *inbox_find_newline(struct inbox *inbox);
/* Returns the next `length` bytes, which last until the inbox grows or is trimmed. */
char *inbox_take(struct inbox *inbox, size_t length);
/* Gives back the memory of an inbox that is empty, if that is more than `kept` bytes. */
void inbox_trim(struct inbox *inbox, size_t kept);
void inbox_free(struct inbox *inbox);
