/*
 * Bounds. Intervals alone miss h >= h//2, so where the terms of a sum share symbols, its newest
 * atom is replaced by what it is made of, and the simpler sum is bounded in turn.
 */
#include "dims/expr.h"

static struct range scaled(struct range a, int64_t times)
{
    return range_mul(a, range_of(times));
}

/* The range of a choice; or, with a negative `times`, of something that falls as it rises. */
static struct range choice_range(struct dim_pool *pool, const struct expr *choice, int64_t times,
                                 struct range a, struct range b)
{
    enum expr_kind kind = choice->kind;

    if (kind == KIND_BROADCAST && dim_range(pool, choice->operands[0]).lowest >= 1 &&
        dim_range(pool, choice->operands[1]).lowest >= 1)
        kind = KIND_MAX;
    if (kind != KIND_MIN && kind != KIND_MAX)
        return range_hull(a, b);
    return (kind == KIND_MIN) == (times > 0) ? range_min(a, b) : range_max(a, b);
}

/* c*(x//c) is x less a remainder from 0 to c-1. */
static struct range without_division(struct dim_pool *pool, const struct sum *sum, struct term term)
{
    const struct expr *quotient = expr_at(pool, term.atom);
    int64_t divisor = expr_divisor(quotient);
    int64_t common = gcd(divisor, term.times);
    struct sum linear;

    sum_copy(&linear, sum);
    sum_add(pool, &linear, dim_of(term.atom), -term.times);
    sum_scale(&linear, divisor / common);
    sum_add(pool, &linear, quotient->operands[0], term.times / common);

    struct range lost = scaled((struct range){0, divisor - 1}, -term.times / common);
    return range_unscale(range_add(dim_range(pool, sum_finish(pool, &linear)), lost),
                         divisor / common);
}

/* For an atom that lies between two other dims, either of which may be unknown. */
static struct range between(struct dim_pool *pool, const struct sum *sum, int index,
                            struct dim lowest, struct dim highest)
{
    struct range low = dim_range(pool, sum_with(pool, sum, index, lowest));
    struct range high = dim_range(pool, sum_with(pool, sum, index, highest));

    return sum->terms[index].times > 0 ? (struct range){low.lowest, high.highest}
                                       : (struct range){high.lowest, low.highest};
}

/* With one factor that is a sum multiplied out; unknown if there is none. */
static struct dim multiplied_out(struct dim_pool *pool, const struct sum *sum, struct term term)
{
    struct sum whole;

    sum_copy(&whole, sum);
    sum_add(pool, &whole, dim_of(term.atom), -term.times);
    return sum_add_distributed(pool, &whole, dim_of(term.atom), term.times)
               ? sum_finish(pool, &whole)
               : DIM_UNKNOWN;
}

/* Bounds the sum by taking one of its atoms apart. False if that atom has no parts. */
static bool eliminate(struct dim_pool *pool, const struct sum *sum, int index, struct range *range)
{
    struct term term = sum->terms[index];
    const struct expr *atom = expr_at(pool, term.atom);
    const struct dim *operands = atom->operands;

    if (expr_divisor(atom)) {
        *range = without_division(pool, sum, term);
    } else if (expr_is_choice(atom)) {
        struct range first = dim_range(pool, sum_with(pool, sum, index, operands[0]));
        struct range second = dim_range(pool, sum_with(pool, sum, index, operands[1]));

        *range = choice_range(pool, atom, term.times, first, second);
    } else if (atom->kind == KIND_SYMBOL) {
        const struct dim_symbol *symbol = pool->symbols[atom->symbol];

        if (!dim_is_symbolic(symbol->lowest) && !dim_is_symbolic(symbol->highest))
            return false;
        *range = between(pool, sum, index, symbol->lowest, symbol->highest);
    } else if (atom->kind == KIND_PRODUCT) {
        struct dim expanded = multiplied_out(pool, sum, term);

        *range = dim_range(pool, expanded);
        return dim_is_known(expanded);
    } else if (atom->kind >= KIND_GE || dim_range(pool, operands[1]).lowest < 1) {
        return false;
    } else if (atom->kind == KIND_MOD) {
        *range = between(pool, sum, index, dim_const(0), dim_plus(operands[1], -1));
    } else {
        if (dim_range(pool, operands[0]).lowest < 0)
            return false;
        *range = between(pool, sum, index, dim_const(0), operands[0]);
    }
    return true;
}

/* What its structure and the assumptions about its primitive form add to a sum's interval. */
static struct range refine_sum(struct dim_pool *pool, uint32_t id)
{
    struct range range = RANGE_ALL;
    struct sum sum;
    uint64_t seen = 0;
    uint64_t shared = 0;

    sum_start(pool, &sum, dim_of(id));
    if (sum.count == 1)
        return range;
    for (int i = 0; i < sum.count; i++) {
        shared |= seen & expr_at(pool, sum.terms[i].atom)->symbol_bits;
        seen |= expr_at(pool, sum.terms[i].atom)->symbol_bits;
    }
    for (int i = sum.count - 1; i >= 0 && pool_may_try(pool); i--)
        if (expr_at(pool, sum.terms[i].atom)->symbol_bits & shared &&
            eliminate(pool, &sum, i, &range))
            break;
    if (pool->n_assumptions) {
        int64_t scale;
        struct dim primitive = dim_primitive(pool, dim_of(id), &scale);

        if (expr_kind(pool, primitive) == KIND_SUM)
            range = range_meet(range, scaled(expr_at(pool, primitive.expr)->assumed, scale));
    }
    return range;
}

/* Symbols may be bounded by one another in a chain of any length, so this can give up. */
static struct range symbol_range(struct dim_pool *pool, const struct dim_symbol *symbol)
{
    struct range range = RANGE_ALL;

    if (dim_is_const(symbol->lowest) || pool_may_try(pool))
        range.lowest = dim_range(pool, symbol->lowest).lowest;
    if (dim_is_const(symbol->highest) || pool_may_try(pool))
        range.highest = dim_range(pool, symbol->highest).highest;
    return range;
}

static struct range comparison_range(enum expr_kind kind, struct range operand)
{
    if (kind == KIND_GE)
        return (struct range){operand.lowest >= 0, operand.highest >= 0};
    if (range_has(operand, 0) && !range_is_point(operand))
        return (struct range){0, 1};
    return range_of(range_has(operand, 0) == (kind == KIND_EQ));
}

static struct range interval(struct dim_pool *pool, const struct expr *expr)
{
    const struct dim *operands = expr->operands;
    struct range range = range_of(expr->kind == KIND_PRODUCT);

    if (expr->kind == KIND_SYMBOL)
        return symbol_range(pool, pool->symbols[expr->symbol]);
    if (expr_is_comparison(expr->kind))
        return comparison_range(expr->kind, dim_range(pool, operands[0]));
    if (expr->kind == KIND_SUM || expr->kind == KIND_PRODUCT) {
        for (int i = 0; i < expr->count; i++)
            range = expr->kind == KIND_PRODUCT
                        ? range_mul(range, dim_range(pool, operands[i]))
                        : range_add(range, scaled(dim_range(pool, dim_of(operands[i].expr)),
                                                  operands[i].constant));
        return range;
    }

    struct range first = dim_range(pool, operands[0]);
    struct range second = dim_range(pool, operands[1]);
    if (expr->kind == KIND_DIV)
        return range_floor_div(first, second);
    if (expr->kind == KIND_MOD)
        return range_mod(first, second);
    if (expr->kind == KIND_AND || expr->kind == KIND_OR)
        return expr->kind == KIND_AND ? range_min(first, second) : range_max(first, second);
    if (expr->kind == KIND_SELECT && range_is_point(dim_range(pool, operands[2])))
        return dim_range(pool, operands[2]).lowest ? first : second;
    return choice_range(pool, expr, 1, first, second);
}

struct range dim_range(struct dim_pool *pool, struct dim a)
{
    if (!dim_is_symbolic(a))
        return dim_is_const(a) ? range_of(a.constant) : RANGE_ALL;

    struct expr *expr = expr_at(pool, a.expr);
    if (!pool_holds(pool, expr->range_epoch, expr->symbol_bits)) {
        pool_enter(pool);
        expr->range = range_meet(interval(pool, expr), expr->assumed);
        /* Stamped before refining, which may come back to this very sum. */
        expr->range_epoch = pool->epoch;
        if (expr->kind == KIND_SUM)
            expr->range = range_meet(refine_sum(pool, a.expr), expr->range);
        pool_leave(pool);
    }
    return a.constant ? range_add(expr->range, range_of(a.constant)) : expr->range;
}

struct dim dim_settle(struct dim_pool *pool, struct dim a)
{
    struct range range = dim_range(pool, a);

    return range_is_point(range) ? dim_const(range.lowest) : a;
}

void dim_bounds(struct dim_pool *pool, struct dim a, int64_t *lowest, int64_t *highest)
{
    struct range range = dim_range(pool, a);

    if (dim_is_symbolic(a) && pool->n_assumptions)
        range = range_meet(range, dim_range(pool, dim_resolve(pool, a)));
    *lowest = range.lowest;
    *highest = range.highest;
}
