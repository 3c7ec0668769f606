/* Addition and subtraction, which put together again what slices and splits took apart. */
#include "dims/expr.h"

static bool are_opposites(const struct expr *a, const struct expr *b)
{
    return a->kind == KIND_MIN && b->kind == KIND_MAX && dim_same(a->operands[0], b->operands[0]) &&
           dim_same(a->operands[1], b->operands[1]);
}

/* min(a,b) + max(a,b) is a + b. False if there is no such pair. */
static bool merge_extremes(struct dim_pool *pool, struct sum *sum)
{
    for (int i = 0; i < sum->count && !sum->is_unknown; i++) {
        struct term a = sum->terms[i];
        const struct expr *least = expr_at(pool, a.atom);

        for (int j = 0; least->kind == KIND_MIN && j < sum->count; j++) {
            struct term b = sum->terms[j];

            if (a.times != b.times || !are_opposites(least, expr_at(pool, b.atom)))
                continue;
            sum_add(pool, sum, dim_of(a.atom), -a.times);
            sum_add(pool, sum, dim_of(b.atom), -a.times);
            sum_add(pool, sum, least->operands[0], a.times);
            sum_add(pool, sum, least->operands[1], a.times);
            return true;
        }
    }
    return false;
}

/* The sum with its other terms moved into a min or max, if they cancel there; else unknown. */
static struct dim move_inside(struct dim_pool *pool, const struct sum *sum, int index)
{
    const struct expr *expr = expr_at(pool, sum->terms[index].atom);

    if (expr->kind != KIND_MIN && expr->kind != KIND_MAX)
        return DIM_UNKNOWN;

    bool is_min = (expr->kind == KIND_MIN) == (sum->terms[index].times > 0);
    struct dim a = sum_with(pool, sum, index, expr->operands[0]);
    struct dim b = sum_with(pool, sum, index, expr->operands[1]);
    if (dim_weight(pool, a) + dim_weight(pool, b) > expr->weight + 1)
        return DIM_UNKNOWN;
    return is_min ? dim_min(pool, a, b) : dim_max(pool, a, b);
}

struct dim sum_simplify(struct dim_pool *pool, struct sum *sum)
{
    while (merge_extremes(pool, sum) || sum_merge_quotients(pool, sum))
        continue;

    struct dim plain = sum_finish(pool, sum);
    if (!dim_is_known(plain) || sum->count < 2)
        return plain;
    for (int i = 0; i < sum->count && pool_may_try(pool); i++) {
        struct dim moved = move_inside(pool, sum, i);

        if (dim_is_known(moved) && dim_weight(pool, moved) + 1 < dim_weight(pool, plain))
            return moved;
    }
    return plain;
}

static struct dim combine(struct dim_pool *pool, struct dim a, struct dim b, int64_t sign)
{
    struct sum sum;

    sum_start(pool, &sum, a);
    sum_add(pool, &sum, b, sign);
    return sum_simplify(pool, &sum);
}

static struct dim add(struct dim_pool *pool, struct dim a, struct dim b)
{
    return combine(pool, a, b, 1);
}

static struct dim subtract(struct dim_pool *pool, struct dim a, struct dim b)
{
    return combine(pool, a, b, -1);
}

struct dim dim_add(struct dim_pool *pool, struct dim a, struct dim b)
{
    if (dim_is_const(b))
        return dim_plus(a, b.constant);
    if (dim_is_const(a))
        return dim_plus(b, a.constant);
    return pool_apply(pool, add, a, b);
}

struct dim dim_sub(struct dim_pool *pool, struct dim a, struct dim b)
{
    if (!dim_is_known(a) || (!dim_is_const(b) && a.expr != b.expr))
        return pool_apply(pool, subtract, a, b);
    if (a.expr == b.expr)
        a.expr = EXPR_CONSTANT;
    return checked_sub(a.constant, b.constant, &a.constant) ? a : DIM_UNKNOWN;
}

struct dim dim_tally(struct dim_pool *pool, struct dim total, struct dim amount, int64_t times)
{
    struct sum sum;

    if (dim_is_const(amount) && checked_mul(amount.constant, times, &amount.constant))
        return dim_plus(total, amount.constant);
    sum_start(pool, &sum, total);
    sum_add(pool, &sum, amount, times);
    return sum_list(pool, &sum);
}

struct dim dim_tidy(struct dim_pool *pool, struct dim total)
{
    if (!dim_is_symbolic(total))
        return total;
    return dim_plus(pool_apply(pool, add, dim_of(total.expr), dim_const(0)), total.constant);
}
