#include "ranges/extent.h"

#include <float.h>

struct extent extent_add(struct extent a, struct extent b)
{
    struct extent sum = {a.lo + b.lo, a.hi + b.hi};

    /* An infinity stays, unless it meets its opposite and is NaN. */
    if (isnan(sum.lo) && isnan(sum.hi))
        return EXTENT_ANY;
    return (struct extent){isnan(sum.lo) ? sum.hi : sum.lo, isnan(sum.hi) ? sum.lo : sum.hi};
}

/* The hull of the corners that are numbers. */
static struct extent hull_of_corners(const double corners[4])
{
    struct extent hull = EXTENT_EMPTY;

    for (int i = 0; i < 4; i++)
        if (!isnan(corners[i]))
            hull = extent_hull(hull, extent_at(corners[i]));
    return hull.lo <= hull.hi ? hull : EXTENT_ANY;
}

/* An end of 0 times an open end stands for 0 times every finite number. */
static double corner_product(double x, struct extent a, double y, struct extent b)
{
    return (x == 0 && !extent_is_point(b)) || (y == 0 && !extent_is_point(a)) ? 0 : x * y;
}

struct extent extent_mul(struct extent a, struct extent b)
{
    return hull_of_corners(
        (double[]){corner_product(a.lo, a, b.lo, b), corner_product(a.lo, a, b.hi, b),
                   corner_product(a.hi, a, b.lo, b), corner_product(a.hi, a, b.hi, b)});
}

struct extent extent_div(struct extent a, struct extent b)
{
    if (b.lo < 0 && b.hi > 0)
        return EXTENT_ANY;
    if (b.lo < 0) {
        a = extent_negate(a);
        b = extent_negate(b);
    }
    b = (struct extent){fabs(b.lo), fabs(b.hi)};
    return hull_of_corners((double[]){a.lo / b.lo, a.lo / b.hi, a.hi / b.lo, a.hi / b.hi});
}

static struct extent whole_power(struct extent base, double exponent)
{
    if (exponent < 0)
        return extent_div(extent_at(1), whole_power(base, -exponent));
    if (fmod(exponent, 2) == 0)
        base = extent_abs(base);
    if (exponent == 2)
        return (struct extent){base.lo * base.lo, base.hi * base.hi};
    return (struct extent){pow(base.lo, exponent), pow(base.hi, exponent)};
}

struct extent extent_pow(struct extent base, struct extent exponent)
{
    if (extent_is_point(exponent) && isfinite(exponent.lo) && exponent.lo == floor(exponent.lo))
        return whole_power(base, exponent.lo);
    if (base.hi < 0 || (base.lo < 0 && floor(exponent.hi) >= exponent.lo))
        return EXTENT_ANY;
    base = (struct extent){base.lo > 0 ? base.lo : 0, fabs(base.hi)};
    return hull_of_corners((double[]){pow(base.lo, exponent.lo), pow(base.lo, exponent.hi),
                                      pow(base.hi, exponent.lo), pow(base.hi, exponent.hi)});
}

struct extent extent_of_type(enum dtype dtype)
{
    int64_t lowest, highest;

    if (!dtype_int_range(dtype, &lowest, &highest))
        return EXTENT_ANY;
    return (struct extent){(double)lowest, dtype == DTYPE_UINT64 ? 0x1p64 : (double)highest};
}

/* To a binary format with that many significant bits, least step, and first magnitude too great. */
static double round_to(double value, int bits, int least_exponent, double overflow)
{
    int exponent;

    if (fabs(value) >= overflow)
        return copysign(INFINITY, value);
    frexp(value, &exponent);
    exponent = MAX(exponent - bits, least_exponent);
    return ldexp(nearbyint(ldexp(value, -exponent)), exponent);
}

static double round_float(double value, enum dtype dtype)
{
    if (value == 0 || isinf(value))
        return value;
    if (dtype == DTYPE_FLOAT16)
        return round_to(value, 11, -24, FP16_OVERFLOW);
    if (dtype == DTYPE_BFLOAT16)
        return round_to(value, 8, -133, 0x1.ffp127);
    return fabs(value) >= 0x1.ffffffp127 ? copysign(INFINITY, value)
                                         : (float)MIN(MAX(value, -FLT_MAX), FLT_MAX);
}

struct extent extent_round(struct extent a, enum dtype dtype)
{
    if (dtype == DTYPE_FLOAT || dtype == DTYPE_FLOAT16 || dtype == DTYPE_BFLOAT16)
        return (struct extent){round_float(a.lo, dtype), round_float(a.hi, dtype)};
    if (dtype == DTYPE_DOUBLE)
        return a;

    /* How 8-bit floats round and saturate is not followed, nor what an unknown type does. */
    struct extent type = extent_of_type(dtype);
    if (isinf(type.lo))
        return type;
    a = (struct extent){trunc(a.lo), trunc(a.hi)};
    return a.lo < type.lo || a.hi > type.hi ? type : a;
}

const char *extent_text(struct arena *arena, struct extent a, int digits)
{
    a = (struct extent){a.lo + 0.0, a.hi + 0.0}; /* No -0. */
    if (extent_is_point(a))
        return arena_printf(arena, "%.*g", digits, a.lo);
    if (isinf(a.lo))
        return isinf(a.hi) ? "any number" : arena_printf(arena, "at most %.*g", digits, a.hi);
    if (isinf(a.hi))
        return arena_printf(arena, "at least %.*g", digits, a.lo);
    return arena_printf(arena, "from %.*g to %.*g", digits, a.lo, digits, a.hi);
}
