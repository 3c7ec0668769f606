/* Whether ONNX Runtime has a CPU kernel for a node. */
#pragma once

#include "shapes/inference.h"
#include "targets/facts.h"

struct kernel_gap {
    /* An operand of a type that no kernel takes. NULL if there is no kernel for this version. */
    const struct value *operand;
    enum dtype dtype;
    uint32_t offered; /* Bit 1 << dtype for each type that would do in its place. */
};

/* True only on proof: the node's types are known to match no kernel, and it cannot be expanded. */
bool find_kernel_gap(const struct kernel_table *table, const struct inference *inference,
                     const struct node *node, struct kernel_gap *gap);
