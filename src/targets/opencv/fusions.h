/* The patterns that OpenCV replaces before it imports or runs a model. */
#pragma once

#include "targets/chains.h"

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
