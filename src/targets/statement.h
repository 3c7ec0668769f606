/* Reads the statements of a target's text, which data/README.md describes. */
#pragma once

#include "targets/registry.h"

/* A piece of the text. It is empty where there is no more. */
struct word {
    const char *start;
    size_t length;
};

/* Names, by their first letter and their length alone. */
struct name_filter {
    uint32_t lengths[32];
};

static inline void filter_add(struct name_filter *filter, char initial, size_t length)
{
    filter->lengths[initial & 31] |= 1U << (length & 31);
}

static inline bool filter_passes(const struct name_filter *filter, char initial, size_t length)
{
    return filter->lengths[initial & 31] >> (length & 31) & 1;
}

enum { MOST_NESTED_TEXTS = 2 };

struct statements {
    struct arena *arena;
    const struct target *target;
    const char *start, *at, *end; /* Of the statement in hand. */
    struct word releases;         /* What follows its "@". */
    struct word keyword;
    const struct name_filter *operators; /* NULL, or those whose statements are wanted. */
    struct text_place next;
    struct text_place resume[MOST_NESTED_TEXTS]; /* What follows each `like` that is being read. */
    size_t depth;
};

static inline struct statements statements_of(struct arena *arena, const struct target *target)
{
    return (struct statements){.arena = arena, .target = target, .next = target->statements};
}

/* Moves to the next statement, and reads up to its keyword. False at the end. */
bool statement_next(struct statements *in);
/* The releases that it is for, as bits over `target->versions`. */
uint64_t statement_releases(const struct statements *in);
struct word statement_word(struct statements *in);
/* Skips the next word if it is that one. */
bool statement_takes(struct statements *in, const char *word);
/* The words up to the end, or up to a line that starts with one of `stops`, joined by spaces. */
const char *statement_prose(struct statements *in, const char *const *stops);
/* The position of a word among `choices`, where it must be. */
int statement_choice(const struct statements *in, struct word word, const char *const *choices);
/* "3", "3..5", "3.." or "..5". A bound that is left out is infinite. */
void statement_range(const struct statements *in, struct word word, double *min, double *max);
_Noreturn void statement_refuse(const struct statements *in, struct word word);

static inline bool word_is(struct word word, const char *text)
{
    size_t same = 0;

    /* Most words differ in the first letter, which is quicker to see than a call. */
    while (same < word.length && word.start[same] == text[same])
        same++;
    return same == word.length && !text[same];
}

/* Returns what comes before the first `separator`, and leaves in `word` what comes after it. */
struct word word_cut(struct word *word, char separator);
const char *word_text(struct arena *arena, struct word word);
/* Its last eight letters, as a number that is quick to compare. */
uint64_t word_key(struct word word);
/* Its position in a list that NULL ends, or -1. */
int word_find(struct word word, const char *const *choices);
