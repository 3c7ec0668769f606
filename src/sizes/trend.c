/*
 * With a stride that every divisor divides, an expression is a straight line until one of its
 * comparisons or choices turns. So one evaluation on lines answers for a whole run of sizes.
 */
#include "sizes/trend.h"

/* value + slope*k after k strides. */
struct line {
    int64_t value, slope;
    bool is_void; /* It overflowed, or divided by 0. */
};

static const struct line no_line = {.is_void = true};

static struct line follow(struct trend *trend, struct dim a);

static struct line add_scaled(struct line a, struct line b, int64_t times)
{
    a.is_void |=
        b.is_void || !checked_mul(b.value, times, &b.value) ||
        !checked_mul(b.slope, times, &b.slope) || !checked_add(a.value, b.value, &a.value) ||
        !checked_add(a.slope, b.slope, &a.slope) || a.value == INT64_MIN || a.slope == INT64_MIN;
    return a.is_void ? no_line : a;
}

/* Ends the horizon before the sign changes. */
static int sign_of(struct trend *trend, struct line a)
{
    if (a.is_void)
        trend->is_curved = true;
    else if (a.slope && !a.value)
        trend->horizon = 0;
    else if (a.slope && (a.value > 0) != (a.slope > 0))
        trend->horizon = MIN(trend->horizon, (imaxabs(a.value) - 1) / imaxabs(a.slope));
    return (a.value > 0) - (a.value < 0);
}

static struct line multiply(struct trend *trend, struct line a, struct line b)
{
    if (a.is_void || b.is_void)
        return no_line;
    trend->is_curved |= a.slope && b.slope;
    return a.slope ? add_scaled((struct line){0}, a, b.value)
                   : add_scaled((struct line){0}, b, a.value);
}

static struct line divide(struct trend *trend, struct line a, struct line b)
{
    if (a.is_void || b.is_void || b.value == 0)
        return no_line;
    if (b.slope)
        trend->is_curved = true;
    else if (a.slope % b.value != 0 && trend->multiple == 1)
        trend->multiple = imaxabs(b.value) / gcd(a.slope, b.value);
    return (struct line){floor_div(a.value, b.value), a.slope / b.value, false};
}

static struct line choose(struct trend *trend, enum expr_kind kind, struct line a, struct line b)
{
    const struct line one = {.value = 1};

    if (kind == KIND_BROADCAST && sign_of(trend, add_scaled(a, one, -1)) == 0)
        return a.is_void ? a : b;
    if (kind == KIND_BROADCAST && sign_of(trend, add_scaled(b, one, -1)) == 0)
        return b.is_void ? b : a;

    struct line gap = add_scaled(a, b, -1);
    if (gap.is_void)
        return no_line;
    return (sign_of(trend, gap) < 0) == (kind == KIND_MIN) ? a : b;
}

static struct line compare(struct trend *trend, enum expr_kind kind, struct line a)
{
    int sign = sign_of(trend, a);

    return (struct line){kind == KIND_GE ? sign >= 0 : (sign == 0) == (kind == KIND_EQ), 0,
                         a.is_void};
}

static struct line connect(struct trend *trend, const struct expr *expr)
{
    int64_t decisive = expr->kind == KIND_OR;
    struct line first = follow(trend, expr->operands[0]);

    if (!first.is_void && first.value == decisive)
        return first;

    struct line second = follow(trend, expr->operands[1]);
    return first.is_void && second.value != decisive ? first : second;
}

static struct line follow_pair(struct trend *trend, const struct expr *expr)
{
    struct line a = follow(trend, expr->operands[0]);
    struct line b = follow(trend, expr->operands[1]);

    if (expr->kind == KIND_DIV)
        return divide(trend, a, b);
    if (expr->kind == KIND_MOD)
        return add_scaled(a, multiply(trend, divide(trend, a, b), b), -1);
    return choose(trend, expr->kind, a, b);
}

static struct line follow_expr(struct trend *trend, const struct expr *expr)
{
    const struct dim *operands = expr->operands;
    struct line line = {.value = expr->kind == KIND_PRODUCT};

    switch (expr->kind) {
    case KIND_SYMBOL:
        line.value = trend->values[expr->symbol];
        if (expr->symbol == trend->moving[0] || expr->symbol == trend->moving[1])
            line.slope = trend->stride;
        return line;
    case KIND_SUM:
        for (int i = 0; i < expr->count; i++)
            line = add_scaled(line, follow(trend, dim_of(operands[i].expr)), operands[i].constant);
        return line;
    case KIND_PRODUCT:
        for (int i = 0; i < expr->count; i++)
            line = multiply(trend, line, follow(trend, operands[i]));
        return line;
    case KIND_SELECT:
        line = follow(trend, operands[2]);
        return line.is_void ? line : follow(trend, operands[!line.value]);
    case KIND_AND:
    case KIND_OR:
        return connect(trend, expr);
    default:
        return expr->count == 1 ? compare(trend, expr->kind, follow(trend, operands[0]))
                                : follow_pair(trend, expr);
    }
}

static struct line follow(struct trend *trend, struct dim a)
{
    struct line line = {0};

    trend->steps++;
    if (dim_is_symbolic(a))
        line = follow_expr(trend, expr_at(trend->pool, a.expr));
    return add_scaled(line, (struct line){.value = a.constant}, 1);
}

bool trend_follow(struct trend *trend, struct dim condition)
{
    struct line line = follow(trend, condition);

    trend->is_curved |= line.is_void;
    return line.is_void || line.value != 0;
}
