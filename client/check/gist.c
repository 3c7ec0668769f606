#include "client/check/gist.h"

#include "base/buffer.h"

#include <ctype.h>
#include <stdlib.h>

enum token_kind { TOKEN_END, TOKEN_WORD, TOKEN_NUMBER, TOKEN_NAME, TOKEN_SHAPE };

struct token {
    enum token_kind kind;
    const char *text;
};

static bool is_of_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

static struct token next_token(struct arena *arena, const char **text)
{
    const char *start = *text, *end;
    enum token_kind kind;

    while (*start && !is_of_word(*start) && !strchr("'[", *start))
        start++;
    if (!*start)
        return (struct token){TOKEN_END, ""};
    if (is_of_word(*start)) {
        kind = isdigit((unsigned char)*start) ? TOKEN_NUMBER : TOKEN_WORD;
        /* An apostrophe within a word opens no name. */
        for (end = start; is_of_word(*end) || *end == '\'';)
            end++;
    } else {
        kind = *start == '[' ? TOKEN_SHAPE : TOKEN_NAME;
        end = strchrnul(start + 1, *start == '[' ? ']' : '\'');
        end += *end != '\0';
    }
    *text = end;
    return (struct token){kind, arena_strndup(arena, start, (size_t)(end - start))};
}

/* Without what changes along with a number: its unit, and the endings of the plural. */
static const char *gist_of(struct arena *arena, const char *message)
{
    const char *const *fillers = WORDS("a", "an", "is", "are", "has", "have", "byte", "bytes", "kB",
                                       "KiB", "MB", "MiB", "GB", "GiB");
    struct buffer gist = {.arena = arena};
    const char *before = "";

    for (struct token token; (token = next_token(arena, &message)).kind; before = token.text)
        if (token.kind == TOKEN_WORD ? word_index(fillers, token.text) < 0
                                     : token.kind == TOKEN_NUMBER && same_text(before, "axis"))
            buffer_printf(&gist, "%.*s ", (int)strlen(token.text) - ends_with(token.text, "s"),
                          token.text);
    return buffer_text(&gist);
}

bool gist_is_same(struct arena *arena, const char *a, const char *b)
{
    return same_text(a, b) || same_text(gist_of(arena, a), gist_of(arena, b));
}

/* -1 if it names none. */
static long first_axis(const char *message)
{
    const char *word = strstr(message, "axis "), *number = word ? word + strlen("axis ") : "";

    return isdigit((unsigned char)*number) ? strtol(number, NULL, 10) : -1;
}

bool gist_axes_differ(const char *a, const char *b)
{
    return first_axis(a) >= 0 && first_axis(b) >= 0 && first_axis(a) != first_axis(b);
}

static bool has_token(struct arena *arena, const char *message, const char *wanted)
{
    for (struct token token; (token = next_token(arena, &message)).kind;)
        if (same_text(token.text, wanted))
            return true;
    return false;
}

bool gist_keeps_facts(struct arena *arena, const char *old, const char *new)
{
    for (struct token token; (token = next_token(arena, &old)).kind;)
        if (token.kind != TOKEN_WORD && !has_token(arena, new, token.text))
            return false;
    return true;
}
