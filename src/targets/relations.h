/* For quirks that look at the operands of the node that makes a value. */
#pragma once

#include "targets/quirks.h"

static inline const struct fact *input_fact(const struct judge *judge, const struct value *output,
                                            uint32_t slot)
{
    return inference_fact(judge->inference, node_input(output->producer, slot));
}
