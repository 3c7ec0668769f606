/* Whether a release of ONNX Runtime can load a node on the CPU, by its `kernel` statements. */
#pragma once

#include "targets/evaluate.h"

/* What is missing. Nodes of the same operator, opset and types share one. */
struct kernel_gap {
    /* The type variable that no kernel takes. NULL if there is none at all for this opset. */
    const struct op_constraint *variable;
    enum dtype dtype;
    uint32_t offered; /* Bit 1 << dtype for each type that would do in its place. */
    int opset;        /* The nearest later one at which the release has a kernel, or 0. */
    int release;      /* The position of the first later release that has one, or 0. */
    struct node **nodes;
    size_t n_nodes;
};

/* Fills in `gaps` with what is proved, and marks the nodes whose types are unknown as unjudged. */
void find_kernel_gaps(struct evaluation *evaluation);
/* The first input, else output, that has the variable's type. */
const struct value *kernel_gap_operand(const struct kernel_gap *gap, const struct node *node);
