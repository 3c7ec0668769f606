/* Arithmetic on the spreads of whole tensors. */
#include "shapes/values/arithmetic.h"

struct spread spread_of_progression(struct dim_pool *pool, struct dim first, struct dim step,
                                    struct dim count)
{
    if (dim_is(step, 0))
        return (struct spread){first, first, first, step};

    struct dim last = dim_add(pool, first, dim_mul(pool, step, dim_sub(pool, count, dim_const(1))));
    struct dim rises = dim_le(pool, dim_const(0), step);
    return (struct spread){dim_select(pool, rises, first, last),
                           dim_select(pool, rises, last, first), first, step};
}

static struct spread spread_scaled(struct dim_pool *pool, const struct spread *a, struct dim factor)
{
    struct dim low = dim_mul(pool, a->least, factor), high = dim_mul(pool, a->greatest, factor);
    struct dim keeps_order = dim_le(pool, dim_const(0), factor);

    return (struct spread){dim_select(pool, keeps_order, low, high),
                           dim_select(pool, keeps_order, high, low),
                           dim_mul(pool, a->first, factor), dim_mul(pool, a->step, factor)};
}

static struct spread spread_sum(struct dim_pool *pool, const struct spread *a,
                                const struct spread *b)
{
    bool keeps_order = spread_is_uniform(a) || spread_is_uniform(b);

    return (struct spread){dim_add(pool, a->least, b->least),
                           dim_add(pool, a->greatest, b->greatest),
                           dim_add(pool, a->first, b->first),
                           keeps_order ? dim_add(pool, a->step, b->step) : DIM_UNKNOWN};
}

static bool has_every_number(const struct spread *a)
{
    return dim_is(a->step, 1) || dim_is(a->step, -1);
}

struct spread spread_absolute(struct dim_pool *pool, const struct spread *a)
{
    struct spread negated = spread_scaled(pool, a, dim_const(-1));

    if (dim_is(dim_le(pool, dim_const(0), a->least), 1))
        return *a;
    if (dim_is(dim_le(pool, dim_const(0), negated.least), 1))
        return negated;

    /* The least is known only if no number between the ends is left out. */
    struct spread result = {.greatest = dim_max(pool, a->greatest, negated.greatest)};
    if (has_every_number(a))
        result.least = dim_max(pool, dim_max(pool, a->least, negated.least), dim_const(0));
    return result;
}

/* Of consecutive numbers that are not negative. They reach both ends once they wrap around. */
static struct spread spread_remainder(struct dim_pool *pool, const struct spread *a,
                                      struct dim divisor)
{
    struct dim start = dim_mod(pool, a->least, divisor);
    struct dim end = dim_add(pool, start, dim_sub(pool, a->greatest, a->least));
    struct dim least = dim_select(pool, dim_lt(pool, end, divisor), start, dim_const(0));

    return (struct spread){.least = least,
                           .greatest = dim_min(pool, end, dim_sub(pool, divisor, dim_const(1)))};
}

static struct spread spread_extreme(struct dim_pool *pool, bool is_min, const struct spread *a,
                                    const struct spread *b)
{
    struct dim least = (is_min ? dim_min : dim_max)(pool, a->least, b->least);

    return (struct spread){
        .least = least, .greatest = (is_min ? dim_min : dim_max)(pool, a->greatest, b->greatest)};
}

struct spread spread_binary(const struct calculator *calc, enum operation operation,
                            const struct spread *a, const struct spread *b)
{
    struct dim_pool *pool = calc->pool;

    if (operation == DO_ADD)
        return spread_sum(pool, a, b);
    if (operation == DO_SUB) {
        struct spread negated = spread_scaled(pool, b, dim_const(-1));

        return spread_sum(pool, a, &negated);
    }
    if (operation == DO_MUL && spread_is_uniform(b))
        return spread_scaled(pool, a, b->first);
    if (operation == DO_MUL && spread_is_uniform(a))
        return spread_scaled(pool, b, a->first);
    if (operation == DO_MIN || operation == DO_MAX)
        return spread_extreme(pool, operation == DO_MIN, a, b);
    if ((operation == DO_MOD || operation == DO_FMOD) && has_every_number(a) &&
        spread_is_uniform(b) && dim_is(dim_le(pool, dim_const(0), a->least), 1) &&
        dim_is(dim_lt(pool, dim_const(0), b->first), 1))
        return spread_remainder(pool, a, b->first);
    if (operation == DO_DIV && !dtype_is_float(calc->dtype) && spread_is_uniform(b) &&
        dim_is(dim_lt(pool, dim_const(0), b->first), 1))
        return (struct spread){.least = dim_trunc_div(pool, a->least, b->first),
                               .greatest = dim_trunc_div(pool, a->greatest, b->first)};
    return (struct spread){0};
}
