/* Holds a model against the targets that the settings name. The target rules put it into words. */
#pragma once

#include "targets/predicate.h"

/* A broken limit, or an operator that the target lacks. */
struct breach {
    const struct target_limit *limit; /* NULL for an operator. */
    enum outcome outcome;
    struct subject subject; /* The first. */
    size_t count;           /* Of the subjects that it stands for. */
};

/* Where a node ends up. */
enum placement {
    PLACED_ON_TARGET,
    PLACED_IF_STATIC, /* It falls back only because a shape is dynamic. */
    PLACED_ELSEWHERE,
    PLACED_FOLDED, /* Computed ahead of time, or dead. */
    PLACED_MERGED, /* The optimiser removes it, and joins its neighbours. */
};

struct evaluation {
    const struct target_release *release;
    const struct graph **graphs; /* Those that the target gets to see. */
    struct breach *breaches;
    size_t n_graphs, n_breaches;
    uint8_t *placements; /* By node id. */
};

/* Calls `visit` once for each distinct release that has a table. Each is evaluated once a check. */
void each_evaluation(struct lint *lint,
                     void (*visit)(struct lint *lint, const struct evaluation *evaluation));

/* The table's entry for the node's operator, or NULL. */
const struct listed_op *target_listed_op(const struct target_facts *facts, const struct node *node);
