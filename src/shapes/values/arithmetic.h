/* Element-wise operators on single elements, and on the spreads of whole tensors. */
#pragma once

#include "shapes/values/element.h"

enum operation {
    DO_NOTHING, /* The operator's values are not tracked. */

    DO_ADD,
    DO_SUB,
    DO_MUL,
    DO_DIV,
    DO_MOD,
    DO_FMOD,
    DO_POW,
    DO_MIN,
    DO_MAX,
    DO_AND,
    DO_OR,
    DO_XOR,
    DO_BIT_AND,
    DO_BIT_OR,
    DO_BIT_XOR,
    DO_SHIFT_LEFT,
    DO_SHIFT_RIGHT,

    /* These give a boolean. */
    DO_EQUAL,
    DO_LESS,
    DO_LESS_OR_EQUAL,
    DO_GREATER,
    DO_GREATER_OR_EQUAL,

    /* These take one operand. */
    DO_NEG,
    DO_ABS,
    DO_SIGN,
    DO_RELU,
    DO_NOT,
    DO_FLOOR,
    DO_CEIL,
    DO_ROUND,
    DO_SQRT,
    DO_RECIPROCAL,
};

/* The operands have the calculator's type. */
union element element_binary(const struct calculator *calc, enum operation operation,
                             union element a, union element b);
union element element_unary(const struct calculator *calc, enum operation operation,
                            union element a);
union element element_select(const struct calculator *calc, struct dim condition, union element a,
                             union element b);
/* To the calculator's type, as Cast does it. */
union element element_cast(const struct calculator *calc, enum dtype from, union element a);
union element element_from_whole(const struct calculator *calc, struct dim a);

/* Whether the type holds every element as it is. */
bool spread_fits(const struct calculator *calc, const struct spread *spread);
/*
 * For operands whose elements meet in every combination. The order of the result is that of the
 * operand that varies, so the caller drops `step` if broadcasting repeats that operand.
 */
struct spread spread_binary(const struct calculator *calc, enum operation operation,
                            const struct spread *a, const struct spread *b);

struct spread spread_absolute(struct dim_pool *pool, const struct spread *a);

static inline struct spread spread_uniform(struct dim value)
{
    return dim_is_known(value) ? (struct spread){value, value, value, dim_const(0)}
                               : (struct spread){0};
}

static inline bool spread_is_uniform(const struct spread *spread)
{
    return dim_is(spread->step, 0);
}
