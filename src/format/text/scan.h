/* The words, strings, numbers and punctuation of a model written as text. */
#pragma once

#include "format/text/map.h"

struct slice {
    const char *text;
    size_t length;
};

struct position {
    uint32_t line, column;
};

/* Always rests on the start of a token. A copy serves for looking ahead. */
struct scanner {
    struct arena *arena;
    const char *next, *end; /* A NUL follows the text. */
    struct position at;     /* Of `next`. */
    struct position last;   /* Just past the previous token. */
    bool is_crlf;
    struct syntax_error *error;
    struct text_map *map; /* Takes the comments. */
};

struct syntax_error {
    jmp_buf escape;
    const char *message, *help;
    struct text_range range;
};

/* Set `arena`, `error` and `map` first. Takes UTF-8, or UTF-16 with a byte order mark. */
void scan_start(struct scanner *in, struct slice text);

/* Each ends the parse, blaming the next token. */
PRINTF_LIKE(2) _Noreturn void scan_fail(const struct scanner *in, const char *format, ...);
_Noreturn void scan_expected(const struct scanner *in, const char *what);
/* Offers the nearest of `words` to the next token, as the help of the error that follows. */
void scan_suggest(const struct scanner *in, const char *const *words);

static inline bool scan_sees(const struct scanner *in, char c)
{
    return *in->next == c;
}

bool scan_take(struct scanner *in, const char *token);
/* `what` words the error: "',' or ')' after an input". */
void scan_need(struct scanner *in, const char *token, const char *what);

/* The identifier that comes next; empty if there is none. */
struct slice scan_peek_word(const struct scanner *in);
struct slice scan_word(struct scanner *in);
/* Like a word, with the further characters that exporters put in operators and domains. */
struct slice scan_loose_word(struct scanner *in, bool with_dots);
/* A number in any notation, or a word. */
struct slice scan_bare(struct scanner *in);
/* What is between the quotes, as written; and the same with the text syntax's escapes undone. */
struct slice scan_quoted(struct scanner *in, const char *what);
struct slice scan_string(struct scanner *in, const char *what);
/* A name is an identifier or a string. */
bool scan_sees_name(const struct scanner *in);
struct slice scan_name(struct scanner *in, const char *what);

enum number_kind { NUMBER_NONE, NUMBER_INTEGER, NUMBER_REAL };
enum number_kind scan_peek_number(const struct scanner *in);
int64_t scan_int(struct scanner *in, int64_t lowest, int64_t highest, const char *what);
uint64_t scan_unsigned(struct scanner *in);
float scan_float(struct scanner *in);
double scan_double(struct scanner *in);

static inline bool slice_is(struct slice slice, const char *text)
{
    return slice.length == strlen(text) && memcmp(slice.text, text, slice.length) == 0;
}

/* The position of `word` in a list that NULL ends, or -1. An empty word is in no list. */
int slice_index(const char *const *words, struct slice word);
