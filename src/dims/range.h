/* Integer division as Python does it, and intervals whose ends may be open. */
#pragma once

#include "base/util.h"

/* The divisor is not 0, and the quotient fits. */
static inline int64_t floor_div(int64_t a, int64_t b)
{
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static inline int64_t floor_mod(int64_t a, int64_t b)
{
    int64_t rest = b == -1 ? 0 : a % b;

    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

static inline bool checked_floor_div(int64_t a, int64_t b, int64_t *quotient)
{
    if (b == 0 || (a == INT64_MIN && b == -1))
        return false;
    *quotient = floor_div(a, b);
    return true;
}

/* Not negative. At least one operand is neither 0 nor INT64_MIN, or both are 0. */
int64_t gcd(int64_t a, int64_t b);

/* Inclusive. A `lowest` of INT64_MIN and a `highest` of INT64_MAX are no bound. */
struct range {
    int64_t lowest, highest;
};

#define RANGE_ALL ((struct range){INT64_MIN, INT64_MAX})

static inline bool range_is_point(struct range a)
{
    return a.lowest == a.highest && a.lowest != INT64_MIN && a.lowest != INT64_MAX;
}

static inline bool range_has(struct range a, int64_t value)
{
    return a.lowest <= value && value <= a.highest;
}

static inline struct range range_of(int64_t value)
{
    return (struct range){value, value};
}

/* Each result holds every value that the operation can give. */
struct range range_add(struct range a, struct range b);
struct range range_mul(struct range a, struct range b);
struct range range_floor_div(struct range a, struct range divisor);
struct range range_mod(struct range a, struct range divisor);
struct range range_min(struct range a, struct range b);
struct range range_max(struct range a, struct range b);
struct range range_hull(struct range a, struct range b);
/* These two may give an empty range, with its ends crossed. */
struct range range_meet(struct range a, struct range b);
/* The integers that lie in `a` once multiplied by `times`, which is not 0. */
struct range range_unscale(struct range a, int64_t times);
