/* Which floats are a network's own data, as against positions, angles, masks and raw features. */
#pragma once

#include "shapes/inference.h"

static inline bool node_is_layer(const struct node *node)
{
    return node_has(node, OP_PRODUCT | OP_CONVOLUTION | OP_RECURRENT | OP_ATTENTION);
}

/* By value id: whether it comes after a layer of weights. */
const bool *learnt_values(const struct inference *inference);
