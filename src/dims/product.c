/* Products, which are kept as a coefficient and a list of factors. */
#include "dims/expr.h"

static void add_factor(struct product *product, struct dim factor)
{
    if (product->count == MAX_OPERANDS || !dim_is_known(factor))
        product->is_unknown = true;
    else
        product->factors[product->count++] = factor;
}

static void scale(struct product *product, int64_t times)
{
    if (!checked_mul(product->times, times, &product->times) || product->times == INT64_MIN) {
        product->times = 1;
        product->is_unknown = true;
    }
}

void product_multiply(struct dim_pool *pool, struct product *product, struct dim a)
{
    if (dim_is_const(a)) {
        scale(product, a.constant);
        return;
    }
    if (expr_kind(pool, dim_of(a.expr)) == KIND_SUM) {
        struct sum sum;

        sum_start(pool, &sum, a);

        int64_t content = sum_content(&sum);
        int64_t common = content < 0 ? -gcd(content, sum.constant) : gcd(content, sum.constant);
        sum_divide(&sum, common);
        scale(product, common);
        a = common == 1 ? a : sum_finish(pool, &sum);
    }
    if (expr_kind(pool, a) != KIND_PRODUCT) {
        add_factor(product, a);
        return;
    }

    const struct expr *expr = expr_at(pool, a.expr);
    for (int i = 0; i < expr->count; i++)
        add_factor(product, expr->operands[i]);
}

void product_start(struct dim_pool *pool, struct product *product, struct dim a)
{
    product->is_unknown = false;
    product->count = 0;
    product->times = 1;
    product_multiply(pool, product, a);
}

struct dim product_finish(struct dim_pool *pool, struct product *product)
{
    if (product->is_unknown)
        return DIM_UNKNOWN;
    if (product->count == 0 || product->times == 0)
        return dim_const(product->times);
    dims_sort(product->factors, product->count);

    struct dim all = product->count == 1
                         ? product->factors[0]
                         : expr_intern(pool, KIND_PRODUCT, product->factors, product->count);
    return product->times == 1 ? all : dim_add_scaled(pool, dim_const(0), all, product->times);
}

bool product_remove(struct product *product, struct dim factor)
{
    for (int i = 0; i < product->count; i++) {
        if (dim_same(product->factors[i], factor)) {
            product->factors[i] = product->factors[--product->count];
            return true;
        }
    }
    return false;
}

void product_cancel(struct product *a, struct product *b, struct product *common)
{
    common->is_unknown = false;
    common->count = 0;
    common->times = 1;
    for (int i = a->count - 1; i >= 0; i--) {
        if (product_remove(b, a->factors[i])) {
            add_factor(common, a->factors[i]);
            a->factors[i] = a->factors[--a->count];
        }
    }
}

struct dim dim_exact_quotient(struct dim_pool *pool, struct dim a, struct dim b)
{
    struct product top;
    struct product bottom;

    product_start(pool, &top, a);
    product_start(pool, &bottom, b);
    if (bottom.is_unknown || bottom.times == 0 || top.times % bottom.times != 0)
        return DIM_UNKNOWN;
    for (int i = 0; i < bottom.count; i++)
        if (!product_remove(&top, bottom.factors[i]))
            return DIM_UNKNOWN;
    top.times /= bottom.times;
    return product_finish(pool, &top);
}

bool sum_add_distributed(struct dim_pool *pool, struct sum *sum, struct dim atom, int64_t times)
{
    const struct expr *expr = expr_at(pool, atom.expr);

    for (int i = 0; expr->kind == KIND_PRODUCT && i < expr->count; i++) {
        struct sum factor;

        sum_start(pool, &factor, expr->operands[i]);
        if (factor.count == 1 && !factor.constant)
            continue;

        struct dim rest = dim_exact_quotient(pool, atom, expr->operands[i]);
        sum_add(pool, sum, dim_mul(pool, rest, dim_const(factor.constant)), times);
        for (int j = 0; j < factor.count; j++) {
            struct dim part = dim_mul(pool, rest, dim_of(factor.terms[j].atom));

            sum_add(pool, sum, dim_mul(pool, part, dim_const(factor.terms[j].times)), times);
        }
        return true;
    }
    sum_add(pool, sum, atom, times);
    return false;
}

/* (x//y)*y is x once y is known to divide x. Unknown if no factor is like that. */
static struct dim undo_division(struct dim_pool *pool, const struct product *product,
                                struct dim whole)
{
    for (int i = 0; i < product->count && pool_may_try(pool); i++) {
        struct dim factor = product->factors[i];

        if (expr_kind(pool, factor) != KIND_DIV)
            continue;

        const struct dim *operands = expr_at(pool, factor.expr)->operands;
        struct dim rest =
            dim_exact_quotient(pool, dim_exact_quotient(pool, whole, factor), operands[1]);
        if (dim_is_known(rest) && dim_is(dim_mod(pool, operands[0], operands[1]), 0))
            return dim_mul(pool, rest, operands[0]);
    }
    return DIM_UNKNOWN;
}

static struct dim multiply(struct dim_pool *pool, struct dim a, struct dim b)
{
    struct product product;

    product_start(pool, &product, a);
    product_multiply(pool, &product, b);

    struct dim whole = product_finish(pool, &product);
    struct dim undone = pool->n_assumptions ? undo_division(pool, &product, whole) : DIM_UNKNOWN;
    return dim_is_known(undone) ? undone : whole;
}

struct dim dim_mul(struct dim_pool *pool, struct dim a, struct dim b)
{
    if (dim_is_const(a) && dim_is_const(b))
        return checked_mul(a.constant, b.constant, &a.constant) ? a : DIM_UNKNOWN;
    if (dim_is(a, 1) || dim_is(b, 0))
        return b;
    if (dim_is(b, 1) || dim_is(a, 0))
        return a;
    return pool_apply(pool, multiply, a, b);
}

struct dim dim_product(struct dim_pool *pool, const struct dim *dims, int count)
{
    struct dim constant = dim_const(1);
    struct dim symbolic = dim_const(1);

    /* Apart, so that shapes which differ only in their constants share the work. */
    for (int i = 0; i < count; i++) {
        struct dim *part = dim_is_const(dims[i]) ? &constant : &symbolic;

        *part = dim_mul(pool, *part, dims[i]);
    }
    return dim_mul(pool, symbolic, constant);
}
