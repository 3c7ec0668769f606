#include "base/buffer.h"

#include <stdio.h>

void buffer_reserve(struct buffer *buffer, size_t more)
{
    if (buffer->data && more < buffer->capacity - buffer->length)
        return;

    size_t capacity = MAX(2 * buffer->capacity, buffer->length + more + 64);
    char *data = arena_take(buffer->arena, capacity);
    if (buffer->data)
        memcpy(data, buffer->data, buffer->length);
    buffer->data = data;
    buffer->capacity = capacity;
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    for (size_t needed = 0;;) {
        va_list arguments;

        buffer_reserve(buffer, needed);
        size_t room = buffer->capacity - buffer->length;
        va_start(arguments, format);
        int length = vsnprintf(buffer->data + buffer->length, room, format, arguments);
        va_end(arguments);
        needed = (size_t)MAX(length, 0);
        if (needed < room) {
            buffer->length += needed;
            return;
        }
    }
}

void buffer_separate(struct buffer *buffer, size_t index, size_t count, const char *last)
{
    if (index > 0)
        buffer_puts(buffer, index + 1 == count ? last : ", ");
}

void buffer_put_int(struct buffer *buffer, int64_t value)
{
    char digits[INT_TEXT_BYTES];

    buffer_puts(buffer, int_text(digits, value));
}

const char *buffer_text(const struct buffer *buffer)
{
    if (!buffer->data)
        return "";
    buffer->data[buffer->length] = '\0';
    return buffer->data;
}

const char *text_joined(struct arena *arena, const char *const *parts)
{
    size_t length = 0;

    for (const char *const *part = parts; *part; part++)
        length += strlen(*part);

    char *text = arena_take(arena, length + 1), *end = text;
    for (*end = '\0'; *parts; parts++)
        end = stpcpy(end, *parts);
    return text;
}

const char *text_without_numbers(struct arena *arena, const char *text)
{
    struct buffer pattern = {.arena = arena};

    while (*text) {
        size_t n_digits = strspn(text, "0123456789");

        buffer_append(&pattern, n_digits ? "#" : text, 1);
        text += MAX(n_digits, 1);
    }
    return buffer_text(&pattern);
}

const char *text_of_real(struct arena *arena, double value, bool is_single)
{
    char digits[REAL_TEXT_BYTES];

    return arena_strdup(arena, real_text(digits, value, is_single));
}

const char *text_of_ints(struct arena *arena, const int64_t *values, size_t count)
{
    enum { MOST_SHOWN = 16 };
    struct buffer text = {.arena = arena};

    buffer_puts(&text, "[");
    for (size_t i = 0; i < MIN(count, MOST_SHOWN); i++) {
        buffer_puts(&text, i ? "," : "");
        buffer_put_int(&text, values[i]);
    }
    buffer_puts(&text, count > MOST_SHOWN ? ",...]" : "]");
    return buffer_text(&text);
}

const char *text_of_bytes(struct arena *arena, uint64_t bytes)
{
    const char *unit = "kMGTPE";
    double scaled = (double)bytes / 1000;

    if (bytes < 1000)
        return text_joined(arena, WORDS(text_of_count(arena, bytes), " byte", plural(bytes)));
    for (; scaled >= 999.95; unit++)
        scaled /= 1000;

    /* printf is slow, and is needed only to break a tie. */
    uint64_t tenths = (uint64_t)(10 * scaled + 0.49);
    if (tenths != (uint64_t)(10 * scaled + 0.51))
        return arena_printf(arena, "%.1f %cB", scaled, *unit);

    const char rest[] = {'.', (char)('0' + tenths % 10), ' ', *unit, 'B', '\0'};
    return text_joined(arena, WORDS(text_of_count(arena, tenths / 10), rest));
}

const char *text_of_count(struct arena *arena, uint64_t count)
{
    char text[sizeof "18,446,744,073,709,551,615"], *end = text + sizeof text, *at = end;

    for (int n_digits = 0; count || !n_digits; n_digits++, count /= 10) {
        if (n_digits && n_digits % 3 == 0)
            *--at = ',';
        *--at = (char)('0' + count % 10);
    }
    return arena_strndup(arena, at, (size_t)(end - at));
}

const char *text_of_choices(struct arena *arena, const char *const *words, const char *quote)
{
    struct buffer text = {.arena = arena};
    size_t count = word_count(words);

    for (size_t i = 0; i < count; i++) {
        buffer_separate(&text, i, count, " or ");
        buffer_printf(&text, "%s%s%s", quote, words[i], quote);
    }
    return buffer_text(&text);
}
