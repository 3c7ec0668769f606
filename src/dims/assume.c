/* Assumptions: they narrow bounds, replace one of two equal things, and are recalled as facts. */
#include "dims/expr.h"

static void narrow(struct dim_pool *pool, struct dim a, struct range range);

/* News of a height leaves all that is known of the width as it was. */
static void note_change(struct dim_pool *pool, uint64_t symbol_bits)
{
    if (symbol_bits & (symbol_bits - 1))
        pool->related |= symbol_bits;
    if (symbol_bits & pool->related)
        symbol_bits |= pool->related;
    pool->epoch++;
    for (; symbol_bits; symbol_bits &= symbol_bits - 1)
        pool->changed_at[__builtin_ctzll(symbol_bits)] = pool->epoch;
}

/* Each term is the whole less the others. */
static void narrow_terms(struct dim_pool *pool, struct dim whole, struct range range)
{
    struct sum sum;

    sum_start(pool, &sum, whole);
    for (int i = 0; i < sum.count && pool_may_try(pool); i++) {
        struct range others = dim_range(pool, sum_with(pool, &sum, i, dim_const(0)));
        struct range term = range_add(range, range_mul(others, range_of(-1)));

        narrow(pool, dim_of(sum.terms[i].atom), range_unscale(term, sum.terms[i].times));
    }
}

static void narrow_factors(struct dim_pool *pool, const struct expr *product, struct range range)
{
    for (int i = 0; i < product->count; i++)
        if (dim_range(pool, product->operands[i]).lowest < (range.lowest >= 1 ? 0 : 1))
            return;
    for (int i = 0; i < product->count; i++)
        narrow(pool, product->operands[i], (struct range){1, range.highest});
}

static void narrow_operands(struct dim_pool *pool, struct dim a, struct range range)
{
    const struct expr *expr = expr_at(pool, a.expr);
    int64_t divisor = expr_divisor(expr);

    if (expr->kind == KIND_SUM) {
        narrow_terms(pool, a, range);
    } else if (expr->kind == KIND_PRODUCT) {
        narrow_factors(pool, expr, range);
    } else if (divisor) {
        narrow(pool, expr->operands[0],
               range_add(range_mul(range, range_of(divisor)), (struct range){0, divisor - 1}));
    } else if (expr->kind == KIND_MIN || expr->kind == KIND_MAX) {
        struct range each = expr->kind == KIND_MIN ? (struct range){range.lowest, INT64_MAX}
                                                   : (struct range){INT64_MIN, range.highest};

        narrow(pool, expr->operands[0], each);
        narrow(pool, expr->operands[1], each);
    }
}

static void narrow(struct dim_pool *pool, struct dim a, struct range range)
{
    int64_t scale;

    if (!dim_is_symbolic(a) || range.lowest > range.highest || !pool_may_try(pool))
        return;

    struct dim primitive = dim_primitive(pool, a, &scale);
    if (expr_kind(pool, primitive) == KIND_NONE)
        return;
    range = range_unscale(range_add(range, range_mul(range_of(a.constant), range_of(-1))), scale);

    struct range before = dim_range(pool, primitive);
    range = range_meet(range, before);
    if (range.lowest > range.highest ||
        (range.lowest == before.lowest && range.highest == before.highest))
        return;
    expr_at(pool, primitive.expr)->assumed = range;
    note_change(pool, dim_symbol_bits(pool, primitive));
    pool_enter(pool);
    narrow_operands(pool, primitive, range);
    pool_leave(pool);
}

/* How fit a term is to be replaced by the others: 0 for not at all. */
static int replaceability(const struct dim_pool *pool, const struct sum *sum, int index)
{
    struct term term = sum->terms[index];
    const struct expr *atom = expr_at(pool, term.atom);
    bool stands_alone = true;

    if ((term.times != 1 && term.times != -1) || dim_is_known(atom->replacement))
        return 0;
    for (int i = 0; i < sum->count; i++) {
        const struct expr *other = expr_at(pool, sum->terms[i].atom);

        if (i == index)
            continue;
        /* What the data decides never stands in for what the inputs do. */
        if (expr_mentions(pool, dim_of(sum->terms[i].atom), term.atom) ||
            other->symbol_kinds & ~atom->symbol_kinds & (1 << SYMBOL_DATA))
            return 0;
        stands_alone &= (sum->terms[i].times > 0) != (term.times > 0);
    }
    return 1 + (atom->kind == KIND_SYMBOL) + 2 * stands_alone;
}

/* After total == past + sequence, comparisons see the sum wherever `total` stands. */
static void replace_one_term(struct dim_pool *pool, struct dim zero)
{
    struct sum sum;
    int best = -1;
    int best_score = 1;

    sum_start(pool, &sum, zero);
    for (int i = 0; i < sum.count; i++) {
        int score = replaceability(pool, &sum, i);

        if (score >= best_score) {
            best = i;
            best_score = score;
        }
    }
    if (best < 0)
        return;

    struct dim atom = dim_of(sum.terms[best].atom);
    struct dim value = dim_add_scaled(pool, atom, zero, -sum.terms[best].times);
    struct range range = dim_range(pool, atom);
    expr_at(pool, atom.expr)->replacement = value;
    narrow(pool, value, range);
}

static bool is_bound_of_symbol(struct dim_pool *pool, const struct expr *condition)
{
    int64_t scale;

    return condition->kind == KIND_GE &&
           expr_kind(pool, dim_primitive(pool, condition->operands[0], &scale)) == KIND_SYMBOL;
}

static void assume(struct dim_pool *pool, struct dim condition)
{
    struct expr *expr = expr_at(pool, condition.expr);
    struct dim operand = expr->operands[0];

    if (expr->assumed.lowest == 1)
        return;
    expr->assumed = range_of(1);
    if (expr->kind == KIND_AND) {
        assume(pool, operand);
        assume(pool, expr->operands[1]);
        return;
    }
    if (!is_bound_of_symbol(pool, expr))
        pool->intricate |= expr->symbol_bits;
    pool->recalled[pool->n_assumptions++ % MAX_RECALLED] = condition;
    if (expr->kind == KIND_GE) {
        narrow(pool, operand, (struct range){0, INT64_MAX});
    } else if (expr->kind == KIND_EQ) {
        narrow(pool, operand, range_of(0));
        replace_one_term(pool, operand);
    } else if (expr->kind == KIND_NE && dim_range(pool, operand).lowest == 0) {
        narrow(pool, operand, (struct range){1, INT64_MAX});
    } else if (expr->kind == KIND_NE && dim_range(pool, operand).highest == 0) {
        narrow(pool, operand, (struct range){INT64_MIN, -1});
    }
    note_change(pool, expr->symbol_bits);
}

void dim_assume(struct dim_pool *pool, struct dim condition)
{
    condition = truth_of(pool, condition);
    if (!dim_is_symbolic(condition))
        return;
    pool_enter(pool);
    assume(pool, condition);
    pool_leave(pool);
}

void dim_forget_assumptions(struct dim_pool *pool)
{
    for (uint32_t i = 0; i < pool->n_exprs && pool->n_assumptions; i++) {
        pool->exprs[i]->assumed = RANGE_ALL;
        pool->exprs[i]->replacement = DIM_UNKNOWN;
    }
    pool->n_assumptions = 0;
    note_change(pool, UINT64_MAX);
    pool->related = pool->intricate = 0;
}

void dim_confine(struct dim_pool *pool, uint32_t symbol, struct range range)
{
    expr_at(pool, pool->symbols[symbol]->dim.expr)->assumed = range;
    note_change(pool, dim_symbol_bits(pool, pool->symbols[symbol]->dim));
}

static struct dim resolve_operand(struct dim_pool *pool, struct dim a, void *unused)
{
    (void)unused;
    return dim_resolve(pool, a);
}

struct dim dim_resolve(struct dim_pool *pool, struct dim a)
{
    if (!pool->n_assumptions || !dim_is_symbolic(a))
        return a;

    struct expr *expr = expr_at(pool, a.expr);
    if (!pool_holds(pool, expr->resolved_epoch, expr->symbol_bits)) {
        if (!pool_may_try(pool))
            return a;
        pool_enter(pool);
        /* Stamped first, so that a replacement which leads back here ends. */
        expr->resolved = dim_settle(pool, dim_of(a.expr));
        expr->resolved_epoch = pool->epoch;
        if (!dim_is_const(expr->resolved))
            expr->resolved = dim_is_known(expr->replacement)
                                 ? dim_resolve(pool, expr->replacement)
                                 : expr_rebuild(pool, expr, resolve_operand, NULL);
        pool_leave(pool);
    }

    struct dim resolved = dim_plus(expr->resolved, a.constant);
    return dim_is_known(resolved) ? resolved : a;
}
