/* And, or, not, and what one truth value says about another. */
#include "dims/expr.h"

struct dim truth_of(struct dim_pool *pool, struct dim a)
{
    if (!dim_is_symbolic(a))
        return dim_is_const(a) ? dim_const(a.constant != 0) : a;
    return expr_kind(pool, a) >= KIND_GE ? a : dim_ne(pool, a, dim_const(0));
}

static struct dim negate(struct dim_pool *pool, struct dim a, struct dim unused)
{
    const struct expr *expr = expr_at(pool, a.expr);
    struct chain chain = {0};

    (void)unused;
    if (expr->kind == KIND_GE) {
        struct dim opposite = dim_add_scaled(pool, dim_const(-1), expr->operands[0], -1);

        return expr_intern(pool, KIND_GE, &opposite, 1);
    }
    if (expr->kind == KIND_EQ || expr->kind == KIND_NE)
        return expr_intern(pool, expr->kind == KIND_EQ ? KIND_NE : KIND_EQ, expr->operands, 1);
    chain_gather(pool, expr->kind, a, &chain);
    for (int i = 0; i < chain.count; i++)
        chain.items[i] = dim_not(pool, chain.items[i]);
    return chain_finish(pool, expr->kind == KIND_AND ? KIND_OR : KIND_AND, &chain);
}

struct dim dim_not(struct dim_pool *pool, struct dim a)
{
    a = truth_of(pool, a);
    return dim_is_const(a) ? dim_const(!a.constant) : pool_apply(pool, negate, a, a);
}

/* The values that `q` can take, given that `p` is 0, or is not negative. */
static struct range range_given(struct dim_pool *pool, struct dim q, enum expr_kind given,
                                struct dim p)
{
    struct range below = dim_range(pool, dim_add_scaled(pool, q, p, -1));
    struct range above = dim_range(pool, dim_add_scaled(pool, q, p, 1));

    if (given == KIND_EQ)
        return range_meet(below, above);
    return (struct range){below.lowest, above.highest};
}

static bool comparison_implies(struct dim_pool *pool, const struct expr *a, const struct expr *b)
{
    uint64_t shared = a->symbol_bits & b->symbol_bits;

    /* If each has a symbol of its own, the attempt costs memory and hardly ever succeeds. */
    if (a->kind == KIND_NE || (shared != a->symbol_bits && shared != b->symbol_bits))
        return false;

    struct range range = range_meet(range_given(pool, b->operands[0], a->kind, a->operands[0]),
                                    dim_range(pool, b->operands[0]));
    if (b->kind == KIND_GE)
        return range.lowest >= 0;
    if (b->kind == KIND_EQ)
        return range.lowest >= 0 && range.highest <= 0;
    return !range_has(range, 0);
}

static struct dim implication(struct dim_pool *pool, struct dim a, struct dim b)
{
    const struct expr *given = expr_at(pool, a.expr);
    const struct expr *goal = expr_at(pool, b.expr);
    const struct dim *from = given->operands;
    const struct dim *to = goal->operands;

    if (given->kind == KIND_OR)
        return dim_const(truth_implies(pool, from[0], b) && truth_implies(pool, from[1], b));
    if (goal->kind == KIND_AND)
        return dim_const(truth_implies(pool, a, to[0]) && truth_implies(pool, a, to[1]));
    if (goal->kind == KIND_OR && (truth_implies(pool, a, to[0]) || truth_implies(pool, a, to[1])))
        return dim_const(1);
    if (given->kind == KIND_AND)
        return dim_const(truth_implies(pool, from[0], b) || truth_implies(pool, from[1], b));
    return dim_const(goal->kind != KIND_OR && comparison_implies(pool, given, goal));
}

bool truth_implies(struct dim_pool *pool, struct dim a, struct dim b)
{
    if (dim_is(a, 0) || dim_is(b, 1) || dim_same(a, b))
        return true;
    return dim_symbol_bits(pool, a) & dim_symbol_bits(pool, b) && pool_may_try(pool) &&
           dim_is(pool_apply(pool, implication, a, b), 1);
}

struct dim truth_recall(struct dim_pool *pool, struct dim a)
{
    if (!pool->n_assumptions || !dim_is_symbolic(a))
        return a;

    struct dim opposite = dim_not(pool, a);
    if (expr_at(pool, a.expr)->assumed.lowest == 1)
        return dim_const(1);
    if (dim_is_symbolic(opposite) && expr_at(pool, opposite.expr)->assumed.lowest == 1)
        return dim_const(0);
    for (size_t i = 0; i < MIN(pool->n_assumptions, MAX_RECALLED); i++) {
        if (truth_implies(pool, pool->recalled[i], a))
            return dim_const(1);
        if (truth_implies(pool, pool->recalled[i], opposite))
            return dim_const(0);
    }
    return a;
}

static bool is_implied_by(struct dim_pool *pool, struct dim a, struct dim b)
{
    return truth_implies(pool, b, a);
}

/* `a` without the parts that `context` decides, where only its value under `context` matters. */
static struct dim within(struct dim_pool *pool, struct dim a, struct dim context)
{
    enum expr_kind kind = expr_kind(pool, a);

    if (truth_implies(pool, context, a))
        return dim_const(1);
    if (truth_implies(pool, context, dim_not(pool, a)))
        return dim_const(0);
    if ((kind != KIND_AND && kind != KIND_OR) || !pool_may_try(pool))
        return a;

    const struct dim *operands = expr_at(pool, a.expr)->operands;
    struct dim first = within(pool, operands[0], context);
    struct dim second = within(pool, operands[1], context);
    if (dim_same(first, operands[0]) && dim_same(second, operands[1]))
        return a;
    return kind == KIND_AND ? dim_and(pool, first, second) : dim_or(pool, first, second);
}

/* x >= 0 and x <= 0 is x == 0; x >= 0 and x != 0 is x >= 1. Unknown for any other pair. */
static struct dim conjoin(struct dim_pool *pool, struct dim a, struct dim b)
{
    enum expr_kind kind = expr_kind(pool, b);

    if (expr_kind(pool, a) != KIND_GE || (kind != KIND_GE && kind != KIND_NE))
        return DIM_UNKNOWN;

    struct dim x = expr_at(pool, a.expr)->operands[0];
    struct dim y = expr_at(pool, b.expr)->operands[0];
    if (!dim_same(x, y) && !dim_is(dim_add_scaled(pool, x, y, 1), 0))
        return DIM_UNKNOWN;
    return kind == KIND_GE ? dim_eq(pool, x, y) : dim_le(pool, dim_const(1), x);
}

/* Makes one comparison of two in the chain, if it can. */
static void fuse_pair(struct dim_pool *pool, enum expr_kind kind, struct chain *chain)
{
    for (int i = 0; i < chain->count; i++) {
        for (int j = 0; j < chain->count && pool_may_try(pool); j++) {
            struct dim a = chain->items[i];
            struct dim b = chain->items[j];

            if (i == j)
                continue;

            if (kind == KIND_OR) {
                b = dim_not(pool, b);
                a = dim_not(pool, a);
            }

            struct dim one = conjoin(pool, a, b);
            if (kind == KIND_OR)
                one = dim_not(pool, one);
            if (expr_is_comparison(expr_kind(pool, one))) {
                chain->items[i] = one;
                chain->items[j] = chain->items[--chain->count];
                return;
            }
        }
    }
}

static struct dim connect(struct dim_pool *pool, enum expr_kind kind, struct dim a, struct dim b)
{
    bool is_and = kind == KIND_AND;
    struct chain chain;

    /* The one operand matters only where the other leaves the answer open. */
    b = within(pool, b, is_and ? a : dim_not(pool, a));
    if (dim_is_symbolic(b))
        a = within(pool, a, is_and ? b : dim_not(pool, b));
    if (!dim_is_symbolic(a) || !dim_is_symbolic(b))
        return is_and ? dim_and(pool, a, b) : dim_or(pool, a, b);

    chain_merge(pool, kind, a, b, is_and ? truth_implies : is_implied_by, &chain);
    fuse_pair(pool, kind, &chain);
    return truth_recall(pool, chain_finish(pool, kind, &chain));
}

static struct dim both(struct dim_pool *pool, struct dim a, struct dim b)
{
    return connect(pool, KIND_AND, a, b);
}

static struct dim either(struct dim_pool *pool, struct dim a, struct dim b)
{
    return connect(pool, KIND_OR, a, b);
}

/* `decisive` is the constant that settles the result alone. */
static struct dim apply_connective(struct dim_pool *pool, dim_operation *operation,
                                   int64_t decisive, struct dim a, struct dim b)
{
    a = truth_of(pool, a);
    b = truth_of(pool, b);
    if (dim_is(a, decisive) || dim_is(b, !decisive))
        return a;
    if (dim_is_const(a) || dim_is_const(b))
        return b;
    return pool_apply(pool, operation, a, b);
}

struct dim dim_and(struct dim_pool *pool, struct dim a, struct dim b)
{
    return apply_connective(pool, both, 0, a, b);
}

struct dim dim_or(struct dim_pool *pool, struct dim a, struct dim b)
{
    return apply_connective(pool, either, 1, a, b);
}
