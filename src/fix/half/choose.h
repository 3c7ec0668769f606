/* Which nodes compute in float16 after the conversion, and through which of their slots. */
#pragma once

#include "ranges/precision.h"

struct choice {
    struct ranges *ranges;
    const struct inference *inference;
    const struct precision_plan *plan;
    /* By node id: bit 1 << constraint, for each type variable that goes from float to float16. */
    uint32_t *narrowed;
};

/* The model has no functions. */
struct choice choose_half(struct ranges *ranges);
/* These take a slot whose value is float. */
bool reads_half(const struct choice *choice, const struct node *node, uint32_t slot);
bool makes_half(const struct choice *choice, const struct node *node, uint32_t slot);
