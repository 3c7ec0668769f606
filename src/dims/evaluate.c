/* The value of a dim for given symbols. */
#include "dims/expr.h"

static bool evaluate(struct dim_pool *pool, struct dim a, const int64_t *values, int64_t *result);

static bool fold(struct dim_pool *pool, const struct expr *expr, const int64_t *values,
                 int64_t *result)
{
    bool is_sum = expr->kind == KIND_SUM;

    *result = !is_sum;
    for (int i = 0; i < expr->count; i++) {
        struct dim operand = expr->operands[i];
        int64_t value;

        if (!evaluate(pool, is_sum ? dim_of(operand.expr) : operand, values, &value))
            return false;
        if (is_sum ? !checked_mul(value, operand.constant, &value) ||
                         !checked_add(*result, value, result)
                   : !checked_mul(*result, value, result))
            return false;
    }
    return true;
}

/* Either operand may settle it, even if the other divides by 0. */
static bool connective(struct dim_pool *pool, const struct expr *expr, const int64_t *values,
                       int64_t *result)
{
    int64_t decisive = expr->kind == KIND_OR;
    bool has_first = evaluate(pool, expr->operands[0], values, result);

    if (has_first && *result == decisive)
        return true;
    return evaluate(pool, expr->operands[1], values, result) && (has_first || *result == decisive);
}

static bool combine(enum expr_kind kind, int64_t a, int64_t b, int64_t *result)
{
    switch (kind) {
    case KIND_DIV:
        return checked_floor_div(a, b, result);
    case KIND_MOD:
        *result = b ? floor_mod(a, b) : 0;
        return b != 0;
    case KIND_MIN:
        *result = MIN(a, b);
        return true;
    case KIND_MAX:
        *result = MAX(a, b);
        return true;
    case KIND_BROADCAST:
        *result = a == 1 ? b : b == 1 ? a : MAX(a, b);
        return true;
    default:
        *result = kind == KIND_GE ? a >= 0 : (a == 0) == (kind == KIND_EQ);
        return true;
    }
}

static bool compute(struct dim_pool *pool, const struct expr *expr, const int64_t *values,
                    int64_t *result)
{
    int64_t a;
    int64_t b = 0;

    switch (expr->kind) {
    case KIND_SYMBOL:
        *result = values[expr->symbol];
        return true;
    case KIND_SUM:
    case KIND_PRODUCT:
        return fold(pool, expr, values, result);
    case KIND_AND:
    case KIND_OR:
        return connective(pool, expr, values, result);
    case KIND_SELECT:
        return evaluate(pool, expr->operands[2], values, &a) &&
               evaluate(pool, expr->operands[a ? 0 : 1], values, result);
    default:
        return evaluate(pool, expr->operands[0], values, &a) &&
               (expr->count == 1 || evaluate(pool, expr->operands[1], values, &b)) &&
               combine(expr->kind, a, b, result);
    }
}

static bool evaluate(struct dim_pool *pool, struct dim a, const int64_t *values, int64_t *result)
{
    *result = a.constant;
    if (!dim_is_symbolic(a))
        return dim_is_const(a);

    struct expr *expr = expr_at(pool, a.expr);
    if (expr->value_round != pool->round) {
        if (!compute(pool, expr, values, &expr->value))
            return false;
        expr->value_round = pool->round;
    }
    return checked_add(expr->value, a.constant, result);
}

bool dim_evaluate_more(struct dim_pool *pool, struct dim a, const int64_t *values, uint64_t *round,
                       int64_t *result)
{
    if (!*round || *round != pool->round)
        *round = ++pool->round;
    return evaluate(pool, a, values, result);
}

bool dim_evaluate(struct dim_pool *pool, struct dim a, const int64_t *values, int64_t *result)
{
    pool->round++;
    return evaluate(pool, a, values, result);
}
