/* Finds the spelling that was probably meant. */
#pragma once

#include "base/util.h"

/* Start with `{.word = misspelt}`, offer each candidate, then read `best`: NULL if none is near. */
struct suggestion {
    const char *word;
    const char *best;
    size_t distance;
};

void suggest_offer(struct suggestion *suggestion, const char *candidate);
/* The nearest in a list that NULL ends, or NULL. */
const char *suggest_among(const char *word, const char *const *candidates);
