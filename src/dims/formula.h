/*
 * Sizes that float arithmetic decides, where rounding keeps them from being a ratio of dims:
 * floor(h * (800 / h)) is 799 for some h. Such a size is a symbol that remembers its formula. The
 * algebra knows only its bounds, and the printer spells it out.
 */
#pragma once

#include "dims/dim.h"

enum formula_op {
    FORMULA_SIZE,
    FORMULA_CONSTANT,

    /* These round their result to float. */
    FORMULA_ADD,
    FORMULA_MUL,
    FORMULA_DIV,
    FORMULA_SQRT,

    FORMULA_MIN,
    FORMULA_MAX,
    FORMULA_FLOAT16,

    /* These give an integer, and end a formula. */
    FORMULA_FLOOR,
    FORMULA_CEIL,
    FORMULA_ROUND,
};

struct formula {
    enum formula_op op;
    const struct formula *a, *b; /* `b` is NULL if there is one operand. */
    struct dim size;
    float lowest, highest; /* Inclusive. Both are the value of a constant. */
    int weight;            /* How many parts it has when written out. */
};

/* Each gives NULL for what cannot be followed, and when an operand is NULL. */
const struct formula *formula_of_size(struct dim_pool *pool, struct dim size);
const struct formula *formula_of_constant(struct dim_pool *pool, double value);
const struct formula *formula_unary(struct dim_pool *pool, enum formula_op op,
                                    const struct formula *a);
const struct formula *formula_binary(struct dim_pool *pool, enum formula_op op,
                                     const struct formula *a, const struct formula *b);

/* The symbol for it after FORMULA_FLOOR, _CEIL or _ROUND: one for all formulas that are alike. */
struct dim formula_to_dim(struct dim_pool *pool, const struct formula *a, enum formula_op rounding);
