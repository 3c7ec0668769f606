#include "format/text/quoted.h"

#include <utf8proc.h>

/* The rest of a string. Its closing quote follows, which ends any run of digits. */
struct cursor {
    const char *next, *end;
    struct scanner start;
};

static struct cursor open_string(struct scanner *in)
{
    struct cursor cursor = {.start = *in};
    struct slice raw = scan_quoted(in, "a string");

    cursor.next = raw.text;
    cursor.end = raw.text + raw.length;
    return cursor;
}

static int digit_value(char c)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : INT8_MAX;
}

static uint32_t take_digits(struct cursor *cursor, int base, int fewest, int most)
{
    uint32_t value = 0;
    int count = 0;

    for (; count < most && digit_value(*cursor->next) < base; count++)
        value = value * (uint32_t)base + (uint32_t)digit_value(*cursor->next++);
    if (count < fewest)
        scan_fail(&cursor->start, "an escape in this string has too few digits");
    return value;
}

static void append_character(struct buffer *out, struct cursor *cursor, int digits)
{
    uint32_t code = take_digits(cursor, 16, digits, digits);
    uint8_t bytes[4];

    if (code >> 10 == 0xd800 >> 10 && starts_with(cursor->next, "\\u")) {
        cursor->next += 2;

        uint32_t low = take_digits(cursor, 16, 4, 4);
        if (low >> 10 == 0xdc00 >> 10)
            code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
    }
    if (code > INT32_MAX || !utf8proc_codepoint_valid((int32_t)code))
        scan_fail(&cursor->start, "an escape in this string is of no character");
    buffer_append(out, bytes, (size_t)utf8proc_encode_char((int32_t)code, bytes));
}

static uint8_t escaped_byte(struct cursor *cursor)
{
    static const char letters[] = "abfnrtv\\'\"?/", meanings[] = "\a\b\f\n\r\t\v\\'\"?/";

    if (digit_value(*cursor->next) < 8)
        return (uint8_t)take_digits(cursor, 8, 1, 3);

    char letter = *cursor->next++;
    const char *found = letter ? strchr(letters, letter) : NULL;
    if (letter == 'x')
        return (uint8_t)take_digits(cursor, 16, 1, 2);
    if (!found)
        scan_fail(&cursor->start, "this string has an unknown escape; write a backslash as \\\\");
    return (uint8_t)meanings[found - letters];
}

void quoted_append(struct buffer *out, struct scanner *in)
{
    struct cursor cursor = open_string(in);

    while (cursor.next < cursor.end) {
        uint8_t byte = (uint8_t)*cursor.next++;

        if (byte == '\\' && (*cursor.next | 0x20) == 'u') {
            append_character(out, &cursor, *cursor.next++ == 'u' ? 4 : 8);
            continue;
        }
        byte = byte == '\\' ? escaped_byte(&cursor) : byte;
        buffer_append(out, &byte, 1);
    }
}

static int base64_value(char c)
{
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= '0' && c <= '9')
        return c - '0' + 52;
    return c == '+' || c == '-' ? 62 : c == '/' || c == '_' ? 63 : -1;
}

void quoted_append_base64(struct buffer *out, struct scanner *in)
{
    const struct scanner start = *in;
    size_t first = out->length, last = first;
    uint32_t bits = 0;
    int n_bits = 0;

    /* Some writers escape '/' and '='. What it spells is shorter, and takes its place. */
    quoted_append(out, in);
    while (out->length > first && out->data[out->length - 1] == '=')
        out->length--;
    for (size_t i = first; i < out->length; i++) {
        int value = base64_value(out->data[i]);

        if (value < 0)
            scan_fail(&start, "this field holds bytes, which JSON spells in base 64");
        bits = bits << 6 | (uint32_t)value;
        n_bits += 6;
        if (n_bits >= 8)
            out->data[last++] = (char)(bits >> (n_bits -= 8));
    }
    if (n_bits == 6)
        scan_fail(&start, "this string in base 64 is cut short");
    out->length = last;
}
