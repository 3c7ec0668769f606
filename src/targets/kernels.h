/* Whether ONNX Runtime has a CPU kernel for a node. */
#pragma once

#include "shapes/inference.h"

/* The types for one of a kernel's type variables. */
struct kernel_types {
    const char *variable;
    uint32_t dtypes;
};

/* A kernel serves the operator's versions that were introduced from `first` to `last`. */
struct kernel {
    uint16_t first, last;
    uint16_t n_types;
    const struct kernel_types *types;
};

struct op_kernels {
    const char *name;
    enum op_domain domain;
    uint32_t expands_from; /* From this opset it can be rewritten in other operators; 0: never. */
    const struct kernel *kernels;
    size_t n_kernels;
};

struct kernel_table {
    const char *version;          /* The release that was surveyed. */
    int32_t last_opset;           /* Of the default domain, in that release. */
    const struct op_kernels *ops; /* Sorted by name, then domain. */
    size_t n_ops;
};

extern const struct kernel_table *const cpu_kernels;

struct kernel_gap {
    /* An operand of a type that no kernel takes. NULL if there is no kernel for this version. */
    const struct value *operand;
    enum dtype dtype;
    uint32_t offered; /* Bit 1 << dtype for each type that would do in its place. */
};

/* True only on proof: the node's types are known to match no kernel, and it cannot be expanded. */
bool find_kernel_gap(const struct kernel_table *table, const struct inference *inference,
                     const struct node *node, struct kernel_gap *gap);
