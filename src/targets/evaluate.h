/* Holds a model against a target. The target rules put it into words. */
#pragma once

#include "targets/facts.h"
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
    struct judge *judge;
    const struct target_release *release;
    const struct target_facts *facts;
    const struct graph **graphs; /* Those that the target gets to see. */
    struct breach *breaches;
    struct kernel_gap **gaps; /* See kernels.h. */
    size_t n_graphs, n_breaches, n_gaps;
    uint8_t *placements; /* By node id. */
    /* By node id: nothing is known of its operator, or a limit rests on something unknown. */
    bool *is_unjudged;
};

const struct evaluation *target_evaluate(struct judge *judge, const struct target_release *release);
/* Whether the node is known to need a kernel of the CPU. */
bool runs_on_cpu(const struct evaluation *evaluation, const struct node *node);
/* The target's releases that have the node's operator at its opset. */
uint64_t target_releases_with(const struct target_facts *facts, const struct node *node);
