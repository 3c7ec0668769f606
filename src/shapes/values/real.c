#include "shapes/values/real.h"

#include "shapes/values/ratio.h"

#include <float.h>
#include <math.h>

static bool holds_sizes(enum dtype dtype)
{
    return dtype == DTYPE_FLOAT || dtype == DTYPE_DOUBLE;
}

static bool fits_significand(double value, int bits, double smallest, double largest)
{
    int exponent;
    double scaled = ldexp(frexp(value, &exponent), bits);

    return value == 0 ||
           (fabs(value) >= smallest && fabs(value) <= largest && scaled == floor(scaled));
}

/* Runtimes may compute the narrow types in float, so only results that need no rounding count. */
static struct real rounded(enum dtype dtype, double value)
{
    if (dtype == DTYPE_DOUBLE)
        return real_const(value);
    if (dtype == DTYPE_FLOAT && !(isfinite(value) && fabs(value) > FLT_MAX))
        return real_const((float)value);
    if ((dtype == DTYPE_FLOAT16 && fits_significand(value, 11, 0x1p-14, 65504)) ||
        (dtype == DTYPE_BFLOAT16 && fits_significand(value, 8, FLT_MIN, FLT_MAX)))
        return real_const(value);
    return REAL_NONE;
}

static struct dim whole_number(double value)
{
    if (!(value >= -0x1p63 && value < 0x1p63) || value != floor(value))
        return DIM_UNKNOWN;
    return dim_const((int64_t)value);
}

static bool is_power_of_two(struct dim a)
{
    return dim_is_const(a) && a.constant > 0 && (a.constant & (a.constant - 1)) == 0;
}

static bool drifts(const struct ratio *a)
{
    return a->may_drift_up || a->may_drift_down;
}

static bool is_exact(const struct ratio *a)
{
    return !drifts(a) && is_power_of_two(a->denominator);
}

static void set_drift(struct ratio *a, bool may_drift)
{
    a->may_drift_up = a->may_drift_down = may_drift;
}

/* Whether the type fails to hold it even at the smallest sizes, or only just manages. */
static bool outgrows_significand(const struct calculator *calc, struct dim a)
{
    int64_t roomy = (int64_t)1 << (calc->dtype == DTYPE_FLOAT ? 22 : 50), lowest, highest;

    dim_bounds(calc->pool, a, &lowest, &highest);
    return lowest > roomy || highest < -roomy || a.constant > roomy || a.constant < -roomy;
}

static bool as_ratio(const struct calculator *calc, struct real a, struct ratio *out)
{
    if (a.kind == REAL_UNKNOWN || !holds_sizes(calc->dtype))
        return false;
    if (a.kind == REAL_RATIO) {
        *out = *a.ratio;
        out->formula = NULL;
        return dim_is_known(out->numerator);
    }
    /* A few binary places are exact, and leave most of the significand to the sizes. */
    for (int64_t scale = 1; scale <= 16; scale *= 2) {
        struct dim whole = whole_number(a.constant * (double)scale);

        if (dim_is_known(whole)) {
            *out = (struct ratio){.numerator = whole, .denominator = dim_const(scale)};
            return !outgrows_significand(calc, whole);
        }
    }
    return fraction_of(a.constant, calc->dtype, out);
}

static struct real from_ratio(const struct calculator *calc, struct ratio a)
{
    struct dim_pool *pool = calc->pool;

    if (!dim_is_known(a.numerator) || !dim_is_known(a.denominator) || !holds_sizes(calc->dtype))
        return REAL_NONE;
    if (!dim_is(a.denominator, 1) && dim_is(dim_divides(pool, a.denominator, a.numerator), 1)) {
        a.numerator = dim_floor_div(pool, a.numerator, a.denominator);
        a.denominator = dim_const(1);
    }
    if (dim_is_const(a.numerator) && is_exact(&a))
        return rounded(calc->dtype, (double)a.numerator.constant / (double)a.denominator.constant);
    if (outgrows_significand(calc, a.numerator))
        return REAL_NONE;
    return (struct real){.kind = REAL_RATIO, .ratio = arena_copy(calc->arena, &a, 1, sizeof a)};
}

static bool both_constant(struct real a, struct real b)
{
    return a.kind == REAL_CONSTANT && b.kind == REAL_CONSTANT;
}

bool real_same(struct real a, struct real b)
{
    if (both_constant(a, b))
        return a.constant == b.constant;
    return a.kind == REAL_RATIO && b.kind == REAL_RATIO &&
           (a.ratio == b.ratio || (is_exact(a.ratio) && is_exact(b.ratio) &&
                                   dim_same(a.ratio->numerator, b.ratio->numerator) &&
                                   dim_same(a.ratio->denominator, b.ratio->denominator)));
}

struct real real_from_dim(const struct calculator *calc, struct dim a)
{
    if (dim_is_const(a)) /* Straight to float: going through double would round twice. */
        return rounded(calc->dtype,
                       calc->dtype == DTYPE_FLOAT ? (float)a.constant : (double)a.constant);
    return from_ratio(calc, (struct ratio){.numerator = a, .denominator = dim_const(1)});
}

struct real real_convert(const struct calculator *calc, struct real a)
{
    if (a.kind == REAL_CONSTANT)
        return rounded(calc->dtype, a.constant);
    return holds_sizes(calc->dtype) ? a : REAL_NONE;
}

static double round_constant(double value, enum rounding rounding)
{
    static double (*const functions[])(double) = {floor, ceil, trunc, nearbyint};

    return functions[rounding](value);
}

static struct dim nearest_even(struct dim_pool *pool, const struct ratio *a)
{
    struct dim two = dim_const(2), step = dim_mul(pool, two, a->denominator);
    struct dim raised = dim_add(pool, dim_mul(pool, two, a->numerator), a->denominator);
    struct dim half_up = dim_floor_div(pool, raised, step),
               is_tie = dim_divides(pool, step, raised);

    if (dim_is(is_tie, 0))
        return half_up;
    if (drifts(a))
        return DIM_UNKNOWN;
    return dim_select(pool, is_tie, dim_sub(pool, half_up, dim_mod(pool, half_up, two)), half_up);
}

static struct dim ratio_to_dim(struct dim_pool *pool, const struct ratio *r, enum rounding rounding)
{
    if (rounding == ROUND_TO_EVEN)
        return nearest_even(pool, r);
    if (rounding == ROUND_TO_ZERO && dim_is(dim_le(pool, dim_const(0), r->numerator), 1))
        rounding = ROUND_DOWN;

    bool may_cross =
        (rounding != ROUND_DOWN && r->may_drift_up) || (rounding != ROUND_UP && r->may_drift_down);
    if (may_cross && !dim_is(dim_divides(pool, r->denominator, r->numerator), 0))
        return DIM_UNKNOWN;
    if (rounding == ROUND_TO_ZERO)
        return dim_trunc_div(pool, r->numerator, r->denominator);
    return (rounding == ROUND_UP ? dim_ceil_div : dim_floor_div)(pool, r->numerator,
                                                                 r->denominator);
}

struct dim real_to_dim(struct dim_pool *pool, struct real a, enum rounding rounding)
{
    /* A formula gives no integer unless it is at least 0. */
    static const enum formula_op ends[] = {FORMULA_FLOOR, FORMULA_CEIL, FORMULA_FLOOR,
                                           FORMULA_ROUND};

    if (a.kind != REAL_RATIO)
        return a.kind == REAL_CONSTANT ? whole_number(round_constant(a.constant, rounding))
                                       : DIM_UNKNOWN;

    struct dim whole = ratio_to_dim(pool, a.ratio, rounding);
    return dim_is_known(whole) ? whole : formula_to_dim(pool, a.ratio->formula, ends[rounding]);
}

const struct formula *real_formula(const struct calculator *calc, struct real a)
{
    if (a.kind == REAL_UNKNOWN || calc->dtype != DTYPE_FLOAT)
        return NULL;
    if (a.kind == REAL_CONSTANT)
        return formula_of_constant(calc->pool, a.constant);
    return a.ratio->formula ? a.ratio->formula : formula_of_size(calc->pool, real_as_whole(a));
}

struct real real_with_formula(const struct calculator *calc, struct real a,
                              const struct formula *formula)
{
    if (!formula || a.kind == REAL_CONSTANT || dim_is_known(real_as_whole(a)))
        return a;

    struct ratio *ratio = NEW(calc->arena, struct ratio);
    if (a.kind == REAL_RATIO)
        *ratio = *a.ratio;
    ratio->formula = formula;
    return (struct real){.kind = REAL_RATIO, .ratio = ratio};
}

struct dim real_as_whole(struct real a)
{
    if (a.kind == REAL_CONSTANT)
        return whole_number(a.constant);
    if (a.kind == REAL_RATIO && !drifts(a.ratio) && dim_is(a.ratio->denominator, 1))
        return a.ratio->numerator;
    return DIM_UNKNOWN;
}

/* Rewrites both over one denominator. */
static void align(struct dim_pool *pool, struct ratio *a, struct ratio *b)
{
    if (dim_same(a->denominator, b->denominator))
        return;
    a->numerator = dim_mul(pool, a->numerator, b->denominator);
    b->numerator = dim_mul(pool, b->numerator, a->denominator);
    a->denominator = b->denominator = dim_mul(pool, a->denominator, b->denominator);
}

struct real real_add(const struct calculator *calc, struct real a, struct real b)
{
    struct ratio x, y;

    if (both_constant(a, b))
        return rounded(calc->dtype, a.constant + b.constant);
    if (!as_ratio(calc, a, &x) || !as_ratio(calc, b, &y))
        return REAL_NONE;

    /* Thirds can add up to a whole, and their errors need not cancel. */
    bool both_rounded = !is_exact(&x) && !is_exact(&y);
    x.may_drift_up |= y.may_drift_up || both_rounded;
    x.may_drift_down |= y.may_drift_down || both_rounded;
    align(calc->pool, &x, &y);
    x.numerator = dim_add(calc->pool, x.numerator, y.numerator);
    return from_ratio(calc, x);
}

static bool is_not_negative(struct dim_pool *pool, const struct ratio *a)
{
    return dim_is(dim_le(pool, dim_const(0), a->numerator), 1);
}

/* Multiplies `a` by an exact number. `is_literal` says that `a` is a constant of the model. */
static void scale_drift(struct dim_pool *pool, struct ratio *a, bool is_literal,
                        const struct ratio *factor)
{
    bool only_shifts = is_power_of_two(factor->numerator);
    bool rounds_again = !is_exact(a) && !is_literal && !only_shifts;

    if (rounds_again || (drifts(a) && !is_not_negative(pool, factor)))
        set_drift(a, true);
}

struct real real_mul(const struct calculator *calc, struct real a, struct real b)
{
    struct ratio x, y;

    if (both_constant(a, b))
        return rounded(calc->dtype, a.constant * b.constant);
    if (!as_ratio(calc, a, &x) || !as_ratio(calc, b, &y))
        return REAL_NONE;
    if (is_exact(&x) && !is_exact(&y))
        return real_mul(calc, b, a);

    if (is_exact(&y))
        scale_drift(calc->pool, &x, a.kind == REAL_CONSTANT, &y);
    else
        set_drift(&x, true);
    x.numerator = dim_mul(calc->pool, x.numerator, y.numerator);
    x.denominator = dim_mul(calc->pool, x.denominator, y.denominator);
    return from_ratio(calc, x);
}

struct real real_div(const struct calculator *calc, struct real a, struct real b)
{
    struct dim_pool *pool = calc->pool;
    struct ratio x, y;

    if (both_constant(a, b))
        return b.constant == 0 ? REAL_NONE : rounded(calc->dtype, a.constant / b.constant);
    if (b.kind == REAL_CONSTANT && b.constant < 0)
        return real_negate(calc, real_div(calc, a, real_const(-b.constant)));
    if (!as_ratio(calc, a, &x) || !as_ratio(calc, b, &y) ||
        !dim_is(dim_lt(pool, dim_const(0), y.numerator), 1))
        return REAL_NONE;

    if (b.kind == REAL_CONSTANT && is_exact(&x) && is_not_negative(pool, &x)) {
        x.may_drift_up = y.may_drift_down;
        x.may_drift_down = y.may_drift_up;
    } else if (!is_exact(&y)) {
        set_drift(&x, true);
    }
    x.numerator = dim_mul(pool, x.numerator, y.denominator);
    x.denominator = dim_mul(pool, x.denominator, y.numerator);
    return from_ratio(calc, x);
}

static struct real real_sqrt(const struct calculator *calc, struct real a)
{
    return a.kind == REAL_CONSTANT ? rounded(calc->dtype, sqrt(a.constant)) : REAL_NONE;
}

struct real real_pow(const struct calculator *calc, struct real a, struct real b)
{
    if (b.kind != REAL_CONSTANT)
        return REAL_NONE;
    if (b.constant == 1)
        return a;
    if (b.constant == 2)
        return real_mul(calc, a, a);
    if (b.constant == 0.5)
        return real_sqrt(calc, a);
    if (a.kind != REAL_CONSTANT)
        return REAL_NONE;

    /* Libraries differ in the last place of a power, except where it is plainly exact. */
    double power = pow(a.constant, b.constant);
    return fits_significand(power, FLT_MANT_DIG, FLT_MIN, FLT_MAX) ? rounded(calc->dtype, power)
                                                                   : REAL_NONE;
}

struct real real_negate(const struct calculator *calc, struct real a)
{
    if (a.kind != REAL_RATIO)
        return a.kind == REAL_CONSTANT ? real_const(-a.constant) : a;
    return from_ratio(calc, (struct ratio){dim_sub(calc->pool, dim_const(0), a.ratio->numerator),
                                           a.ratio->denominator, a.ratio->may_drift_down,
                                           a.ratio->may_drift_up, NULL});
}

struct real real_round(const struct calculator *calc, struct real a, enum rounding rounding)
{
    if (a.kind == REAL_CONSTANT)
        return real_const(round_constant(a.constant, rounding));
    return real_from_dim(calc, real_to_dim(calc->pool, a, rounding));
}

struct dim real_compare(const struct calculator *calc, struct real a, struct real b)
{
    struct ratio x, y;

    if (both_constant(a, b))
        return isunordered(a.constant, b.constant)
                   ? DIM_UNKNOWN
                   : dim_const((a.constant > b.constant) - (a.constant < b.constant));
    if (!as_ratio(calc, a, &x) || !as_ratio(calc, b, &y))
        return DIM_UNKNOWN;

    bool ties_are_safe = !drifts(&x) && !drifts(&y) && (is_exact(&x) || is_exact(&y));
    align(calc->pool, &x, &y);
    if (!ties_are_safe && !dim_is(dim_eq(calc->pool, x.numerator, y.numerator), 0))
        return DIM_UNKNOWN;
    return dim_sub(calc->pool, x.numerator, y.numerator);
}

struct real real_select(const struct calculator *calc, struct dim condition, struct real a,
                        struct real b)
{
    struct ratio x, y;

    if (dim_is_const(condition) || real_same(a, b))
        return condition.constant ? a : b;
    if (!as_ratio(calc, a, &x) || !as_ratio(calc, b, &y))
        return REAL_NONE;
    x.numerator = dim_select(calc->pool, condition, x.numerator, y.numerator);
    x.denominator = dim_select(calc->pool, condition, x.denominator, y.denominator);
    x.may_drift_up |= y.may_drift_up;
    x.may_drift_down |= y.may_drift_down;
    return from_ratio(calc, x);
}
