/* Sets and constraints in words. */
#pragma once

#include "sizes/sizes.h"

struct set_words {
    const char *rule;    /* What a person can go by: "1 to 512", "multiples of 32 always work". */
    const char *exactly; /* The whole set, if the rule leaves some out; else NULL. */
};

/* It says "always work" only if no constraint, known or not, can make that false. */
struct set_words symbol_words(struct sizes *sizes, uint32_t index);
/* Just the members: "1, 2, 299 or 300". */
const char *set_members_text(struct arena *arena, const struct size_set *set);
/* Likewise "mask == past+sequence", where `exactly` has " or mask == 1" too. */
struct set_words constraint_words(const struct sizes *sizes, const struct demand *constraint);
/* "RULE (exactly: ...)". */
const char *words_text(struct arena *arena, struct set_words words);
/* "height: multiples of 32 always work (exactly: ...)". */
const char *sizes_symbol_rule(struct sizes *sizes, uint32_t symbol);

struct size_rule {
    const char *text;
    const struct demand *demand; /* The last of its causes, which completes it; never NULL. */
    int symbol;                  /* The first that it is about; -1 for a constraint. */
};

/*
 * A line for each restricted symbol, and for each constraint unless simple rules stand for those.
 * Neighbours that read alike share a line.
 */
const struct size_rule *sizes_rules(struct sizes *sizes, size_t *count);
/* "height 125 and width 414", for the values that are not negative. */
const char *sizes_values_text(const struct sizes *sizes, const int64_t *values);
/* The names of the symbols that a demand mentions: "height and width". */
const char *sizes_symbols_text(const struct sizes *sizes, const struct demand *demand);
