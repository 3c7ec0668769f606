/* The one answer to "which constant is this?". */
#pragma once

#include "model/model.h"

/* Sets `constant` on every value. Part of linking, after the operators are resolved. */
void link_constants(struct model *model);

/*
 * The tensor that a Constant's attribute stands for: its own, or one made for `value_int`,
 * `value_floats` and the like, which is not among the model's. NULL for text and sparse tensors.
 */
struct tensor *constant_of_attr(struct arena *arena, const struct attr *attr,
                                const struct name *name);
