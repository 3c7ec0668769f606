/* What a model could do without. The rules count by these tests, and `fix` removes by them. */
#pragma once

#include "model/model.h"

static inline bool value_is_unread(const struct value *value)
{
    return !value->n_uses && !value->is_returned && !value->is_ambiguous &&
           !value->extra->redefines;
}

/* A subgraph's inputs are bound by position, so one that has an initializer must stay. */
static inline bool is_unused_initializer(const struct value *value)
{
    return value_is_unread(value) && value_is_stored(value) && value->name->length &&
           !(value->extra->input && value->graph->owner);
}

/* A weight of the main graph that is listed as an input, although the IR version does not ask. */
static inline bool is_exposed_initializer(const struct model *model, const struct value *value)
{
    return model->ir_version >= 4 && value->graph == model->graph && value->extra->input &&
           value_is_stored(value);
}

/* In a graph with no outputs at all, the fault is the graph's. */
static inline bool is_dead_node(const struct node *node)
{
    return !node->is_live && node->graph->n_outputs;
}

/* All those of a graph share one finding, as unused initializers do. */
static inline bool is_unread_constant(const struct node *node)
{
    return is_dead_node(node) && node_is(node, "Constant") && node_output(node, 0) &&
           !node->outputs[0]->n_uses;
}
