/* The patterns that OpenCV replaces before it imports or runs a model. */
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

/* The MatMul by a stored weight that gives the value; or NULL. */
const struct node *stored_product(const struct value *value);
/* The one that an Add becomes the bias of; or NULL. */
const struct node *biased_product(const struct node *add);
/* A Cast that it drops, after a Gather or a Mul by a Constant node. */
bool opencv_drops_cast(const struct node *cast);
/* The Mul or the Add that ends a layer normalisation which is spelt out, and may be fused. */
bool opencv_may_fuse_norm(const struct node *node);
/* The operand whose arithmetic on shapes it may drop, as that of an old Upsample; or NULL. */
const struct value *opencv_dropped_sizes(const struct node *node);
