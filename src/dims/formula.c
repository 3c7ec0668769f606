#include "dims/formula.h"

#include "base/buffer.h"
#include "dims/expr.h"

#include <math.h>

/* Formulas may rest on each other's symbols, so their number bounds the printer's depth. */
enum { MOST_PARTS = 40, MOST_FORMULAS = 64 };

static const struct formula *keep(struct dim_pool *pool, struct formula formula)
{
    return formula.weight <= MOST_PARTS ? arena_copy(pool->arena, &formula, 1, sizeof formula)
                                        : NULL;
}

const struct formula *formula_of_size(struct dim_pool *pool, struct dim size)
{
    int64_t lowest, highest;

    dim_bounds(pool, size, &lowest, &highest);
    if (lowest < 0)
        return NULL;
    return keep(pool, (struct formula){.op = FORMULA_SIZE,
                                       .size = size,
                                       .lowest = (float)lowest,
                                       .highest = highest == INT64_MAX ? INFINITY : (float)highest,
                                       .weight = 1});
}

const struct formula *formula_of_constant(struct dim_pool *pool, double value)
{
    /* Anything else is no scale of a size, and would leave the range that can be spelled out. */
    if (!(fabs(value) >= 0x1p-16 && fabs(value) <= 0x1p16) || (float)value != value)
        return NULL;
    return keep(pool, (struct formula){.op = FORMULA_CONSTANT,
                                       .lowest = (float)value,
                                       .highest = (float)value,
                                       .weight = 1});
}

const struct formula *formula_unary(struct dim_pool *pool, enum formula_op op,
                                    const struct formula *a)
{
    if (!a || a->lowest < 0)
        return NULL;

    struct formula result = {.op = op, .a = a, .highest = INFINITY, .weight = a->weight + 1};
    if (op == FORMULA_SQRT)
        result.lowest = sqrtf(a->lowest);
    else /* Rounding never passes a whole number that the result can hold. */
        result.lowest = fminf(op == FORMULA_CEIL ? ceilf(a->lowest) : floorf(a->lowest), 2048);
    return keep(pool, result);
}

/* Rounding keeps order, so the same float operation on the bounds bounds the result. */
static float combine(enum formula_op op, float a, float b)
{
    switch (op) {
    case FORMULA_ADD:
        return a + b;
    case FORMULA_MUL:
        return a == 0 || b == 0 ? 0 : a * b;
    case FORMULA_DIV:
        return a / b;
    case FORMULA_MIN:
        return fminf(a, b);
    default:
        return fmaxf(a, b);
    }
}

const struct formula *formula_binary(struct dim_pool *pool, enum formula_op op,
                                     const struct formula *a, const struct formula *b)
{
    bool divides = op == FORMULA_DIV;

    if (!a || !b || ((divides || op == FORMULA_MUL) && (a->lowest < 0 || b->lowest < 0)) ||
        (divides && b->lowest == 0))
        return NULL;

    float lowest = combine(op, a->lowest, divides ? b->highest : b->lowest);
    if (!isfinite(lowest))
        return NULL;
    return keep(pool, (struct formula){
                          .op = op,
                          .a = a,
                          .b = b,
                          .lowest = lowest,
                          .highest = combine(op, a->highest, divides ? b->lowest : b->highest),
                          .weight = a->weight + b->weight + 1,
                      });
}

static void write_key(struct buffer *key, const struct formula *a)
{
    if (!a)
        return;
    buffer_printf(key, "%d:%" PRIu32 ":%" PRId64 ":%a ", (int)a->op, a->size.expr, a->size.constant,
                  a->op == FORMULA_CONSTANT ? a->lowest : 0.0);
    write_key(key, a->a);
    write_key(key, a->b);
}

struct dim formula_to_dim(struct dim_pool *pool, const struct formula *a, enum formula_op rounding)
{
    const struct formula *whole = formula_unary(pool, rounding, a);
    struct buffer key = {.arena = pool->arena};

    if (!whole)
        return DIM_UNKNOWN;
    write_key(&key, whole);

    size_t count = pool->formula_keys.count;
    if (count == MOST_FORMULAS && !names_find(&pool->formula_keys, buffer_text(&key)))
        return DIM_UNKNOWN;

    uint32_t id = names_intern(&pool->formula_keys, key.data, key.length)->id;
    if (id == count) {
        struct dim symbol =
            dim_new_symbol(pool, arena_printf(pool->arena, "r%zu", count), SYMBOL_DATA,
                           dim_const((int64_t)whole->lowest), DIM_UNKNOWN);

        pool->symbols[pool->n_symbols - 1]->formula = whole;
        *PUSH(pool->arena, pool->formula_symbols, count) = symbol;
    }
    return pool->formula_symbols[id];
}
