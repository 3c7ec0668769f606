/* Following a chain of operators, as a runtime does to find what it can fuse. */
#pragma once

#include "model/model.h"

static inline const struct node *made_by(const struct value *value, const char *op_type)
{
    return value && value->producer && node_is(value->producer, op_type) ? value->producer : NULL;
}

/* Goes up through input 0, past one node of each operator in turn. NULL where there is another. */
static inline const struct value *before(const struct value *value, const char *const *op_types)
{
    for (; value && *op_types; op_types++)
        value = made_by(value, *op_types) ? node_input(value->producer, 0) : NULL;
    return value;
}

/* The one node that reads the value, if it is that operator; else NULL. */
static inline const struct node *only_reader(const struct value *value, const char *op_type)
{
    return value && value->n_uses == 1 && node_is(value->uses->node, op_type) ? value->uses->node
                                                                              : NULL;
}
