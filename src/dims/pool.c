/* Interning, the memory of recent operations, and the limits on effort. */
#include "dims/expr.h"

enum {
    MEMO_BITS = 9,
    MAX_NESTING = 96,
    /* Steps for one operation; and fewer once a pool has taken too many in all. */
    FUEL = 4000,
    LOW_FUEL = 16,
    TOTAL_FUEL = 1000000,
};

struct memo {
    dim_operation *operation;
    struct dim a, b, result;
    uint32_t epoch;
};

struct dim_pool *dim_pool_new(struct arena *arena)
{
    struct dim_pool *pool = NEW(arena, struct dim_pool);

    pool->arena = pool->keys.arena = pool->symbol_names.arena = pool->formula_keys.arena = arena;
    pool->epoch = 1;
    pool->fuel_left = TOTAL_FUEL;
    return pool;
}

void dim_limit_effort(struct dim_pool *pool, int64_t steps)
{
    pool->fuel_left = MIN(pool->fuel_left, steps);
}

/* False past a limit. */
static bool measure(const struct dim_pool *pool, const struct dim *operands, struct expr *expr)
{
    int depth = 0;
    int weight = 1;

    for (int i = 0; i < expr->count; i++) {
        if (!dim_is_known(operands[i]))
            return false;
        if (dim_is_const(operands[i]))
            continue;

        const struct expr *operand = expr_at(pool, operands[i].expr);
        depth = MAX(depth, operand->depth + 1);
        weight += operand->weight;
        expr->symbol_kinds |= operand->symbol_kinds;
        expr->symbol_bits |= operand->symbol_bits;
    }
    expr->depth = (uint16_t)depth;
    expr->weight = (uint16_t)weight;
    return depth <= MAX_DEPTH && weight <= MAX_WEIGHT;
}

struct dim expr_intern(struct dim_pool *pool, enum expr_kind kind, const struct dim *operands,
                       int count)
{
    struct expr expr = {.kind = kind, .count = count, .assumed = RANGE_ALL};
    int64_t key[1 + 2 * MAX_OPERANDS];
    size_t length = 0;

    if (!measure(pool, operands, &expr))
        return DIM_UNKNOWN;
    key[length++] = kind;
    for (int i = 0; i < count; i++) {
        key[length++] = operands[i].expr;
        key[length++] = operands[i].constant;
    }

    uint32_t id = names_intern(&pool->keys, key, length * sizeof *key)->id;
    if (id == pool->n_exprs) {
        expr.operands = arena_copy(pool->arena, operands, (size_t)count, sizeof *operands);
        *PUSH(pool->arena, pool->exprs, pool->n_exprs) =
            arena_copy(pool->arena, &expr, 1, sizeof expr);
    }
    return dim_of(id + FIRST_EXPR);
}

struct dim expr_pair(struct dim_pool *pool, enum expr_kind kind, struct dim a, struct dim b)
{
    return expr_intern(pool, kind, (const struct dim[]){a, b}, 2);
}

bool expr_mentions(const struct dim_pool *pool, struct dim a, uint32_t atom)
{
    /* Operands are older than what is made of them. */
    if (a.expr <= atom)
        return a.expr == atom;

    const struct expr *expr = expr_at(pool, a.expr);
    for (int i = 0; i < expr->count; i++)
        if (expr_mentions(pool, expr->operands[i], atom))
            return true;
    return false;
}

bool dim_has_kind(const struct dim_pool *pool, struct dim a, enum expr_kind first,
                  enum expr_kind last)
{
    const struct expr *expr = dim_is_symbolic(a) ? expr_at(pool, a.expr) : NULL;

    for (int i = 0; expr && i < expr->count; i++)
        if ((expr->kind >= first && expr->kind <= last) ||
            dim_has_kind(pool, expr->operands[i], first, last))
            return true;
    return false;
}

static bool comes_before(struct dim a, struct dim b)
{
    return a.expr != b.expr ? a.expr < b.expr : a.constant < b.constant;
}

void dims_sort(struct dim *dims, int count)
{
    for (int i = 1; i < count; i++) {
        struct dim moved = dims[i];
        int at = i;

        for (; at > 0 && comes_before(moved, dims[at - 1]); at--)
            dims[at] = dims[at - 1];
        dims[at] = moved;
    }
}

void pool_enter(struct dim_pool *pool)
{
    if (pool->nesting++ == 0)
        pool->fuel = pool->fuel_left > 0 ? FUEL : LOW_FUEL;
    pool->fuel--;
    pool->fuel_left--;
}

void pool_leave(struct dim_pool *pool)
{
    pool->nesting--;
}

bool pool_may_try(const struct dim_pool *pool)
{
    return pool->nesting == 0 || (pool->fuel > 0 && pool->nesting < MAX_NESTING);
}

/* Addresses stay out of the hash: what is recalled must not differ from run to run. */
static struct memo *memo_set(struct dim_pool *pool, struct dim a, struct dim b)
{
    const uint64_t odd = 0x9e3779b97f4a7c15;
    uint64_t hash = (((uint64_t)a.expr << 32) + b.expr) * odd;

    hash = ((hash >> 29) + hash + (uint64_t)a.constant) * odd;
    hash = ((hash >> 29) + hash + (uint64_t)b.constant) * odd;
    if (!pool->memos)
        pool->memos = NEW_ARRAY(pool->arena, struct memo, 1 << MEMO_BITS);
    return &pool->memos[(hash >> (64 - MEMO_BITS)) & ~(uint64_t)3];
}

struct dim pool_apply(struct dim_pool *pool, dim_operation *operation, struct dim a, struct dim b)
{
    if (!dim_is_known(a) || !dim_is_known(b))
        return DIM_UNKNOWN;

    struct memo *set = memo_set(pool, a, b);
    for (const struct memo *memo = set; memo < set + 4; memo++)
        if (memo->operation == operation && dim_same(memo->a, a) && dim_same(memo->b, b) &&
            pool_holds(pool, memo->epoch, dim_symbol_bits(pool, a) | dim_symbol_bits(pool, b)))
            return memo->result;

    pool_enter(pool);
    struct dim result = operation(pool, a, b);
    pool_leave(pool);
    /* A result that was cut short is right, but a fresh start may do better. */
    if (pool_may_try(pool)) {
        memmove(set + 1, set, 3 * sizeof *set);
        *set = (struct memo){operation, a, b, result, pool->epoch};
    }
    return result;
}
