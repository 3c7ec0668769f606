/* A node, as seen in one call of its function, with the facts of its operands. */
#pragma once

#include "shapes/inference.h"

struct frame;

/* Flow knows nothing of the axes of a tensor with more. */
enum { FLOW_RANK = 16 };

struct spot {
    const struct inference *inference;
    const struct node *node;
    const struct frame *frame;         /* NULL outside functions, or if the call is not known. */
    const struct fact *const *revised; /* By slot: what stands in for an operand. May be NULL. */
};

/* Unknown for an omitted one. */
static inline const struct fact *spot_input(const struct spot *spot, uint32_t slot)
{
    if (slot >= spot->node->n_inputs || !spot->node->inputs[slot])
        return &fact_unknown;
    if (spot->revised && spot->revised[slot])
        return spot->revised[slot];
    return &spot->inference->facts[spot->node->inputs[slot]->id];
}

static inline const struct fact *spot_output(const struct spot *spot, uint32_t slot)
{
    return inference_fact(spot->inference, node_output(spot->node, slot));
}

/* With references to a function's parameters resolved. NULL when absent. */
const struct attr *spot_attr(const struct spot *spot, const char *name);
int64_t spot_attr_int(const struct spot *spot, const char *name, int64_t fallback);
/* An entry of a list of integers; the fallback if there is none. */
int64_t spot_attr_at(const struct spot *spot, const char *name, int index, int64_t fallback);

/* Integers that are an attribute in some opsets and an input in others. */
struct numbers {
    int count; /* 0 when absent; -1 when unknown, or longer than `items`. */
    struct dim items[2 * FLOW_RANK];
};

/* `name` may be NULL. */
void spot_numbers(const struct spot *spot, uint32_t slot, const char *name, struct numbers *out);
/* Counts from the front. -1 unless it is a constant, and an axis at that rank. */
int axis_at_rank(struct dim axis, int rank);

/* Whether the size follows the inputs' sizes, and nothing else. */
bool size_is_dynamic(const struct dim_pool *pool, struct dim size);
/* The only input symbol that a dynamic size mentions; else -1. */
int size_symbol(const struct dim_pool *pool, struct dim size);
/* Whether some input symbol occurs in both. */
bool sizes_overlap(const struct dim_pool *pool, struct dim a, struct dim b);
/* The symbols of the inputs come first in a pool. */
size_t input_symbol_count(const struct dim_pool *pool);

/* What a Slice does to one axis. */
struct slicing {
    int index; /* In its lists. */
    struct dim start, end, step;
};

enum { FAR_END = 1 << 20 }; /* Exporters write some huge number for "to the end". */

/* 1 if the Slice cuts that axis, 0 if it does not, and -1 if that is not known. */
int spot_slicing(const struct spot *spot, int axis, struct slicing *out);
/* Whether an end is a number that counts from the front. */
static inline bool is_near_end(struct dim end)
{
    return dim_is_const(end) && end.constant > 0 && end.constant < FAR_END;
}
