/* Lines, names, strings and numbers. */
#include "base/unicode.h"
#include "format/text/syntax.h"
#include "print/printer.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

static void put_inert(struct printer *p, const char *text, size_t length)
{
    if (length && text_is_plain(text, length)) {
        fwrite_unlocked(text, 1, length, p->out);
        return;
    }

    const char *copy = arena_strndup(p->scratch, text, length);
    for (size_t at = 0; at <= length; at += strlen(copy + at) + 1) {
        put(p, at ? "\\x00" : "");
        put(p, text_inert(p->scratch, copy + at));
    }
}

void put_line(struct printer *p)
{
    if (p->remark.length) {
        put(p, "  # ");
        put_inert(p, p->remark.data, p->remark.length);
        p->remark.length = 0;
    }
    putc_unlocked('\n', p->out);
    for (int i = 0; i < p->depth; i++)
        put(p, "  ");
}

void put_remark_text(struct printer *p, const char *text)
{
    if (p->remark.length)
        buffer_puts(&p->remark, ", ");
    buffer_puts(&p->remark, text);
}

void put_remark(struct printer *p, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    put_remark_text(p, arena_vprintf(p->scratch, format, arguments));
    va_end(arguments);
}

void put_string(struct printer *p, const char *text, size_t length)
{
    size_t start = 0;

    put(p, "\"");
    if (length && text_is_plain(text, length)) {
        fwrite_unlocked(text, 1, length, p->out);
        start = length + 1;
    }
    for (size_t i = start; i <= length; i++) {
        if (i < length && text[i] != '"' && text[i] != '\\')
            continue;
        if (p->options.keeps_controls)
            fwrite_unlocked(text + start, 1, i - start, p->out);
        else
            put_inert(p, text + start, i - start);
        if (i < length)
            put(p, text[i] == '"' ? "\\\"" : "\\\\");
        start = i + 1;
    }
    put(p, "\"");
}

void put_stored_string(struct printer *p, struct span body)
{
    put_string(p, (const char *)window_bytes(p->window, body), body.length);
}

bool is_identifier(const char *text, size_t length)
{
    const char *end = text + length;

    if (!length || isdigit((uint8_t)*text))
        return false;
    while (text < end && (isalnum((uint8_t)*text) || *text == '_'))
        text++;
    return text == end;
}

bool is_type_word(const char *text)
{
    return dtype_from_name(text) || word_index(type_kind_words, text) >= 0;
}

void put_word(struct printer *p, const char *text, size_t length)
{
    if (is_identifier(text, length))
        fwrite_unlocked(text, 1, length, p->out);
    else
        put_string(p, text, length);
}

void put_name(struct printer *p, const struct name *name)
{
    put_word(p, name->text, name->length);
}

void put_real(FILE *out, double value, bool is_single, bool is_brief)
{
    int enough = is_single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    char text[REAL_TEXT_BYTES];

    /* onnx.parser refuses a subnormal number unless every digit of it is there. */
    if (value != 0 && fabs(value) < (is_single ? FLT_MIN : DBL_MIN)) {
        fprintf(out, "%.800g", value);
        return;
    }
    if (is_brief)
        real_text(text, value, is_single);
    else
        snprintf(text, sizeof text, "%.*g", enough, value);
    fputs_unlocked(text, out);
    if (!strpbrk(text, ".en"))
        fputs_unlocked(".0", out);
}
