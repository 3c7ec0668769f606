/* The cycles of a directed graph, whether of nodes or of functions, and an order for the rest. */
#pragma once

#include "base/arena.h"

/* Zeroed, then given its successors. */
struct vertex {
    uint32_t *successors;
    uint32_t n_successors;

    /* Set by components_find. */
    uint32_t component; /* One vertex, the same for all that lead to each other. */
    bool in_cycle;

    /* Its own. */
    bool is_placed;
    uint32_t next_successor;
    uint32_t reached, lowest; /* Visiting order, from 1. */
};

/* Gives every vertex, each after its successors except within a cycle. */
const uint32_t *components_find(struct arena *arena, struct vertex *vertices, uint32_t count);
