/* Sums of atoms, while they are worked on. */
#include "dims/expr.h"

static void add_term(struct sum *sum, uint32_t atom, int64_t coefficient, int64_t times)
{
    int at = sum->count;

    while (at > 0 && sum->terms[at - 1].atom >= atom)
        at--;

    struct term *term = &sum->terms[at];
    bool is_there = at < sum->count && term->atom == atom;
    if (!checked_mul(coefficient, times, &times) ||
        !checked_add(times, is_there ? term->times : 0, &times) || times == INT64_MIN ||
        (!is_there && sum->count == MAX_OPERANDS)) {
        sum->is_unknown = true;
    } else if (times == 0) {
        memmove(term, term + 1, (size_t)(--sum->count - at) * sizeof *term);
    } else {
        if (!is_there)
            memmove(term + 1, term, (size_t)(sum->count++ - at) * sizeof *term);
        *term = (struct term){atom, times};
    }
}

void sum_add(const struct dim_pool *pool, struct sum *sum, struct dim a, int64_t times)
{
    int64_t amount;

    if (!dim_is_known(a) || !checked_mul(a.constant, times, &amount) ||
        !checked_add(sum->constant, amount, &sum->constant))
        sum->is_unknown = true;
    if (!dim_is_symbolic(a) || times == 0)
        return;

    const struct expr *expr = expr_at(pool, a.expr);
    if (expr->kind != KIND_SUM) {
        add_term(sum, a.expr, 1, times);
        return;
    }
    for (int i = 0; i < expr->count; i++)
        add_term(sum, expr->operands[i].expr, expr->operands[i].constant, times);
}

void sum_start(const struct dim_pool *pool, struct sum *sum, struct dim a)
{
    sum->is_unknown = false;
    sum->count = 0;
    sum->constant = 0;
    sum_add(pool, sum, a, 1);
}

void sum_copy(struct sum *to, const struct sum *from)
{
    to->is_unknown = from->is_unknown;
    to->count = from->count;
    to->constant = from->constant;
    for (int i = 0; i < from->count; i++)
        to->terms[i] = from->terms[i];
}

static bool has_factor(const struct dim_pool *pool, uint32_t atom, struct dim factor)
{
    const struct expr *expr = expr_at(pool, atom);

    if (expr->kind != KIND_PRODUCT)
        return dim_same(dim_of(atom), factor);
    for (int i = 0; i < expr->count; i++)
        if (dim_same(expr->operands[i], factor))
            return true;
    return false;
}

/* A factor of every term, or unknown. */
static struct dim common_factor(const struct dim_pool *pool, const struct sum *sum)
{
    /* The newest atom cannot be a factor of an older one, so it has to be a product. */
    const struct expr *last = expr_at(pool, sum->terms[sum->count - 1].atom);

    for (int i = 0; last->kind == KIND_PRODUCT && i < last->count; i++) {
        int sharing = 0;

        while (sharing < sum->count &&
               has_factor(pool, sum->terms[sharing].atom, last->operands[i]))
            sharing++;
        if (sharing == sum->count)
            return last->operands[i];
    }
    return DIM_UNKNOWN;
}

/* a*b + a*c is a*(b+c). */
static struct dim factor_out(struct dim_pool *pool, const struct sum *sum, struct dim factor)
{
    struct sum rest;
    struct product product;

    sum_start(pool, &rest, dim_const(0));
    for (int i = 0; i < sum->count; i++)
        sum_add(pool, &rest, dim_exact_quotient(pool, dim_of(sum->terms[i].atom), factor),
                sum->terms[i].times);
    product_start(pool, &product, sum_finish(pool, &rest));
    product_multiply(pool, &product, factor);
    return dim_plus(product_finish(pool, &product), sum->constant);
}

struct dim sum_list(struct dim_pool *pool, const struct sum *sum)
{
    struct dim operands[MAX_OPERANDS];

    if (sum->is_unknown)
        return DIM_UNKNOWN;
    if (sum->count == 0)
        return dim_const(sum->constant);
    if (sum->count == 1 && sum->terms[0].times == 1)
        return (struct dim){sum->terms[0].atom, sum->constant};
    for (int i = 0; i < sum->count; i++)
        operands[i] = (struct dim){sum->terms[i].atom, sum->terms[i].times};
    return dim_plus(expr_intern(pool, KIND_SUM, operands, sum->count), sum->constant);
}

struct dim sum_finish(struct dim_pool *pool, const struct sum *sum)
{
    struct dim factor = sum->count > 1 && !sum->is_unknown ? common_factor(pool, sum) : DIM_UNKNOWN;

    return dim_is_known(factor) ? factor_out(pool, sum, factor) : sum_list(pool, sum);
}

int64_t sum_times(const struct sum *sum, uint32_t atom)
{
    for (int i = 0; i < sum->count; i++)
        if (sum->terms[i].atom == atom)
            return sum->terms[i].times;
    return 0;
}

int64_t sum_gcd(const struct sum *sum)
{
    int64_t common = 0;

    for (int i = 0; i < sum->count; i++)
        common = gcd(common, sum->terms[i].times);
    return common;
}

void sum_divide(struct sum *sum, int64_t divisor)
{
    for (int i = 0; i < sum->count; i++)
        sum->terms[i].times /= divisor;
    if (!checked_floor_div(sum->constant, divisor, &sum->constant))
        sum->is_unknown = true;
}

void sum_scale(struct sum *sum, int64_t times)
{
    for (struct term *term = sum->terms; term < sum->terms + sum->count; term++) {
        if (!checked_mul(term->times, times, &term->times) || term->times == INT64_MIN) {
            term->times = 1;
            sum->is_unknown = true;
        }
    }
    if (!checked_mul(sum->constant, times, &sum->constant))
        sum->is_unknown = true;
}

struct dim sum_with(struct dim_pool *pool, const struct sum *sum, int index, struct dim value)
{
    struct sum changed;

    sum_copy(&changed, sum);
    sum_add(pool, &changed, dim_of(sum->terms[index].atom), -sum->terms[index].times);
    sum_add(pool, &changed, value, sum->terms[index].times);
    return sum_finish(pool, &changed);
}

int64_t sum_as_quotient(const struct dim_pool *pool, struct sum *sum)
{
    struct term found = {0};

    for (int i = 0; i < sum->count; i++) {
        if (!expr_divisor(expr_at(pool, sum->terms[i].atom)))
            continue;
        if (found.times)
            return 0;
        found = sum->terms[i];
    }
    if (found.times != 1 && found.times != -1)
        return 0;

    const struct expr *quotient = expr_at(pool, found.atom);
    int64_t divisor = expr_divisor(quotient);
    struct sum top;

    sum_copy(&top, sum);
    sum_add(pool, &top, dim_of(found.atom), -found.times);
    sum_scale(&top, divisor);
    sum_add(pool, &top, quotient->operands[0], found.times);
    /* -(x//c) is (c-1-x)//c. */
    sum_add(pool, &top, dim_const(divisor - 1), found.times < 0);
    if (top.is_unknown)
        return 0;
    *sum = top;
    return divisor;
}

struct dim dim_add_scaled(struct dim_pool *pool, struct dim a, struct dim b, int64_t times)
{
    struct sum sum;

    sum_start(pool, &sum, a);
    sum_add(pool, &sum, b, times);
    return sum_finish(pool, &sum);
}

struct dim dim_primitive(struct dim_pool *pool, struct dim a, int64_t *scale)
{
    struct sum sum;

    sum_start(pool, &sum, dim_of(a.expr));
    *scale = sum_content(&sum);
    sum_divide(&sum, *scale);
    return sum_finish(pool, &sum);
}

int64_t sum_content(const struct sum *sum)
{
    if (sum->count == 0)
        return 1;
    return sum->terms[0].times < 0 ? -sum_gcd(sum) : sum_gcd(sum);
}
