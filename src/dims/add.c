/* Addition and subtraction, which put together again what slices and splits took apart. */
#include "dims/expr.h"

/* The sum of the two, if it is simpler: x//2 + (x+1)//2 is x, and min(a,b) + max(a,b) is a + b. */
static struct dim reunite(struct dim_pool *pool, const struct expr *a, const struct expr *b)
{
    if (expr_divisor(a) == 2 && expr_divisor(b) == 2 && a->operands[0].expr == b->operands[0].expr)
        return dim_of(a->operands[0].expr);
    if (((a->kind == KIND_MIN && b->kind == KIND_MAX) ||
         (a->kind == KIND_MAX && b->kind == KIND_MIN)) &&
        dim_same(a->operands[0], b->operands[0]) && dim_same(a->operands[1], b->operands[1]))
        return dim_add_scaled(pool, a->operands[0], a->operands[1], 1);
    return DIM_UNKNOWN;
}

static bool reunite_pair(struct dim_pool *pool, struct sum *sum)
{
    for (int i = 0; i < sum->count; i++) {
        for (int j = 0; j < i; j++) {
            struct term a = sum->terms[i];
            struct term b = sum->terms[j];
            struct dim whole = a.times == b.times
                                   ? reunite(pool, expr_at(pool, a.atom), expr_at(pool, b.atom))
                                   : DIM_UNKNOWN;

            if (!dim_is_known(whole))
                continue;
            sum_add(pool, sum, dim_of(a.atom), -a.times);
            sum_add(pool, sum, dim_of(b.atom), -a.times);
            sum_add(pool, sum, whole, a.times);
            return true;
        }
    }
    return false;
}

/* The sum with its other terms moved inside one: x - x//2 is (x+1)//2, x - min(x,3) a max. */
static struct dim move_inside(struct dim_pool *pool, const struct sum *sum, int index)
{
    const struct expr *expr = expr_at(pool, sum->terms[index].atom);

    if (expr_divisor(expr) == 2) {
        struct sum top = *sum;

        if (sum->terms[index].times == -1 && sum_as_quotient(pool, &top) && top.count < sum->count)
            return dim_floor_div(pool, sum_finish(pool, &top), dim_const(2));
    } else if (expr->kind == KIND_MIN || expr->kind == KIND_MAX) {
        bool is_min = (expr->kind == KIND_MIN) == (sum->terms[index].times > 0);
        struct dim a = sum_with(pool, sum, index, expr->operands[0]);
        struct dim b = sum_with(pool, sum, index, expr->operands[1]);

        if (dim_weight(pool, a) + dim_weight(pool, b) <= expr->weight + 1)
            return is_min ? dim_min(pool, a, b) : dim_max(pool, a, b);
    }
    return DIM_UNKNOWN;
}

struct dim sum_simplify(struct dim_pool *pool, struct sum *sum)
{
    while (!sum->is_unknown && reunite_pair(pool, sum))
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
