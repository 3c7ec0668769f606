/* A growing run of bytes in an arena, and common ways to word numbers and lists. */
#pragma once

#include "base/arena.h"
#include "base/number.h"

/* Start with `struct buffer text = {.arena = arena};`. */
struct buffer {
    struct arena *arena;
    char *data;
    size_t length, capacity;
};

/* Makes room for `more` bytes and a NUL. */
void buffer_reserve(struct buffer *buffer, size_t more);

/* Inline, so that appending a number or a pointer is one store. */
static inline void buffer_append(struct buffer *buffer, const void *bytes, size_t length)
{
    if (!buffer->data || length >= buffer->capacity - buffer->length)
        buffer_reserve(buffer, length);

    char *end = buffer->data + buffer->length;
    buffer->length += length;
    if (length)
        memcpy(end, bytes, length);
    end[length] = '\0';
}

static inline void buffer_puts(struct buffer *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text));
}

void buffer_put_int(struct buffer *buffer, int64_t value);
PRINTF_LIKE(2) void buffer_printf(struct buffer *buffer, const char *format, ...);
/* Before item `index` of `count`: nothing, ", ", or `last` (" and ", " or ") before the last. */
void buffer_separate(struct buffer *buffer, size_t index, size_t count, const char *last);
/* The contents with a NUL after them; never NULL. */
const char *buffer_text(const struct buffer *buffer);

/* From a list that NULL ends. Several times as fast as arena_printf. */
const char *text_joined(struct arena *arena, const char *const *parts);
/* "runs/step-#/loss-#.#.onnx". */
const char *text_without_numbers(struct arena *arena, const char *text);
/* real_text, in the arena. */
const char *text_of_real(struct arena *arena, double value, bool is_single);
/* "[1,3,224,224]"; a long list ends in "...". */
const char *text_of_ints(struct arena *arena, const int64_t *values, size_t count);
/* "512 bytes", "1.5 MB": powers of 1000. */
const char *text_of_bytes(struct arena *arena, uint64_t bytes);
/* "1,234,567". */
const char *text_of_count(struct arena *arena, uint64_t count);
/* "a, b or c", from a list that NULL ends, with `quote` around each word. */
const char *text_of_choices(struct arena *arena, const char *const *words, const char *quote);
