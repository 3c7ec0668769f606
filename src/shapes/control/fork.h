/*
 * A node whose outputs have one of several ranks. Nothing can be said of those, but the nodes that
 * follow often take only one of the ranks, or give one rank whichever they get.
 */
#pragma once

#include "shapes/walk.h"

struct fork_case {
    struct dim holds;           /* A truth value. Exactly one case holds on any run. */
    const struct fact *results; /* One for each output of the node. */
    /* Set by fork_explore: what fails later, given these results. Never set in every case. */
    const struct finding *dead_end;
};

/* Whether fork_explore may be called at this node. */
static inline bool fork_is_possible(const struct infer *in)
{
    return in->walk->pass != PASS_TRIAL && walk_may_run(in->walk);
}

/*
 * Tries each case on the nodes that depend on it, and requires that no dead end holds. Gives the
 * only case that is left, or NULL. The node's outputs are left for the caller to set.
 */
const struct fork_case *fork_explore(struct infer *in, struct fork_case *cases, size_t count);
/* Before a node is inferred: requires what it asked in the cases of an earlier fork. */
void fork_recall_needs(struct infer *in);
/* Adds to a value that was just inferred what the cases of an earlier fork agreed on. */
void fork_rejoin(struct walk *walk, const struct value *value);
