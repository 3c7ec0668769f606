/* Building an expression again from changed operands, in the same pool or in another. */
#include "dims/expr.h"

struct dim expr_rebuild(struct dim_pool *pool, const struct expr *expr, dim_mapping *map,
                        void *data)
{
    static dim_operation *const operations[] = {
        [KIND_PRODUCT] = dim_mul, [KIND_DIV] = dim_floor_div, [KIND_MOD] = dim_mod,
        [KIND_MIN] = dim_min,     [KIND_MAX] = dim_max,       [KIND_BROADCAST] = dim_broadcast,
        [KIND_EQ] = dim_eq,       [KIND_NE] = dim_ne,         [KIND_AND] = dim_and,
        [KIND_OR] = dim_or,
    };
    const struct dim *operands = expr->operands;
    struct dim result = dim_const(0);

    if (expr->kind == KIND_SYMBOL)
        return pool->symbols[expr->symbol]->dim;
    if (expr->kind == KIND_SUM) {
        for (int i = 0; i < expr->count; i++) {
            struct dim atom = map(pool, dim_of(operands[i].expr), data);

            result = dim_add_scaled(pool, result,
                                    dim_mul(pool, atom, dim_const(operands[i].constant)), 1);
        }
        return result;
    }
    result = map(pool, operands[0], data);
    if (expr->kind == KIND_SELECT) {
        struct dim second = map(pool, operands[1], data);

        return dim_select(pool, map(pool, operands[2], data), result, second);
    }
    if (expr->kind == KIND_GE)
        return dim_le(pool, dim_const(0), result);
    if (expr->count == 1)
        return operations[expr->kind](pool, result, dim_const(0));
    for (int i = 1; i < expr->count; i++)
        result = operations[expr->kind](pool, result, map(pool, operands[i], data));
    return result;
}

struct copier copier_start(const struct dim_pool *from, const struct dim *symbols)
{
    return (struct copier){from, symbols, NEW_ARRAY(from->arena, struct dim, from->n_exprs)};
}

struct dim dim_copy(struct dim_pool *pool, struct dim a, void *copier)
{
    const struct copier *source = copier;

    if (!dim_is_symbolic(a))
        return a;

    const struct expr *expr = expr_at(source->from, a.expr);
    struct dim *copy = &source->copies[a.expr - FIRST_EXPR];
    if (!dim_is_known(*copy))
        *copy = expr->kind == KIND_SYMBOL ? source->symbols[expr->symbol]
                                          : expr_rebuild(pool, expr, dim_copy, copier);
    return dim_plus(*copy, a.constant);
}
