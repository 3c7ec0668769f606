#include "client/lsp/framing.h"

#include <stdlib.h>
#include <strings.h>

#define LENGTH_FIELD "Content-Length:"

enum { END_BYTES = 256, KEPT_BYTES = 1 << 20 };

void framing_feed(struct framing *framing, const char *bytes, size_t length)
{
    inbox_trim(&framing->input, KEPT_BYTES);
    inbox_add(&framing->input, bytes, length);
}

/* `value` ends in a newline. -1 if it is no length. */
static int64_t read_length(const char *value)
{
    enum { MOST_DIGITS = 18 };

    value += strspn(value, " \t");

    size_t n_digits = strspn(value, "0123456789");
    if (!n_digits || n_digits > MOST_DIGITS ||
        value[n_digits + strspn(value + n_digits, " \t\r")] != '\n')
        return -1;
    return strtoll(value, NULL, 10);
}

static enum frame_kind read_header(struct framing *framing)
{
    const char *line = inbox_front(&framing->input);
    size_t available = inbox_count(&framing->input);
    const char *limit = line + MIN(available, LIMIT_LSP_HEADER_BYTES);
    bool has_field = false;
    int64_t length = -1;

    for (const char *end; (end = memchr(line, '\n', (size_t)(limit - line))); line = end + 1) {
        bool is_blank = end == line + (*line == '\r');

        if (is_blank && has_field) {
            inbox_take(&framing->input, (size_t)(end + 1 - inbox_front(&framing->input)));
            framing->is_in_body = length >= 0;
            framing->n_awaited = (uint64_t)length;
            return length >= 0 ? FRAME_NONE : FRAME_BROKEN;
        }
        has_field |= !is_blank;
        if (strncasecmp(line, LENGTH_FIELD, MIN(strlen(LENGTH_FIELD), (size_t)(end + 1 - line))) ==
            0)
            length = read_length(line + strlen(LENGTH_FIELD));
    }
    return available >= LIMIT_LSP_HEADER_BYTES ? FRAME_BROKEN : FRAME_NONE;
}

static struct frame take(struct framing *framing, enum frame_kind kind, size_t length)
{
    if (inbox_count(&framing->input) < length)
        return (struct frame){.kind = FRAME_NONE};

    struct frame frame = {kind, inbox_take(&framing->input, length), length};
    framing->n_awaited -= length;
    framing->is_in_body = framing->is_skipping = framing->n_awaited > 0;
    return frame;
}

struct frame framing_next(struct framing *framing)
{
    if (!framing->input.bytes)
        return (struct frame){.kind = FRAME_NONE};
    if (!framing->is_in_body) {
        enum frame_kind kind = read_header(framing);

        if (!framing->is_in_body)
            return (struct frame){.kind = kind};
    }
    if (framing->is_skipping) {
        take(framing, FRAME_NONE,
             MIN(inbox_count(&framing->input), framing->n_awaited - END_BYTES));
        return take(framing, FRAME_TAIL, END_BYTES);
    }
    if (framing->n_awaited > LIMIT_LSP_MESSAGE_BYTES)
        return take(framing, FRAME_TOO_LONG, END_BYTES);
    return take(framing, FRAME_MESSAGE, framing->n_awaited);
}

void framing_free(struct framing *framing)
{
    inbox_free(&framing->input);
    *framing = (struct framing){0};
}
