#include "targets/kernels.h"

#include <stdlib.h>

#include "targets/kernels.inc"

const struct kernel_table *const cpu_kernels = kernel_tables;

static int compare_op(const void *key, const void *entry)
{
    const struct op_signature *signature = key;
    const struct op_kernels *op = entry;
    int order = strcmp(signature->name, op->name);

    return order ? order : (int)signature->domain - (int)op->domain;
}

/* Kernels constrain a type variable or, where the type is fixed, the formal itself. */
static bool binds(const struct op_signature *signature, const struct op_formal *formal,
                  const char *variable)
{
    return formal && formal->is_homogeneous &&
           (same_text(op_constraints(signature)[formal->constraint].name, variable) ||
            same_text(formal->name, variable));
}

/* The first operand that the variable stands for, or NULL. */
static const struct value *operand_for(const struct node *node, const char *variable)
{
    const struct op_signature *signature = node->signature;

    for (uint32_t slot = 0; slot < MIN(node->n_inputs, signature->n_inputs); slot++)
        if (node->inputs[slot] && binds(signature, op_input(signature, slot), variable))
            return node->inputs[slot];
    for (uint32_t slot = 0; slot < MIN(node->n_outputs, signature->n_outputs); slot++)
        if (node->outputs[slot] && binds(signature, op_output(signature, slot), variable))
            return node->outputs[slot];
    return NULL;
}

/* How many of the kernel's type variables the node fails, and the last of them. */
static size_t count_mismatches(const struct inference *inference, const struct node *node,
                               const struct kernel *kernel, struct kernel_gap *gap)
{
    size_t count = 0;

    for (size_t i = 0; i < kernel->n_types; i++) {
        const struct value *operand = operand_for(node, kernel->types[i].variable);
        const struct fact *fact = inference_fact(inference, operand);
        uint32_t dtypes = kernel->types[i].dtypes;

        /* The runtime puts Casts around a float16 node that has only a float kernel. */
        if (dtypes & 1U << DTYPE_FLOAT)
            dtypes |= 1U << DTYPE_FLOAT16;
        if (fact->kind != TYPE_TENSOR || !fact->dtype || fact->is_tainted ||
            dtypes >> fact->dtype & 1)
            continue;
        *gap = (struct kernel_gap){operand, fact->dtype, kernel->types[i].dtypes};
        count++;
    }
    return count;
}

bool find_kernel_gap(const struct kernel_table *table, const struct inference *inference,
                     const struct node *node, struct kernel_gap *gap)
{
    const struct op_signature *signature = node->signature;

    if (node->status != NODE_OPERATOR || node->is_misfit || node_is(node, "Constant") ||
        (signature->domain == DOMAIN_ONNX && node->opset > table->last_opset))
        return false;

    const struct op_kernels *op =
        bsearch(signature, table->ops, table->n_ops, sizeof *op, compare_op);
    if (op && op->expands_from && op->expands_from <= (uint32_t)node->opset)
        return false;

    size_t fewest = SIZE_MAX;
    *gap = (struct kernel_gap){0};
    for (size_t i = 0; op && i < op->n_kernels && fewest; i++) {
        struct kernel_gap mismatch = {0};

        if (signature->since < op->kernels[i].first || signature->since > op->kernels[i].last)
            continue;

        size_t count = count_mismatches(inference, node, &op->kernels[i], &mismatch);
        if (count < fewest)
            *gap = mismatch;
        else if (count == fewest && mismatch.operand == gap->operand)
            gap->offered |= mismatch.offered;
        fewest = MIN(fewest, count);
    }
    return fewest > 0;
}
