/* Visits the live nodes of a model in order: each body where it is called, each subgraph in place.
 */
#pragma once

#include "flow/spot.h"

/* What an analysis keeps for a value is its own affair. */
struct tour {
    const struct inference *inference;
    void (*visit)(struct tour *tour, const struct spot *spot);
    /* Forgets what an earlier call left. */
    void (*clear)(struct tour *tour, const struct value *value);
    /* `to` is or may be `from`, with its first axis added (1) or taken away (-1), or as it is. */
    void (*pass)(struct tour *tour, const struct value *to, const struct value *from, int shift);
    /* `to` rests on `from` in some other way, such as the condition of an If. */
    void (*affect)(struct tour *tour, const struct spot *spot, const struct value *to,
                   const struct value *from);
};

void tour_run(struct tour *tour);
