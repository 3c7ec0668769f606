/* Results that are one of two operands: min, max, broadcast and select. */
#include "dims/expr.h"

static bool is_at_most(struct dim_pool *pool, struct dim a, struct dim b)
{
    return dim_is(dim_le(pool, a, b), 1);
}

static bool is_at_least(struct dim_pool *pool, struct dim a, struct dim b)
{
    return is_at_most(pool, b, a);
}

static struct dim extreme(struct dim_pool *pool, enum expr_kind kind, struct dim a, struct dim b)
{
    chain_absorbs *absorbs = kind == KIND_MIN ? is_at_most : is_at_least;
    struct chain chain;

    if (dim_weight(pool, b) < dim_weight(pool, a) && absorbs(pool, b, a))
        return b;
    if (absorbs(pool, a, b))
        return a;
    if (absorbs(pool, b, a))
        return b;
    chain_merge(pool, kind, a, b, absorbs, &chain);
    dims_sort(chain.items, chain.count);

    /* min(x+1,5) and min(x,4)+1 get one form. */
    struct dim shift = dim_const(chain.items[chain.count - 1].constant);
    for (int i = 0; i < chain.count; i++)
        chain.items[i] = dim_sub(pool, chain.items[i], shift);
    return dim_plus(chain_finish(pool, kind, &chain), shift.constant);
}

static struct dim least(struct dim_pool *pool, struct dim a, struct dim b)
{
    return extreme(pool, KIND_MIN, a, b);
}

static struct dim greatest(struct dim_pool *pool, struct dim a, struct dim b)
{
    return extreme(pool, KIND_MAX, a, b);
}

struct dim dim_min(struct dim_pool *pool, struct dim a, struct dim b)
{
    if (dim_is_known(a) && a.expr == b.expr)
        return a.constant < b.constant ? a : b;
    return pool_apply(pool, least, a, b);
}

struct dim dim_max(struct dim_pool *pool, struct dim a, struct dim b)
{
    if (dim_is_known(a) && a.expr == b.expr)
        return a.constant > b.constant ? a : b;
    return pool_apply(pool, greatest, a, b);
}

static struct dim is_one(struct dim_pool *pool, struct dim a)
{
    return dim_eq(pool, a, dim_const(1));
}

/* Whether `a` is the result, given that the two can broadcast. */
static bool prevails(struct dim_pool *pool, struct dim a, struct dim b)
{
    struct dim a_is_one = is_one(pool, a);
    return truth_implies(pool, a_is_one, is_one(pool, b)) ||
           (is_at_most(pool, dim_const(1), b) && is_at_most(pool, b, a));
}

static struct dim broadcast(struct dim_pool *pool, struct dim a, struct dim b)
{
    struct chain chain;

    if (dim_weight(pool, b) < dim_weight(pool, a) && prevails(pool, b, a))
        return b;
    chain_merge(pool, KIND_BROADCAST, a, b, prevails, &chain);
    return chain_finish(pool, KIND_BROADCAST, &chain);
}

struct dim dim_broadcast(struct dim_pool *pool, struct dim a, struct dim b)
{
    if (dim_is(b, 1) || dim_same(a, b) || (dim_is_const(a) && a.constant != 1))
        return a;
    if (dim_is_const(a) || dim_is_const(b))
        return b;
    if (dim_is_known(a) != dim_is_known(b)) {
        struct dim known = dim_is_known(a) ? a : b;

        return dim_is(is_one(pool, known), 0) ? known : DIM_UNKNOWN;
    }
    return pool_apply(pool, broadcast, a, b);
}

/* Whether `b` went into the broadcast `a`, which exists only where its operands fit. */
static bool went_into(const struct dim_pool *pool, struct dim a, struct dim b)
{
    struct chain whole = {0};
    struct chain part = {0};
    int found = 0;

    chain_gather(pool, KIND_BROADCAST, a, &whole);
    chain_gather(pool, KIND_BROADCAST, b, &part);
    for (int i = 0; i < part.count; i++)
        for (int j = 0; j < whole.count; j++)
            found += dim_same(part.items[i], whole.items[j]);
    return found == part.count;
}

static struct dim can_broadcast(struct dim_pool *pool, struct dim a, struct dim b)
{
    if (went_into(pool, a, b) || went_into(pool, b, a))
        return dim_const(1);

    /* Alternatives are written in the order in which they were first made. */
    struct dim b_is_one = is_one(pool, b), a_is_one = is_one(pool, a);
    return dim_or(pool, dim_or(pool, dim_eq(pool, a, b), a_is_one), b_is_one);
}

struct dim dim_can_broadcast(struct dim_pool *pool, struct dim a, struct dim b)
{
    if (dim_is(a, 1) || dim_is(b, 1) || dim_same(a, b))
        return dim_const(1);
    if (dim_is_const(a) && dim_is_const(b))
        return dim_const(0);
    return pool_apply(pool, can_broadcast, a, b);
}

static bool is_truth(const struct dim_pool *pool, struct dim a)
{
    return dim_is(a, 0) || dim_is(a, 1) || expr_kind(pool, a) >= KIND_GE;
}

/* The select as something simpler, or unknown. */
static struct dim simplify_select(struct dim_pool *pool, struct dim condition, struct dim a,
                                  struct dim b)
{
    struct dim otherwise = dim_not(pool, condition);
    struct dim equal = dim_eq(pool, a, b);
    if (truth_implies(pool, condition, equal))
        return b;
    if (truth_implies(pool, otherwise, equal))
        return a;

    struct dim rising = dim_le(pool, a, b);
    struct dim falling = dim_le(pool, b, a);
    if (truth_implies(pool, condition, rising) && truth_implies(pool, otherwise, falling))
        return dim_min(pool, a, b);
    if (truth_implies(pool, condition, falling) && truth_implies(pool, otherwise, rising))
        return dim_max(pool, a, b);
    return DIM_UNKNOWN;
}

struct dim dim_select(struct dim_pool *pool, struct dim condition, struct dim a, struct dim b)
{
    if (dim_same(a, b))
        return a;
    condition = dim_resolve(pool, truth_of(pool, condition));
    if (dim_is_const(condition))
        return condition.constant ? a : b;
    if (!dim_is_known(condition) || !dim_is_known(a) || !dim_is_known(b))
        return DIM_UNKNOWN;
    if (is_truth(pool, a) && is_truth(pool, b)) {
        struct dim otherwise = dim_and(pool, dim_not(pool, condition), b);

        return dim_or(pool, dim_and(pool, condition, a), otherwise);
    }

    pool_enter(pool);
    struct dim simple = pool_may_try(pool) ? simplify_select(pool, condition, a, b) : DIM_UNKNOWN;
    pool_leave(pool);
    /* A broadcast means something only where its operands fit, which may be on its side alone. */
    if (dim_is_known(simple) && !dim_has_kind(pool, simple, KIND_BROADCAST, KIND_BROADCAST))
        return simple;
    return expr_intern(pool, KIND_SELECT, (const struct dim[]){a, b, condition}, 3);
}

struct dim choice_condition(struct dim_pool *pool, const struct expr *choice)
{
    const struct dim *operands = choice->operands;

    switch (choice->kind) {
    case KIND_MIN:
        return dim_le(pool, operands[0], operands[1]);
    case KIND_MAX:
        return dim_le(pool, operands[1], operands[0]);
    case KIND_SELECT:
        return operands[2];
    default:
        return is_one(pool, operands[1]);
    }
}
