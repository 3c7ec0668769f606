/* Comparisons. Each is decided, or reduced to the plainest comparisons with 0. */
#include "dims/expr.h"

/* Slice's "to the end" is a constant near the limits of int64, which no size approaches. */
#define FAR ((int64_t)1 << 62)

typedef struct dim zero_test(struct dim_pool *pool, struct dim a);

static struct dim is_zero(struct dim_pool *pool, struct dim a)
{
    return dim_eq(pool, a, dim_const(0));
}

static struct dim is_not_negative(struct dim_pool *pool, struct dim a)
{
    return dim_le(pool, dim_const(0), a);
}

/* The test made for both operands of the newest choice in the sum; unknown if there is none. */
static struct dim by_cases(struct dim_pool *pool, const struct sum *sum, zero_test *test,
                           struct range range)
{
    int index = sum->count - 1;

    while (index >= 0 && !expr_is_choice(expr_at(pool, sum->terms[index].atom)))
        index--;
    if (index < 0 || !pool_may_try(pool))
        return DIM_UNKNOWN;

    const struct expr *choice = expr_at(pool, sum->terms[index].atom);
    struct dim first = test(pool, sum_with(pool, sum, index, choice->operands[0]));
    struct dim second = test(pool, sum_with(pool, sum, index, choice->operands[1]));
    if (choice->kind == KIND_MIN || choice->kind == KIND_MAX) {
        bool is_least = (choice->kind == KIND_MIN) == (sum->terms[index].times > 0);

        if (test == is_not_negative)
            return is_least ? dim_and(pool, first, second) : dim_or(pool, first, second);
        if (is_least ? range.lowest == 0 : range.highest == 0)
            return dim_or(pool, first, second);
    }
    return dim_select(pool, choice_condition(pool, choice), first, second);
}

/* The comparison as it stands, unless taking it by cases is no longer. */
static struct dim conclude(struct dim_pool *pool, enum expr_kind kind, const struct sum *sum)
{
    struct dim operand = sum_finish(pool, sum);

    if (dim_is_const(operand))
        return dim_const(kind == KIND_GE ? operand.constant >= 0 : operand.constant == 0);

    struct dim plain = expr_intern(pool, kind, &operand, 1);
    struct dim cases =
        by_cases(pool, sum, kind == KIND_GE ? is_not_negative : is_zero, dim_range(pool, operand));
    if (dim_is_known(cases) && dim_weight(pool, cases) <= dim_weight(pool, plain) + 4)
        return cases;
    return truth_recall(pool, plain);
}

/* Flat indices give b*n - (b-1)*n, which is n once it is multiplied out. */
static void cancel_products(struct dim_pool *pool, struct sum *sum)
{
    struct sum expanded;
    int n_products = 0;

    for (int i = 0; i < sum->count; i++)
        n_products += expr_at(pool, sum->terms[i].atom)->kind == KIND_PRODUCT;
    if (n_products < 2 || sum->is_unknown || !pool_may_try(pool))
        return;
    sum_start(pool, &expanded, dim_const(sum->constant));
    for (int i = 0; i < sum->count; i++)
        sum_add_distributed(pool, &expanded, dim_of(sum->terms[i].atom), sum->terms[i].times);
    if (!expanded.is_unknown && expanded.count < sum->count)
        *sum = expanded;
}

static struct dim difference(struct dim_pool *pool, struct dim a, struct dim b)
{
    struct sum sum;

    sum_start(pool, &sum, dim_resolve(pool, dim_add_scaled(pool, a, b, -1)));
    cancel_products(pool, &sum);
    sum_merge_quotients(pool, &sum);
    return sum_finish(pool, &sum);
}

/* 1 if its constant is far above every size, -1 if far below. */
static int remoteness(struct dim a)
{
    return (a.constant >= FAR) - (a.constant <= -FAR);
}

/* Undoes one step of a staircase: `*a >= *least` keeps its meaning. False at any other kind. */
static bool step_down(const struct dim_pool *pool, struct dim *a, int64_t *least)
{
    const struct expr *expr = expr_at(pool, a->expr);
    struct dim first = expr->operands[0];

    *least -= a->constant;
    if (expr_divisor(expr)) {
        *a = first;
        return checked_mul(*least, expr_divisor(expr), least);
    }
    if (expr->kind == KIND_SUM && expr->count == 1 && first.constant > 0) {
        *a = dim_of(first.expr);
        *least = -floor_div(-*least, first.constant);
        return true;
    }
    if ((expr->kind != KIND_MIN && expr->kind != KIND_MAX) || !dim_is_const(first))
        return false;
    *a = (first.constant >= *least) == (expr->kind == KIND_MAX) ? first : expr->operands[1];
    return true;
}

/*
 * A CNN's sizes are staircases: one input's size, scaled, divided and limited by numbers. While
 * only bounds are assumed of that size, comparing one with a number is a bound too. Else unknown.
 */
static struct dim bound_from_staircase(struct dim_pool *pool, struct dim a, struct dim b)
{
    bool is_lower = dim_is_const(a);
    struct dim size = is_lower ? b : a, number = is_lower ? a : dim_plus(b, 1);
    int64_t least = number.constant;

    if (!dim_is_const(number) || !dim_is_symbolic(size) ||
        dim_symbol_bits(pool, size) & pool->intricate)
        return DIM_UNKNOWN;
    while (dim_is_ordinary(size) && dim_is_ordinary(dim_const(least))) {
        if (dim_is_const(size))
            return dim_const((size.constant >= least) == is_lower);

        const struct expr *expr = expr_at(pool, size.expr);
        if (expr->symbol_kinds & 1 << SYMBOL_DATA)
            break;
        if (expr->kind == KIND_SYMBOL) {
            struct dim excess = dim_plus(size, -least);
            struct range range = dim_range(pool, excess);

            if (range.lowest >= 0 || range.highest < 0)
                return dim_const((range.lowest >= 0) == is_lower);
            if (!is_lower)
                excess = dim_add_scaled(pool, dim_const(-1), excess, -1);
            return expr_intern(pool, KIND_GE, &excess, 1);
        }
        if (!step_down(pool, &size, &least))
            break;
    }
    return DIM_UNKNOWN;
}

static struct dim at_most(struct dim_pool *pool, struct dim a, struct dim b)
{
    if (remoteness(a) != remoteness(b) && (dim_is_ordinary(a) || dim_is_ordinary(b)))
        return dim_const(remoteness(a) < remoteness(b));

    struct dim excess = difference(pool, b, a);
    struct range range = dim_range(pool, excess);
    if (!dim_is_known(excess))
        return DIM_UNKNOWN;
    if (range.lowest >= 0 || range.highest < 0)
        return dim_const(range.lowest >= 0);

    struct sum sum;
    sum_start(pool, &sum, excess);
    sum_divide(&sum, sum_gcd(&sum));
    /* x//c is not negative just when x is not. */
    if (pool_may_try(pool) && sum_as_quotient(pool, &sum))
        return is_not_negative(pool, sum_finish(pool, &sum));
    return conclude(pool, KIND_GE, &sum);
}

struct dim dim_le(struct dim_pool *pool, struct dim a, struct dim b)
{
    if (dim_is_known(a) && a.expr == b.expr)
        return dim_const(a.constant <= b.constant);

    struct dim bound = bound_from_staircase(pool, a, b);
    return dim_is_known(bound) ? bound : pool_apply(pool, at_most, a, b);
}

struct dim dim_lt(struct dim_pool *pool, struct dim a, struct dim b)
{
    return dim_not(pool, dim_le(pool, b, a));
}

static struct dim any_is_zero(struct dim_pool *pool, const struct dim *factors, int count)
{
    struct dim any = dim_const(0);

    for (int i = 0; i < count; i++)
        any = dim_or(pool, any, is_zero(pool, factors[i]));
    return any;
}

/* Whether times*atom + constant is 0, for the atoms that allow a plainer answer; else unknown. */
static struct dim solve_for_atom(struct dim_pool *pool, uint32_t atom, int64_t constant)
{
    const struct expr *expr = expr_at(pool, atom);
    struct dim a = {atom, constant};

    if (expr->kind >= KIND_GE && (constant == 0 || constant == -1))
        return constant ? dim_of(atom) : dim_not(pool, dim_of(atom));
    if (expr->kind == KIND_PRODUCT && constant == 0)
        return any_is_zero(pool, expr->operands, expr->count);
    if (expr_divisor(expr)) {
        struct dim is_not_positive = dim_le(pool, a, dim_const(0));

        return dim_and(pool, is_not_negative(pool, a), is_not_positive);
    }
    if (expr->kind == KIND_DIV && dim_is(dim_mod(pool, expr->operands[0], expr->operands[1]), 0))
        return dim_eq(
            pool, expr->operands[0],
            dim_mul(pool, expr->operands[1], dim_sub(pool, dim_const(0), dim_const(constant))));
    if (constant != -1 || (expr->kind != KIND_PRODUCT && expr->kind != KIND_BROADCAST))
        return DIM_UNKNOWN;

    struct dim all = dim_const(1);
    for (int i = 0; i < expr->count; i++) {
        if (dim_range(pool, expr->operands[i]).lowest < 0)
            return DIM_UNKNOWN;
        all = dim_and(pool, all, dim_eq(pool, expr->operands[i], dim_const(1)));
    }
    return all;
}

/* The factor as x//divisor, give or take constants: gives x, and a divisor of 1 if it has none. */
static uint32_t scaled_from(const struct dim_pool *pool, struct dim factor, int64_t *divisor)
{
    const struct expr *expr = expr_at(pool, factor.expr);

    *divisor = MAX(expr_divisor(expr), 1);
    return *divisor > 1 ? expr->operands[0].expr : factor.expr;
}

/* Takes out the factor that is `fine` in coarser units, and gives it in the units of `fine`. */
static struct dim take_coarser(struct dim_pool *pool, struct product *product, struct dim fine)
{
    int64_t step;
    uint32_t base = scaled_from(pool, fine, &step);

    for (int i = 0; i < product->count; i++) {
        struct dim factor = product->factors[i];
        int64_t divisor;

        if (scaled_from(pool, factor, &divisor) == base && divisor % step == 0 &&
            product->times % (divisor / step) == 0) {
            product_remove(product, factor);
            product->times /= divisor / step;
            return dim_add_scaled(pool, dim_const(0), factor, divisor / step);
        }
    }
    return DIM_UNKNOWN;
}

/*
 * h*w == 4*(h//2)*(w//2) holds just when h and w are even: rounding moves every factor the same
 * way, so none can make up for another. Unknown for products of any other form.
 */
static struct dim equal_by_factors(struct dim_pool *pool, const struct product *fine,
                                   const struct product *coarse)
{
    struct product rest = *coarse;
    struct dim all = dim_const(1);
    bool all_down = true;
    bool all_up = true;

    if (fine->count < 2 || fine->count != rest.count || fine->is_unknown || rest.is_unknown)
        return DIM_UNKNOWN;
    for (int i = 0; i < fine->count; i++) {
        struct dim factor = fine->factors[i];
        struct dim rounded = take_coarser(pool, &rest, factor);
        struct range gap = dim_range(pool, dim_add_scaled(pool, rounded, factor, -1));

        if (dim_range(pool, factor).lowest < 1 || dim_range(pool, rounded).lowest < 0)
            return DIM_UNKNOWN;
        all_down &= gap.highest <= 0;
        all_up &= gap.lowest >= 0;
        all = dim_and(pool, all, dim_eq(pool, factor, rounded));
    }
    return rest.times == fine->times && (all_down || all_up) ? all : DIM_UNKNOWN;
}

/* a*x == a*y holds when a is 0 or x == y. Unknown if the factors tell nothing. */
static struct dim equal_products(struct dim_pool *pool, struct dim a, struct dim b)
{
    struct product left;
    struct product right;
    struct product common;

    product_start(pool, &left, dim_resolve(pool, a));
    product_start(pool, &right, dim_resolve(pool, b));
    product_cancel(&left, &right, &common);
    if (common.count) {
        struct dim right_rest = product_finish(pool, &right);
        struct dim rests_agree = dim_eq(pool, product_finish(pool, &left), right_rest);

        return dim_or(pool, any_is_zero(pool, common.factors, common.count), rests_agree);
    }

    struct dim paired = equal_by_factors(pool, &left, &right);
    return dim_is_known(paired) ? paired : equal_by_factors(pool, &right, &left);
}

static struct dim equal(struct dim_pool *pool, struct dim a, struct dim b)
{
    struct dim simple = pool_may_try(pool) ? equal_products(pool, a, b) : DIM_UNKNOWN;

    if (dim_is_known(simple))
        return simple;

    struct dim gap = difference(pool, a, b);
    struct range range = dim_range(pool, gap);
    if (!dim_is_known(gap))
        return DIM_UNKNOWN;
    if (!range_has(range, 0) || range_is_point(range))
        return dim_const(range_has(range, 0));

    struct sum sum;
    sum_start(pool, &sum, gap);
    if (floor_mod(sum.constant, sum_content(&sum)) != 0)
        return dim_const(0);
    sum_divide(&sum, sum_content(&sum));
    if (sum.count == 1 && !sum.is_unknown && pool_may_try(pool))
        simple = solve_for_atom(pool, sum.terms[0].atom, sum.constant);
    return dim_is_known(simple) ? simple : conclude(pool, KIND_EQ, &sum);
}

struct dim dim_eq(struct dim_pool *pool, struct dim a, struct dim b)
{
    if (dim_is_known(a) && a.expr == b.expr)
        return dim_const(a.constant == b.constant);
    return pool_apply(pool, equal, a, b);
}

struct dim dim_ne(struct dim_pool *pool, struct dim a, struct dim b)
{
    return dim_not(pool, dim_eq(pool, a, b));
}
