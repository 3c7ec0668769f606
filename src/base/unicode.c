#include "base/unicode.h"

#include "base/buffer.h"

#include <iconv.h>
#include <utf8proc.h>

size_t unicode_next(const char *text, int32_t *code)
{
    if ((unsigned char)*text < 0x80) {
        *code = (unsigned char)*text;
        return 1;
    }

    utf8proc_ssize_t length =
        utf8proc_iterate((const uint8_t *)text, (utf8proc_ssize_t)strnlen(text, 4), code);
    if (length > 0)
        return (size_t)length;
    *code = -1;
    return 1;
}

typedef signed char block __attribute__((vector_size(16)));

static block block_at(const char *text)
{
    block bytes;

    memcpy(&bytes, text, sizeof bytes);
    return bytes;
}

/* A block with each byte of a shorter text in it, some twice, and nothing else but spaces. */
static block spread(const char *text, size_t length)
{
    typedef uint64_t pair __attribute__((vector_size(16)));
    uint64_t first = 0x2020202020202020, last = first;

    if (length >= 8) {
        memcpy(&first, text, 8);
        memcpy(&last, text + length - 8, 8);
    } else if (length >= 4) {
        memcpy(&first, text, 4);
        memcpy(&last, text + length - 4, 4);
    } else {
        for (size_t i = 0; i < length; i++)
            first = first << 8 | (unsigned char)text[i];
    }
    return (block)(pair){first, last};
}

/* '"' and '#' differ in the last bit, and bytes beyond ASCII are negative. */
static bool is_plain_block(block bytes)
{
    uint64_t halves[2];

    bytes = (block)((bytes < ' ') | (bytes == 0x7f) | ((bytes | 1) == '#') | (bytes == '\\'));
    memcpy(halves, &bytes, sizeof halves);
    return !(halves[0] | halves[1]);
}

bool text_is_plain(const char *text, size_t length)
{
    if (*text == ' ' || *text == ':')
        return false;
    if (length < sizeof(block))
        return is_plain_block(spread(text, length));
    for (size_t at = 0; at < length - sizeof(block); at += sizeof(block))
        if (!is_plain_block(block_at(text + at)))
            return false;
    return is_plain_block(block_at(text + length - sizeof(block)));
}

/* "##[" starts a command in CI logs. The ranges are line separators and changes of direction. */
static bool is_active(const char *text, int32_t code)
{
    if (code < 0x7f)
        return code < ' ' || (code == '#' && text[1] == '#' && text[2] == '[');
    return code <= 0x9f || (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

static const char *escaped(struct arena *arena, const char *text, bool is_json)
{
    struct buffer out = {.arena = arena};
    const char *copied = text;
    /* At the start of a line, "::" is a command in CI logs too. */
    const char *first = *text == ' ' ? text + strspn(text, " ") : text;

    for (const char *at = *first == ':' ? first : text_skip_plain(first); *at;) {
        int32_t code;
        size_t length = unicode_next(at, &code);

        if (code < 0 ? !is_json : is_active(at, code) || (at == first && starts_with(at, "::"))) {
            buffer_append(&out, copied, (size_t)(at - copied));
            if (length == 1 && !is_json)
                buffer_printf(&out, "\\x%02x", (unsigned char)*at);
            else
                buffer_printf(&out, "\\u%04" PRIx32, (uint32_t)code);
            copied = at + length;
        }
        at = text_skip_plain(at + length);
    }
    if (copied == text)
        return text;
    buffer_puts(&out, copied);
    return buffer_text(&out);
}

const char *text_inert(struct arena *arena, const char *text)
{
    return text_is_plain(text, strlen(text)) ? text : escaped(arena, text, false);
}

/* Active characters occur only within strings, where an escape means the same. */
const char *text_inert_json(struct arena *arena, const char *json)
{
    return escaped(arena, json, true);
}

size_t text_width(const char *text)
{
    const char *at = text_skip_plain(text);
    size_t width = (size_t)(at - text);

    for (int32_t code; *at;) {
        at += unicode_next(at, &code);
        width += code < 0x80 ? 1 : (size_t)utf8proc_charwidth(code);
    }
    return width;
}

static const char *decode_utf16(struct arena *arena, const char *bytes, size_t *length)
{
    size_t size = 2 * *length, room = size;
    char *text = arena_alloc(arena, size + 1, 1), *in = (char *)bytes, *out = text;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");

    if ((intptr_t)converter == -1)
        arena_refuse(arena, REFUSAL_LIMIT, "out of memory, or this system cannot read UTF-16");

    size_t result = iconv(converter, &in, length, &out, &room);
    iconv_close(converter);
    *length = size - room;
    return result == (size_t)-1 ? NULL : text;
}

const char *text_decode(struct arena *arena, const char *bytes, size_t *length)
{
    if (*length >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2)))
        return decode_utf16(arena, bytes, length);
    if (*length < 3 || memcmp(bytes, "\xef\xbb\xbf", 3) != 0)
        return bytes;
    *length -= 3;
    return bytes + 3;
}

const char *text_shortened(struct arena *arena, const char *text, size_t most)
{
    const char *end = text;

    if (strnlen(text, most) < most)
        return text;
    for (int32_t code; *end && most > 0; most--)
        end += unicode_next(end, &code);
    return *end ? arena_printf(arena, "%.*s...", (int)(end - text), text) : text;
}
