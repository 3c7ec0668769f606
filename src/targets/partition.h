/* How an accelerator's share of a graph falls into pieces, each of which costs a hand-over. */
#pragma once

#include "targets/evaluate.h"

enum verdict { VERDICT_NO, VERDICT_MAYBE, VERDICT_YES };

struct partitioning {
    uint32_t n_nodes; /* After optimising. */
    uint32_t n_supported, n_partitions;
    enum verdict verdict;
};

/* In `if_static`, nodes that only dynamic shapes keep off the accelerator count as on it. */
struct partitioning estimate_partitions(struct arena *arena, const struct evaluation *evaluation,
                                        struct partitioning *if_static);
