/* Finds the spelling that was probably meant. */
#pragma once

#include "base/arena.h"

/* Start with `{.word = misspelt}`, offer each candidate, then read `best`: NULL if none is near. */
struct suggestion {
    const char *word;
    const char *best;
    size_t distance;
};

void suggest_offer(struct suggestion *suggestion, const char *candidate);
/* The nearest in a list that NULL ends, or NULL. */
const char *suggest_among(const char *word, const char *const *candidates);

/* The end of a refusal: "; did you mean 'x'?", or "" if nothing is near. */
static inline const char *suggestion_text(struct arena *arena, const struct suggestion *suggestion)
{
    return suggestion->best ? arena_printf(arena, "; did you mean '%s'?", suggestion->best) : "";
}
