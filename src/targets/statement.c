#include "targets/statement.h"

#include "base/buffer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct word word_cut(struct word *word, char separator)
{
    struct word head = {word->start, 0};

    while (head.length < word->length && head.start[head.length] != separator)
        head.length++;

    size_t skipped = head.length + (head.length < word->length);
    *word = (struct word){word->start + skipped, word->length - skipped};
    return head;
}

const char *word_text(struct arena *arena, struct word word)
{
    return arena_strndup(arena, word.start, word.length);
}

void statement_refuse(const struct statements *in, struct word word)
{
    arena_refuse(in->arena, REFUSAL_UNREADABLE, "the data of %s has a mistake at '%.*s' in: %.*s",
                 in->target->name, (int)word.length, word.start, (int)strcspn(in->start, "\n"),
                 in->start);
}

struct word statement_word(struct statements *in)
{
    const char *start = in->at, *end;

    while (start < in->end && *start <= ' ')
        start++;
    for (end = start; start<in->end && * end> ' ';)
        end++;
    in->at = end;
    return (struct word){start, (size_t)(end - start)};
}

bool statement_takes(struct statements *in, const char *word)
{
    const char *before = in->at;

    if (word_is(statement_word(in), word))
        return true;
    in->at = before;
    return false;
}

static bool read_next(struct statements *in)
{
    const char *text = in->next.text;
    const struct statement_entry *entry = in->next.entry;

    while (entry->initial && in->operators &&
           !filter_passes(in->operators, entry->initial, entry->name_length))
        text += entry++->length;
    if (!entry->length)
        return false;
    in->start = in->at = text;
    in->end = text + entry->length;
    in->next = (struct text_place){in->end, entry + 1};
    in->releases = (struct word){in->at, 0};
    if (*in->at == '@') {
        in->at = strchr(in->start, ' ');
        in->releases = (struct word){in->start + 1, (size_t)(in->at - in->start - 1)};
    }
    in->keyword = statement_word(in);
    return true;
}

bool statement_next(struct statements *in)
{
    for (;;) {
        if (!read_next(in)) {
            if (!in->depth)
                return false;
            in->next = in->resume[--in->depth];
        } else if (word_is(in->keyword, "like")) {
            struct word name = statement_word(in);
            struct text_place other = target_statements(name.start, name.length);

            if (!other.text || in->depth == MOST_NESTED_TEXTS)
                statement_refuse(in, name);
            in->resume[in->depth++] = in->next;
            in->next = other;
        } else {
            return true;
        }
    }
}

int word_find(struct word word, const char *const *choices)
{
    for (int i = 0; choices[i]; i++)
        if (*word.start == *choices[i] && word_is(word, choices[i]))
            return i;
    return -1;
}

int statement_choice(const struct statements *in, struct word word, const char *const *choices)
{
    int index = word_find(word, choices);

    if (index < 0)
        statement_refuse(in, word);
    return index;
}

const char *statement_prose(struct statements *in, const char *const *stops)
{
    struct buffer text = {.arena = in->arena};

    for (;;) {
        const char *before = in->at;
        struct word word = statement_word(in);

        if (!word.length || (*before == '\n' && stops && word_find(word, stops) >= 0)) {
            in->at = before;
            return buffer_text(&text);
        }
        in->at = strchr(word.start, '\n');
        buffer_append(&text, " ", text.length > 0);
        buffer_append(&text, word.start, (size_t)(in->at - word.start));
    }
}

/* Both are the whole word if it has no "..". */
static void split_range(struct word word, struct word *first, struct word *last)
{
    *first = *last = word;
    for (size_t i = 0; i + 1 < word.length; i++) {
        if (word.start[i] == '.' && word.start[i + 1] == '.') {
            first->length = i;
            *last = (struct word){word.start + i + 2, word.length - i - 2};
        }
    }
}

uint64_t word_key(struct word word)
{
    uint64_t key = 0;

    for (size_t i = 0; i < word.length; i++)
        key = key << 8 | (uint8_t)word.start[i];
    return key;
}

static int release_named(const struct statements *in, struct word word, int from)
{
    uint64_t key = word_key(word);

    for (int i = from; i < (int)in->target->n_versions; i++)
        if (in->target->version_keys[i] == key)
            return i;
    statement_refuse(in, word);
}

uint64_t statement_releases(const struct statements *in)
{
    uint64_t releases = in->releases.length ? 0 : UINT64_MAX;

    for (struct word list = in->releases, first, last; list.length;) {
        split_range(word_cut(&list, ','), &first, &last);

        int from = first.length ? release_named(in, first, 0) : 0;
        int to = last.length ? release_named(in, last, from) : MOST_RELEASES - 1;
        releases |= UINT64_MAX << from & UINT64_MAX >> (MOST_RELEASES - 1 - to);
    }
    return releases;
}

/* Not strtod, which follows the locale of a program that embeds the library. */
static double read_number(const struct statements *in, struct word word)
{
    size_t n_digits = 0;
    double integer = 0;

    for (; n_digits < word.length && word.start[n_digits] >= '0' && word.start[n_digits] <= '9';
         n_digits++)
        integer = integer * 10 + (word.start[n_digits] - '0');
    if (n_digits == word.length && n_digits < 16)
        return integer;

    struct word exponent = word, fraction = word_cut(&exponent, 'e');
    struct word whole = word_cut(&fraction, '.');
    char digits[64], *end;
    long power = (exponent.length ? strtol(exponent.start, NULL, 10) : 0) - (long)fraction.length;

    snprintf(digits, sizeof digits, "%.*s%.*se%ld", (int)whole.length, whole.start,
             (int)fraction.length, fraction.start, power);

    double number = strtod(digits, &end);
    if (*end)
        statement_refuse(in, word);
    return number;
}

void statement_range(const struct statements *in, struct word word, double *min, double *max)
{
    struct word first, last;

    if (!word.length)
        statement_refuse(in, word);
    split_range(word, &first, &last);
    *min = first.length ? read_number(in, first) : -INFINITY;
    *max = last.length ? read_number(in, last) : INFINITY;
}
