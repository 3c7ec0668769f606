/* Division and remainders. */
#include "dims/expr.h"

static struct dim negated(struct dim_pool *pool, struct dim a)
{
    return dim_sub(pool, dim_const(0), a);
}

/* (c*x + y)//c is x + y//c. The constant that stays is from 0 to c-1. */
static void move_multiples(const struct dim_pool *pool, struct sum *top, int64_t divisor,
                           struct sum *result, int64_t sign)
{
    for (int i = top->count - 1; i >= 0; i--) {
        struct term term = top->terms[i];

        if (term.times % divisor == 0) {
            sum_add(pool, result, dim_of(term.atom), sign * (term.times / divisor));
            sum_add(pool, top, dim_of(term.atom), -term.times);
        }
    }
    sum_add(pool, result, dim_const(floor_div(top->constant, divisor)), sign);
    top->constant = floor_mod(top->constant, divisor);
}

static bool is_all_negative(const struct sum *sum)
{
    for (int i = 0; i < sum->count; i++)
        if (sum->terms[i].times > 0)
            return false;
    return true;
}

/* Each round shrinks the divisor, removes an inner division, or turns the signs once. */
static struct dim divide_by_constant(struct dim_pool *pool, struct dim a, int64_t divisor)
{
    struct sum top;
    struct sum result;
    int64_t sign = 1;

    sum_start(pool, &top, a);
    sum_start(pool, &result, dim_const(0));
    while (!top.is_unknown) {
        move_multiples(pool, &top, divisor, &result, sign);
        if (top.count == 0)
            return sum_simplify(pool, &result);

        int64_t common = gcd(sum_gcd(&top), divisor);
        int64_t inner;
        if (common > 1) {
            sum_divide(&top, common);
            divisor /= common;
        } else if (is_all_negative(&top)) { /* (-x)//c is -((x+c-1)//c). */
            sum_scale(&top, -1);
            top.constant += divisor - 1;
            sign = -sign;
        } else if ((inner = sum_as_quotient(pool, &top))) { /* (x//a)//b is x//(a*b). */
            top.is_unknown = !checked_mul(divisor, inner, &divisor);
        } else {
            break;
        }
    }

    struct dim quotient = expr_pair(pool, KIND_DIV, sum_finish(pool, &top), dim_const(divisor));
    sum_add(pool, &result, dim_settle(pool, quotient), sign);
    return sum_simplify(pool, &result);
}

/* Takes the common factors out of both, and gives their product. */
static struct dim cancel(struct dim_pool *pool, struct dim *a, struct dim *b)
{
    struct product top;
    struct product bottom;
    struct product common;

    product_start(pool, &top, *a);
    product_start(pool, &bottom, *b);
    product_cancel(&top, &bottom, &common);
    common.times = MAX(gcd(top.times, bottom.times), 1);
    top.times /= common.times;
    bottom.times /= common.times;
    *a = product_finish(pool, &top);
    *b = product_finish(pool, &bottom);
    return product_finish(pool, &common);
}

/* Brings a/b to its lowest terms, by the assumptions if need be; gives what was taken out. */
static struct dim reduce(struct dim_pool *pool, struct dim *a, struct dim *b)
{
    struct dim common = cancel(pool, a, b);

    if (!dim_is_symbolic(*b) || !pool->n_assumptions)
        return common;
    *a = dim_resolve(pool, *a);
    *b = dim_resolve(pool, *b);
    return dim_mul(pool, common, cancel(pool, a, b));
}

/* Takes the terms that are multiples of a symbolic `b` out of `a`, and gives their quotient. */
static struct dim take_multiples(struct dim_pool *pool, struct dim *a, struct dim b)
{
    struct sum rest;
    struct sum quotient;

    sum_start(pool, &rest, *a);
    sum_start(pool, &quotient, dim_const(0));
    for (int i = rest.count - 1; i >= 0; i--) {
        struct term term = rest.terms[i];
        struct dim whole = dim_add_scaled(pool, dim_const(0), dim_of(term.atom), term.times);
        struct dim part = dim_exact_quotient(pool, whole, b);

        if (dim_is_known(part)) {
            sum_add(pool, &quotient, part, 1);
            sum_add(pool, &rest, dim_of(term.atom), -term.times);
        }
    }
    *a = sum_finish(pool, &rest);
    return sum_finish(pool, &quotient);
}

static bool is_below(struct dim_pool *pool, struct dim a, struct dim b)
{
    return dim_is(a, 0) || (dim_range(pool, a).lowest >= 0 &&
                            dim_range(pool, dim_add_scaled(pool, b, a, -1)).lowest > 0);
}

static struct dim divide(struct dim_pool *pool, struct dim a, struct dim b)
{
    if (dim_is_const(b) && b.constant < 0) {
        struct dim opposite = negated(pool, b);

        return dim_floor_div(pool, negated(pool, a), opposite);
    }
    if (dim_is_const(b))
        return divide_by_constant(pool, a, b.constant);
    reduce(pool, &a, &b);
    if (!dim_is_symbolic(b))
        return dim_floor_div(pool, a, b);

    struct dim whole = take_multiples(pool, &a, b);
    if (is_below(pool, a, b))
        return whole;
    return dim_add(pool, whole, dim_settle(pool, expr_pair(pool, KIND_DIV, a, b)));
}

struct dim dim_floor_div(struct dim_pool *pool, struct dim a, struct dim b)
{
    if (dim_is_const(a) && dim_is_const(b))
        return checked_floor_div(a.constant, b.constant, &a.constant) ? a : DIM_UNKNOWN;
    if (dim_is(b, 0))
        return DIM_UNKNOWN;
    return dim_is(b, 1) ? a : pool_apply(pool, divide, a, b);
}

static struct dim remainder_of(struct dim_pool *pool, struct dim a, struct dim b)
{
    if (dim_is_const(b)) {
        struct dim quotient = dim_floor_div(pool, a, b);

        return b.constant == INT64_MIN
                   ? DIM_UNKNOWN
                   : dim_settle(pool, dim_add_scaled(pool, a, quotient, -b.constant));
    }

    struct dim common = reduce(pool, &a, &b);
    if (!dim_is_symbolic(b))
        return dim_mul(pool, common, dim_mod(pool, a, b));
    take_multiples(pool, &a, b);
    if (!is_below(pool, a, b))
        a = dim_settle(pool, expr_pair(pool, KIND_MOD, a, b));
    return dim_mul(pool, common, a);
}

struct dim dim_mod(struct dim_pool *pool, struct dim a, struct dim b)
{
    if (dim_is(b, 0))
        return DIM_UNKNOWN;
    if (dim_is_const(a) && dim_is_const(b))
        return dim_const(floor_mod(a.constant, b.constant));
    return dim_is(b, 1) ? dim_const(0) : pool_apply(pool, remainder_of, a, b);
}

struct dim dim_ceil_div(struct dim_pool *pool, struct dim a, struct dim b)
{
    if (dim_is(b, 1))
        return a;

    struct dim rest = dim_is_const(a) || dim_is_symbolic(b) ? dim_mod(pool, a, b) : DIM_UNKNOWN;
    if (dim_is_const(rest))
        return dim_plus(dim_floor_div(pool, a, b), rest.constant != 0);
    if (dim_range(pool, b).lowest >= 0)
        return dim_plus(dim_floor_div(pool, dim_plus(a, -1), b), 1);
    return negated(pool, dim_floor_div(pool, negated(pool, a), b));
}

struct dim dim_trunc_div(struct dim_pool *pool, struct dim a, struct dim b)
{
    struct dim zero = dim_const(0);
    struct dim a_at_most_zero = dim_le(pool, a, zero);
    struct dim a_at_least_zero = dim_le(pool, zero, a);
    struct dim same_signs =
        dim_select(pool, dim_le(pool, zero, b), a_at_least_zero, a_at_most_zero);
    struct dim down = dim_floor_div(pool, a, b);

    if (dim_is(same_signs, 1))
        return down;
    return dim_select(pool, same_signs, down, dim_ceil_div(pool, a, b));
}

struct dim dim_divides(struct dim_pool *pool, struct dim divisor, struct dim a)
{
    /* 512 divides 768*x just when 2 divides x. */
    if (dim_is_const(divisor) && divisor.constant > 0 && dim_is_symbolic(a) && !a.constant) {
        int64_t scale;

        a = dim_primitive(pool, a, &scale);
        divisor.constant /= gcd(divisor.constant, scale);
    }
    return dim_eq(pool, dim_mod(pool, a, divisor), dim_const(0));
}
