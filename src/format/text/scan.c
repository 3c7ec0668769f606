#include "format/text/scan.h"

#include "base/number.h"
#include "base/suggest.h"
#include "base/unicode.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum { LONGEST_QUOTE = 40 };

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static bool is_continuation(char c)
{
    return ((uint8_t)c & 0xc0) == 0x80;
}

static void step(struct scanner *in)
{
    char c = *in->next++;

    if (c == '\n')
        in->at = (struct position){in->at.line + 1, 1};
    else
        in->at.column += !is_continuation(c);
}

static void pass_comment(struct scanner *in)
{
    struct text_map *map = in->map;
    const char *start = in->next;

    while (in->next < in->end && *in->next != '\n')
        step(in);
    /* Looking ahead passes a comment more than once. */
    if (map->n_comments && map->comments[map->n_comments - 1].line >= in->at.line)
        return;

    size_t length = (size_t)(in->next - start) - (in->next[-1] == '\r');
    *PUSH(map->arena, map->comments, map->n_comments) =
        (struct text_comment){in->at.line, arena_strndup(map->arena, start, length)};
}

/* Passes a token of that length, and the space and comments after it. */
static struct slice advance(struct scanner *in, size_t length)
{
    struct slice token = {in->next, length};

    for (size_t i = 0; i < length; i++)
        step(in);
    if (length)
        in->last = in->at;
    while (is_space(*in->next) || *in->next == '#')
        (*in->next == '#' ? pass_comment : step)(in);
    return token;
}

void scan_start(struct scanner *in, struct slice text)
{
    const char *decoded = text_decode(in->arena, text.text, &text.length);
    char *start = arena_strndup(in->arena, decoded, decoded ? text.length : 0);
    const char *newline = strchr(start, '\n');

    /* Where no line ends in LF, CR alone ends them. */
    for (char *c = start; !newline && (c = strchr(c, '\r'));)
        *c = '\n';
    in->next = start;
    in->end = start + (decoded ? text.length : 0);
    in->at = in->last = (struct position){1, 1};
    in->is_crlf = newline && newline > start && newline[-1] == '\r';
    if (!decoded)
        scan_fail(in, "the text starts as UTF-16, but is not valid UTF-16");
    advance(in, 0);
}

/* Including the quotes; 0 if the closing one is missing. */
static size_t string_length(const struct scanner *in)
{
    for (const char *p = in->next + 1; p < in->end; p++) {
        if (*p == *in->next)
            return (size_t)(p + 1 - in->next);
        p += *p == '\\' && p + 1 < in->end;
    }
    return 0;
}

static size_t word_length(const char *text)
{
    size_t length = 0;

    while (is_letter(text[length]) || (length && is_digit(text[length])))
        length++;
    return length;
}

static const char *past_digits(const char *p)
{
    while (is_digit(*p))
        p++;
    return p;
}

static enum number_kind measure_number(const char *text, size_t *length)
{
    const char *start = text + (*text == '-');
    const char *digits_end = past_digits(start);
    const char *p = digits_end;

    if (p == start) {
        size_t n = word_length(start);
        bool is_special = ((n == 3 || n == 8) && strncasecmp(start, "infinity", n) == 0) ||
                          (n == 3 && strncasecmp(start, "nan", n) == 0);

        *length = (size_t)(start - text) + n;
        return is_special ? NUMBER_REAL : NUMBER_NONE;
    }
    if (*p == '.')
        p = past_digits(p + 1);
    if (*p == 'e' || *p == 'E')
        p = past_digits(p + 1 + (p[1] == '+' || p[1] == '-'));
    *length = (size_t)(p - text);
    return p == digits_end ? NUMBER_INTEGER : NUMBER_REAL;
}

static size_t token_length(const struct scanner *in)
{
    size_t length;

    if (in->next == in->end)
        return 0;
    if (scan_sees(in, '"'))
        return MAX(string_length(in), 1);
    if (measure_number(in->next, &length) != NUMBER_NONE || is_letter(*in->next))
        return length;
    for (length = 1; length < 4 && is_continuation(in->next[length]);)
        length++;
    return length;
}

void scan_fail(const struct scanner *in, const char *format, ...)
{
    struct scanner after = *in;
    va_list arguments;

    va_start(arguments, format);
    in->error->message = arena_vprintf(in->arena, format, arguments);
    va_end(arguments);
    advance(&after, token_length(in));

    /* At the end of the text, the place to look is where the last token stopped. */
    struct position start = in->next == in->end ? in->last : in->at;
    in->error->range =
        (struct text_range){start.line, start.column, after.last.line, after.last.column};
    longjmp(in->error->escape, 1);
}

void scan_expected(const struct scanner *in, const char *what)
{
    size_t length = token_length(in);
    uint8_t first = (uint8_t)*in->next;
    int32_t point;

    if (!length)
        scan_fail(in, "expected %s, found the end of the text", what);
    if (first == '"')
        scan_fail(in, "expected %s, found a string", what);
    if (first >= ' ' && first < 0x7f)
        scan_fail(in, "expected %s, found '%.*s%s'", what, (int)MIN(length, LONGEST_QUOTE),
                  in->next, length > LONGEST_QUOTE ? "..." : "");
    if (unicode_next(in->next, &point) > 1)
        scan_fail(in, "expected %s, found the character U+%04X", what, (unsigned)point);
    in->error->help = "This is not text. A model in protobuf needs a name that ends in .onnx.";
    scan_fail(in, "expected %s, found the byte 0x%02x", what, first);
}

void scan_suggest(const struct scanner *in, const char *const *words)
{
    struct slice word = scan_peek_word(in);
    const char *best = suggest_among(arena_strndup(in->arena, word.text, word.length), words);

    if (word.length && best)
        in->error->help = arena_printf(in->arena, "Did you mean '%s'?", best);
}

bool scan_take(struct scanner *in, const char *token)
{
    if (*in->next != *token || !starts_with(in->next, token))
        return false;
    advance(in, strlen(token));
    return true;
}

void scan_need(struct scanner *in, const char *token, const char *what)
{
    if (!scan_take(in, token))
        scan_expected(in, what);
}

struct slice scan_peek_word(const struct scanner *in)
{
    return (struct slice){in->next, word_length(in->next)};
}

struct slice scan_word(struct scanner *in)
{
    return advance(in, word_length(in->next));
}

struct slice scan_loose_word(struct scanner *in, bool with_dots)
{
    const char *p = in->next;

    if (scan_sees(in, '"'))
        return scan_string(in, "a name");
    for (;; p++) {
        if (p[0] == ':' && p[1] == ':')
            p++;
        else if (!is_letter(*p) && !is_digit(*p) && !(*p == '.' && with_dots) &&
                 !(p > in->next && *p && (strchr("+-/$", *p) || (uint8_t)*p > 0x7f)))
            return advance(in, (size_t)(p - in->next));
    }
}

struct slice scan_bare(struct scanner *in)
{
    const char *p = in->next;

    while (is_letter(*p) || is_digit(*p) || *p == '.' || *p == '-' || *p == '+')
        p++;
    return advance(in, (size_t)(p - in->next));
}

struct slice scan_quoted(struct scanner *in, const char *what)
{
    if (!scan_sees(in, '"') && !(scan_sees(in, '\'') && in->map->encoding == ENCODING_PBTXT))
        scan_expected(in, what);

    size_t length = string_length(in);
    if (!length)
        scan_fail(in, "this string has no closing quote");
    return (struct slice){advance(in, length).text + 1, length - 2};
}

struct slice scan_string(struct scanner *in, const char *what)
{
    struct slice raw = scan_quoted(in, what);

    if (!memchr(raw.text, '\\', raw.length) && !memchr(raw.text, '\r', raw.length))
        return raw;

    char *text = arena_take(in->arena, raw.length);
    size_t length = 0;
    for (const char *p = raw.text; p < raw.text + raw.length; p++) {
        /* A backslash only protects the next byte: \n is the letter n. */
        p += *p == '\\' || (in->is_crlf && p[0] == '\r' && p[1] == '\n');
        text[length++] = *p;
    }
    return (struct slice){text, length};
}

bool scan_sees_name(const struct scanner *in)
{
    return scan_sees(in, '"') || is_letter(*in->next);
}

struct slice scan_name(struct scanner *in, const char *what)
{
    return is_letter(*in->next) ? scan_word(in) : scan_string(in, what);
}

enum number_kind scan_peek_number(const struct scanner *in)
{
    size_t length;

    return measure_number(in->next, &length);
}

/* Clears errno for the conversion that follows. */
static size_t need_number(const struct scanner *in, bool is_integer, const char *what)
{
    size_t length;
    enum number_kind kind = measure_number(in->next, &length);

    if (kind == NUMBER_NONE || (is_integer && kind != NUMBER_INTEGER))
        scan_expected(in, what);
    errno = 0;
    return length;
}

int64_t scan_int(struct scanner *in, int64_t lowest, int64_t highest, const char *what)
{
    size_t length = need_number(in, true, what);
    int64_t value = strtoll(in->next, NULL, 10);

    if (errno || value < lowest || value > highest)
        scan_expected(in, arena_printf(in->arena, "an integer from %" PRId64 " to %" PRId64, lowest,
                                       highest));
    advance(in, length);
    return value;
}

uint64_t scan_unsigned(struct scanner *in)
{
    size_t length = need_number(in, true, "an integer");
    uint64_t value = strtoull(in->next, NULL, 10);

    if (errno)
        scan_expected(in, "an integer that fits in 64 bits");
    advance(in, length);
    return value;
}

float scan_float(struct scanner *in)
{
    size_t length = need_number(in, false, "a number");
    double value;

    if (!real_parse(in->next, true, &value))
        scan_expected(in, "a number that fits in a float");
    advance(in, length);
    return (float)value;
}

double scan_double(struct scanner *in)
{
    size_t length = need_number(in, false, "a number");
    double value;

    if (!real_parse(in->next, false, &value))
        scan_expected(in, "a number that fits in a double");
    advance(in, length);
    return value;
}

int slice_index(const char *const *words, struct slice word)
{
    for (int i = 0; word.length && words[i]; i++)
        if (words[i][0] == word.text[0] && slice_is(word, words[i]))
            return i;
    return -1;
}
