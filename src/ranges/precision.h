/* Which nodes must stay in float when a model is converted to float16. */
#pragma once

#include "ranges/ranges.h"

/* Observed values may be exceeded by this factor before they overflow. */
enum { OBSERVED_HEADROOM = 4 };

enum keep_reason {
    KEEP_NOT,
    KEEP_OVERFLOW, /* It has a value that float16 cannot hold. */
    KEEP_GROWTH,   /* It squares, sums or exponentiates, and something later shrinks the result. */
    KEEP_SMALL,    /* It leads to a divisor or a logarithm, or has a constant that would vanish. */
    KEEP_EXACT,    /* It computes sizes, positions or angles. */
};

struct precision_plan {
    uint8_t *reasons; /* By node id: enum keep_reason. */
    /* Of the float tensors that the other nodes compute: */
    size_t n_proved;           /* float16 holds them for every input in range, */
    size_t n_observed;         /* or did in the observed runs, */
    const struct value **open; /* or neither is known. */
    size_t n_open, n_kept;
};

struct precision_plan *precision_plan(struct ranges *ranges);
