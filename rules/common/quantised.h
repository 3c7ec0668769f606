/* Quantised tensors, whether QuantizeLinear makes them or an operator such as QLinearConv. */
#pragma once

#include "rules/common/constants.h"

struct grid {
    const struct value *tensor, *scale, *zero_point; /* The last may be NULL. */
};

bool is_quant_scale(const struct node *node, uint32_t slot);
/* Its quantised operands, counted from 0, and its result. False if there is no such. */
bool operand_grid(const struct node *node, uint32_t index, struct grid *grid);
bool result_grid(const struct node *node, struct grid *grid);

/* One scale and zero point, for an integer type of 8 bits or more. */
struct scale {
    double step, zero;
    struct extent held; /* The real numbers from its least code to its greatest. */
};
/* False unless the grid has one such, known and sound. */
bool grid_scale(struct lint *lint, const struct frame *frame, const struct grid *grid,
                struct scale *scale);

/* One of the tensors that are joined or added to give a quantised result; or all of it. */
struct part {
    const struct value *value;
    struct extent extent;
    bool is_fixed, is_whole;
};

struct parts {
    const struct node *joint; /* NULL if there is one part. */
    struct part *items;
    size_t count;
};

/* What a node quantises, as real numbers. None if nothing can be told. */
struct parts quantised_parts(struct lint *lint, const struct frame *frame, const struct node *node);

/* The scale of a node's result, in one frame. */
struct shared_scale {
    const struct node *node, *joint;
    const struct frame *frame;
    struct grid grid;
    struct scale scale;
};

typedef void part_check(struct lint *lint, const struct shared_scale *shared,
                        const struct part *part);
/*
 * Checks each part under that scale, unless anything but a Concat joins them: a term that is small
 * beside another is small in float too.
 */
void each_separate_part(struct lint *lint, const struct node *node, part_check *check);

/* The tensor's name before it was quantised and dequantised, which is how quantisers know it. */
const struct value *before_quantisation(const struct value *value);
