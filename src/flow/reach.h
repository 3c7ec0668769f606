/* What each value's elements rest on. Reading a tensor's shape reads none of them. */
#pragma once

#include "flow/spot.h"

enum reach {
    REACH_INPUT = 1 << 0,  /* The values of some input that callers feed. */
    REACH_SHAPE = 1 << 1,  /* The shape of one. */
    REACH_RANDOM = 1 << 2, /* Chance, or an operator that is not known. */
    REACH_LAYER = 1 << 3,  /* A convolution, a product or a recurrence. */
    REACH_WHOLE = 1 << 4,  /* See flow_reach_through. */
    REACH_CUT = 1 << 5,
};

/* Bits of enum reach, by value id. In a function, those of its last call. */
const uint8_t *flow_reach(const struct inference *inference);
/*
 * The same, with REACH_WHOLE on what rests on an input that has the symbol in its shape; past one
 * of the nodes in `is_cut` (by id), that becomes REACH_CUT.
 */
const uint8_t *flow_reach_through(const struct inference *inference, size_t symbol,
                                  const bool *is_cut);
