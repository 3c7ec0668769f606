#pragma once

#include "model/model.h"

/*
 * The node of `graph` that is, or holds, a node of that graph or of one nested in it. NULL from
 * within the default value of a function's attribute, which no node holds.
 */
static inline const struct node *enclosing_node(const struct graph *graph, const struct node *node)
{
    while (node && node->graph != graph)
        node = node->graph->owner;
    return node;
}
