#pragma once

#include "model/model.h"

/* A value that one of a node's subgraphs reads from the node's own graph. */
struct capture {
    struct value *value;
    struct capture *next;
};

/*
 * Sets the graph's `order`, and each node's `in_cycle` and `is_live`. `captures` is by node index,
 * or NULL if there are none.
 */
void graph_order(struct arena *arena, struct graph *graph, struct capture *const *captures);

/* By node id: the longest way to each node of the main graph. It is 0 for all others. */
const uint32_t *model_node_depths(const struct model *model);
