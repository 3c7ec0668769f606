#include "shapes/values/arithmetic.h"

#include <math.h>

enum { LARGE_CONSTANT = 1 << 22, MOST_EXPONENT = 64 };

static bool is_within(struct dim a, int64_t limit)
{
    return a.constant >= -limit && a.constant <= limit;
}

/* Wraps around as the type does. Expressions over sizes are taken to fit 32 bits. */
static struct dim wrapped(const struct calculator *calc, struct dim a)
{
    struct dim_pool *pool = calc->pool;
    int64_t lowest, highest, least, greatest;

    if (calc->dtype == DTYPE_INT64 || !dim_is_known(a))
        return a;
    if (!dtype_int_range(calc->dtype, &lowest, &highest))
        return DIM_UNKNOWN;

    dim_bounds(pool, a, &least, &greatest);
    if (least >= lowest && greatest <= highest)
        return a;
    if (highest >= INT32_MAX && is_within(a, LARGE_CONSTANT) && (lowest < 0 || least >= 0))
        return a;
    if (calc->dtype == DTYPE_UINT64)
        return DIM_UNKNOWN;

    struct dim period = dim_const(highest - lowest + 1);
    struct dim above_lowest = dim_sub(pool, dim_mod(pool, a, period), dim_const(lowest));
    return dim_add(pool, dim_mod(pool, above_lowest, period), dim_const(lowest));
}

static struct dim power(struct dim_pool *pool, struct dim base, struct dim exponent)
{
    struct dim result = dim_const(1);

    if (!dim_is_const(exponent) || exponent.constant < 0 || exponent.constant > MOST_EXPONENT)
        return DIM_UNKNOWN;
    for (int64_t i = 0; i < exponent.constant; i++)
        result = dim_mul(pool, result, base);
    /* Runtimes compute it in double. */
    return is_within(result, (int64_t)1 << 53) ? result : DIM_UNKNOWN;
}

static struct dim bitwise(enum operation operation, struct dim a, struct dim b)
{
    if (!dim_is_const(a) || !dim_is_const(b))
        return DIM_UNKNOWN;
    if (operation == DO_BIT_AND)
        return dim_const(a.constant & b.constant);
    return dim_const(operation == DO_BIT_OR ? a.constant | b.constant : a.constant ^ b.constant);
}

static struct dim shift_factor(const struct calculator *calc, struct dim places)
{
    bool is_defined = dim_is_const(places) && places.constant >= 0 &&
                      places.constant < MIN(dtype_table[calc->dtype].bits, 63);

    return is_defined ? dim_const((int64_t)1 << places.constant) : DIM_UNKNOWN;
}

static struct dim comparison(struct dim_pool *pool, enum operation operation, struct dim a,
                             struct dim b)
{
    switch (operation) {
    case DO_EQUAL:
        return dim_eq(pool, a, b);
    case DO_LESS:
        return dim_lt(pool, a, b);
    case DO_LESS_OR_EQUAL:
        return dim_le(pool, a, b);
    case DO_GREATER:
        return dim_lt(pool, b, a);
    default:
        return dim_le(pool, b, a);
    }
}

static struct dim integer_binary(const struct calculator *calc, enum operation operation,
                                 struct dim a, struct dim b)
{
    struct dim_pool *pool = calc->pool;

    switch (operation) {
    case DO_ADD:
        return dim_add(pool, a, b);
    case DO_SUB:
        return dim_sub(pool, a, b);
    case DO_MUL:
        return dim_mul(pool, a, b);
    case DO_DIV:
        return dim_trunc_div(pool, a, b);
    case DO_MOD:
        return dim_mod(pool, a, b);
    case DO_FMOD:
        return dim_sub(pool, a, dim_mul(pool, b, dim_trunc_div(pool, a, b)));
    case DO_POW:
        return power(pool, a, b);
    case DO_MIN:
        return dim_min(pool, a, b);
    case DO_MAX:
        return dim_max(pool, a, b);
    case DO_AND:
        return dim_and(pool, a, b);
    case DO_OR:
        return dim_or(pool, a, b);
    case DO_XOR:
        return dim_ne(pool, a, b);
    case DO_BIT_AND:
    case DO_BIT_OR:
    case DO_BIT_XOR:
        return bitwise(operation, a, b);
    case DO_SHIFT_LEFT:
        return dim_mul(pool, a, shift_factor(calc, b));
    case DO_SHIFT_RIGHT:
        return dim_floor_div(pool, a, shift_factor(calc, b));
    default:
        return DIM_UNKNOWN;
    }
}

static struct real real_remainder(const struct calculator *calc, struct real a, struct real b)
{
    if (a.kind == REAL_CONSTANT && b.kind == REAL_CONSTANT)
        return real_convert(calc, real_const(fmod(a.constant, b.constant)));
    return real_from_dim(calc, integer_binary(calc, DO_FMOD, real_as_whole(a), real_as_whole(b)));
}

static struct real real_extreme(const struct calculator *calc, enum operation operation,
                                struct real a, struct real b)
{
    struct dim whole = integer_binary(calc, operation, real_as_whole(a), real_as_whole(b));

    if (dim_is_known(whole))
        return real_from_dim(calc, whole);

    struct dim a_is_less = dim_le(calc->pool, real_compare(calc, a, b), dim_const(0));
    return real_select(calc, a_is_less, operation == DO_MIN ? a : b, operation == DO_MIN ? b : a);
}

static struct real real_value(const struct calculator *calc, enum operation operation,
                              struct real a, struct real b)
{
    switch (operation) {
    case DO_ADD:
        return real_add(calc, a, b);
    case DO_SUB:
        return real_add(calc, a, real_negate(calc, b));
    case DO_MUL:
        return real_mul(calc, a, b);
    case DO_DIV:
        return real_div(calc, a, b);
    case DO_FMOD:
        return real_remainder(calc, a, b);
    case DO_POW:
        return real_pow(calc, a, b);
    case DO_MIN:
    case DO_MAX:
        return real_extreme(calc, operation, a, b);
    default:
        return REAL_NONE;
    }
}

static const struct formula *binary_formula(const struct calculator *calc, enum operation operation,
                                            struct real a, struct real b)
{
    static const enum formula_op ops[DO_MAX + 1] = {
        [DO_ADD] = FORMULA_ADD, [DO_SUB] = FORMULA_ADD, [DO_MUL] = FORMULA_MUL,
        [DO_DIV] = FORMULA_DIV, [DO_MIN] = FORMULA_MIN, [DO_MAX] = FORMULA_MAX,
    };

    if (operation == DO_POW && real_same(b, real_const(0.5)))
        return formula_unary(calc->pool, FORMULA_SQRT, real_formula(calc, a));
    if (operation > DO_MAX || !ops[operation])
        return NULL;
    return formula_binary(calc->pool, ops[operation], real_formula(calc, a),
                          real_formula(calc, operation == DO_SUB ? real_negate(calc, b) : b));
}

static struct real real_binary(const struct calculator *calc, enum operation operation,
                               struct real a, struct real b)
{
    struct real result = real_value(calc, operation, a, b);

    if (a.kind != REAL_RATIO && b.kind != REAL_RATIO)
        return result;
    return real_with_formula(calc, result, binary_formula(calc, operation, a, b));
}

union element element_binary(const struct calculator *calc, enum operation operation,
                             union element a, union element b)
{
    bool is_real = dtype_is_float(calc->dtype);

    if (operation >= DO_EQUAL && is_real)
        return (union element){
            comparison(calc->pool, operation, real_compare(calc, a.real, b.real), dim_const(0))};
    if (operation >= DO_EQUAL)
        return (union element){comparison(calc->pool, operation, a.integer, b.integer)};
    if (is_real)
        return (union element){.real = real_binary(calc, operation, a.real, b.real)};
    return (union element){wrapped(calc, integer_binary(calc, operation, a.integer, b.integer))};
}

union element element_from_whole(const struct calculator *calc, struct dim a)
{
    return element_cast(calc, DTYPE_INT64, (union element){a});
}

static struct real real_unary(const struct calculator *calc, enum operation operation,
                              struct real a)
{
    switch (operation) {
    case DO_FLOOR:
        return real_round(calc, a, ROUND_DOWN);
    case DO_CEIL:
        return real_round(calc, a, ROUND_UP);
    case DO_ROUND:
        return real_round(calc, a, ROUND_TO_EVEN);
    case DO_SQRT:
        return real_binary(calc, DO_POW, a, real_const(0.5));
    case DO_RECIPROCAL:
        return real_binary(calc, DO_DIV, real_const(1), a);
    default:
        return REAL_NONE;
    }
}

union element element_unary(const struct calculator *calc, enum operation operation,
                            union element a)
{
    union element zero = element_from_whole(calc, dim_const(0));

    switch (operation) {
    case DO_NOT:
        return element_binary(calc, DO_EQUAL, a, zero);
    case DO_NEG:
        return element_binary(calc, DO_SUB, zero, a);
    case DO_RELU:
        return element_binary(calc, DO_MAX, a, zero);
    case DO_ABS:
        return element_select(calc, element_binary(calc, DO_LESS, a, zero).integer,
                              element_binary(calc, DO_SUB, zero, a), a);
    case DO_SIGN:
        return element_from_whole(calc, dim_sub(calc->pool,
                                                element_binary(calc, DO_GREATER, a, zero).integer,
                                                element_binary(calc, DO_LESS, a, zero).integer));
    default:
        return dtype_is_float(calc->dtype)
                   ? (union element){.real = real_unary(calc, operation, a.real)}
                   : ELEMENT_UNKNOWN;
    }
}

union element element_select(const struct calculator *calc, struct dim condition, union element a,
                             union element b)
{
    if (dtype_is_float(calc->dtype))
        return (union element){.real = real_select(calc, condition, a.real, b.real)};
    return (union element){dim_select(calc->pool, condition, a.integer, b.integer)};
}

union element element_cast(const struct calculator *calc, enum dtype from, union element a)
{
    bool from_real = dtype_is_float(from);

    if (dtype_is_float(calc->dtype))
        return (union element){.real = from_real ? real_convert(calc, a.real)
                                                 : real_from_dim(calc, a.integer)};
    if (calc->dtype == DTYPE_BOOL) {
        struct calculator source = {calc->arena, calc->pool, from};
        struct dim sign = from_real ? real_compare(&source, a.real, real_const(0)) : a.integer;

        return (union element){dim_ne(calc->pool, sign, dim_const(0))};
    }
    if (!from_real)
        return (union element){wrapped(calc, a.integer)};

    /* A float beyond the type has no defined result, and the packed types round instead. */
    struct dim whole = dtype_table[calc->dtype].bits < 8
                           ? real_as_whole(a.real)
                           : real_to_dim(calc->pool, a.real, ROUND_TO_ZERO);
    return dim_same(wrapped(calc, whole), whole) ? (union element){whole} : ELEMENT_UNKNOWN;
}

static bool whole_fits(const struct calculator *calc, struct dim a)
{
    return dim_same(element_as_whole(calc->dtype, element_from_whole(calc, a)), a);
}

bool spread_fits(const struct calculator *calc, const struct spread *spread)
{
    if (!whole_fits(calc, spread->least) || !whole_fits(calc, spread->greatest))
        return false;
    if (!dtype_is_float(calc->dtype) || spread_is_uniform(spread))
        return true;

    /* Floats have gaps, so the ends alone prove nothing. */
    int64_t gapless = dtype_table[calc->dtype].bits >= 32 ? LARGE_CONSTANT : 8;
    return is_within(spread->least, gapless) && is_within(spread->greatest, gapless);
}
