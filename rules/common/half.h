/* What the rules on float16 share, for models that are converted and for those that will be. */
#pragma once

#include "fix/fixer.h"
#include "rules/common/casts.h"

/* Whether some value of the model is float16. */
bool lint_has_half(struct lint *lint);

/* The first tensor on a path to go beyond float16, and the node that suffers for it. */
struct overflow {
    struct site site;
    const struct range *range;
    const struct node *victim; /* NULL for an output of the model. */
};

/* Visits each among the values of that type that matters: float16, or float before conversion. */
void each_overflow(struct lint *lint, enum dtype dtype,
                   void (*visit)(struct lint *lint, const struct overflow *overflow));
/* Notes on how it comes about, and on where it does harm. */
void explain_overflow(struct lint *lint, struct finding *finding, const struct overflow *overflow);
/* What to change in the model, so that it needs no float there: a sentence, or "". */
const char *overflow_remedy(const struct overflow *overflow);

/* Visits each node that may divide or take a logarithm, in each frame. */
void each_pole(struct lint *lint, void (*visit)(struct lint *lint, const struct frame *frame,
                                                const struct node *node));
