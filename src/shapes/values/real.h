/*
 * Floating-point numbers as a runtime computes them. A constant is rounded to its type at each
 * step. A number made from sizes is a ratio of dims, with a record of what rounding may have done
 * to it, so that turning it back into an integer is exact or unknown. Such sizes are taken to be
 * small enough for the significand to hold the numerator. Where the ratio does not settle the
 * integer, the formula that computed the number stands in.
 */
#pragma once

#include "dims/formula.h"
#include "ops/dtype.h"

/* Zeroed, it is unknown. */
struct real {
    enum { REAL_UNKNOWN, REAL_CONSTANT, REAL_RATIO } kind;
    union {
        double constant;
        const struct ratio *ratio;
    };
};

#define REAL_NONE ((struct real){0})

/* Where to compute, and the type of the result. */
struct calculator {
    struct arena *arena;
    struct dim_pool *pool;
    enum dtype dtype;
};

enum rounding { ROUND_DOWN, ROUND_UP, ROUND_TO_ZERO, ROUND_TO_EVEN };

static inline struct real real_const(double value)
{
    return (struct real){.kind = REAL_CONSTANT, .constant = value};
}

bool real_same(struct real a, struct real b);
struct real real_from_dim(const struct calculator *calc, struct dim a);
/* The same number in the calculator's type. */
struct real real_convert(const struct calculator *calc, struct real a);
struct dim real_to_dim(struct dim_pool *pool, struct real a, enum rounding rounding);
/* Unknown unless it is always a whole number. */
struct dim real_as_whole(struct real a);

/* How the number is computed in float; NULL if that is not known. */
const struct formula *real_formula(const struct calculator *calc, struct real a);
/* Records how a result was computed. `formula` may be NULL. */
struct real real_with_formula(const struct calculator *calc, struct real a,
                              const struct formula *formula);

struct real real_add(const struct calculator *calc, struct real a, struct real b);
struct real real_mul(const struct calculator *calc, struct real a, struct real b);
struct real real_div(const struct calculator *calc, struct real a, struct real b);
struct real real_pow(const struct calculator *calc, struct real a, struct real b);
struct real real_negate(const struct calculator *calc, struct real a);
struct real real_round(const struct calculator *calc, struct real a, enum rounding rounding);
/* An integer with the sign of a - b. */
struct dim real_compare(const struct calculator *calc, struct real a, struct real b);
/* `a if condition else b`. */
struct real real_select(const struct calculator *calc, struct dim condition, struct real a,
                        struct real b);
