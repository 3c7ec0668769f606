/* For quirks that look at the operands of the node that makes a value. */
#pragma once

#include "targets/quirks.h"

static inline const struct fact *input_fact(const struct judge *judge, const struct value *output,
                                            uint32_t slot)
{
    return inference_fact(judge->inference, node_input(output->producer, slot));
}

/* Counts from the end if negative. */
static inline struct dim size_of(const struct fact *fact, int64_t axis)
{
    if (axis < -fact->rank || axis >= fact->rank)
        return DIM_UNKNOWN;
    return fact->dims[axis < 0 ? axis + fact->rank : axis];
}
