/* Closed intervals of numbers. NaN is never in one, and what can only be NaN gives EXTENT_ANY. */
#pragma once

#include "base/arena.h"
#include "ops/dtype.h"

#include <math.h>

struct extent {
    double lo, hi; /* Either may be infinite. */
};

#define EXTENT_ANY ((struct extent){-INFINITY, INFINITY})
/* The start of a hull. */
#define EXTENT_EMPTY ((struct extent){INFINITY, -INFINITY})

/* float16's greatest number, and the magnitudes that round to infinity and to 0. */
#define FP16_MAX 65504.0
#define FP16_OVERFLOW 65520.0
#define FP16_VANISH 0x1p-25
/* Beyond this, float16 skips whole numbers. */
#define FP16_WHOLE 2048.0

static inline struct extent extent_at(double value)
{
    return (struct extent){value, value};
}

static inline bool extent_is_point(struct extent a)
{
    return a.lo == a.hi;
}

static inline bool extent_is(struct extent a, double value)
{
    return a.lo == value && a.hi == value;
}

static inline bool extent_same(struct extent a, struct extent b)
{
    return a.lo == b.lo && a.hi == b.hi;
}

static inline bool extent_holds(struct extent a, double value)
{
    return a.lo <= value && value <= a.hi;
}

static inline struct extent extent_hull(struct extent a, struct extent b)
{
    return (struct extent){MIN(a.lo, b.lo), MAX(a.hi, b.hi)};
}

/* `a`, moved into `bounds` if need be. */
static inline struct extent extent_clamp(struct extent a, struct extent bounds)
{
    return (struct extent){MIN(MAX(a.lo, bounds.lo), bounds.hi),
                           MAX(MIN(a.hi, bounds.hi), bounds.lo)};
}

static inline struct extent extent_negate(struct extent a)
{
    return (struct extent){-a.hi, -a.lo};
}

/* The greatest magnitude, and the least. */
static inline double extent_peak(struct extent a)
{
    return MAX(-a.lo, a.hi);
}

static inline double extent_floor(struct extent a)
{
    return a.lo > 0 ? a.lo : a.hi < 0 ? -a.hi : 0;
}

static inline struct extent extent_abs(struct extent a)
{
    return (struct extent){extent_floor(a), extent_peak(a)};
}

struct extent extent_add(struct extent a, struct extent b);
struct extent extent_mul(struct extent a, struct extent b);
struct extent extent_div(struct extent a, struct extent b);
struct extent extent_pow(struct extent base, struct extent exponent);

/* All that a type holds; any number for a floating or unknown one. */
struct extent extent_of_type(enum dtype dtype);
/* As the type stores it: floats round, and overflow to infinity; integers that wrap may be any. */
struct extent extent_round(struct extent a, enum dtype dtype);
/* "0.5", "from -1 to 1", "at least 0" or "any number", with that many digits. */
const char *extent_text(struct arena *arena, struct extent a, int digits);
