/* Dynamic axes of which only a constant part is read. */
#pragma once

#include "flow/spot.h"

/* A node that takes constant positions, counted from the front, of a dynamic axis. */
struct cut {
    const struct node *node;
    size_t symbol;
    int axis;           /* -1 for the items of a sequence. */
    int64_t start, end; /* 0 <= start < end < FAR_END */
    bool is_index;      /* It fails on a shorter axis, where a Slice would give less. */
};

/* All of them, those of one symbol together and in the order of their positions. */
const struct cut *flow_cuts(const struct inference *inference, size_t *count);

/* The cuts of one symbol, through which alone an output learns of the inputs that have it. */
struct partial_read {
    const struct cut *cuts;
    size_t n_cuts;
    const struct cut *last; /* The one that reads furthest. */
    const struct declaration *output;
};

const struct partial_read *flow_partial_reads(const struct inference *inference,
                                              const struct cut *cuts, size_t n_cuts, size_t *count);
