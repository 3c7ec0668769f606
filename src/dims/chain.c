/* Chains of min, max, broadcast, and, or: flattened, pruned and sorted. */
#include "dims/expr.h"

void chain_gather(const struct dim_pool *pool, enum expr_kind kind, struct dim a,
                  struct chain *chain)
{
    /* A constant added to a min or a max can be added to its operands instead. */
    bool can_shift = kind == KIND_MIN || kind == KIND_MAX;

    while (expr_kind(pool, can_shift ? dim_of(a.expr) : a) == kind) {
        const struct dim *operands = expr_at(pool, a.expr)->operands;

        chain->items[chain->count++] = dim_plus(operands[1], a.constant);
        a = dim_plus(operands[0], a.constant);
    }
    chain->items[chain->count++] = a;
}

static void insert(struct dim_pool *pool, struct chain *chain, struct dim item,
                   chain_absorbs *absorbs)
{
    int kept = 0;

    for (int i = 0; i < chain->count; i++)
        if (dim_same(chain->items[i], item) ||
            (pool_may_try(pool) && absorbs(pool, chain->items[i], item)))
            return;
    for (int i = 0; i < chain->count; i++)
        if (!pool_may_try(pool) || !absorbs(pool, item, chain->items[i]))
            chain->items[kept++] = chain->items[i];
    chain->items[kept] = item;
    chain->count = kept + 1;
}

void chain_merge(struct dim_pool *pool, enum expr_kind kind, struct dim a, struct dim b,
                 chain_absorbs *absorbs, struct chain *chain)
{
    struct chain added;

    chain->count = added.count = 0;
    chain_gather(pool, kind, a, chain);
    chain_gather(pool, kind, b, &added);
    for (int i = 0; i < added.count; i++)
        insert(pool, chain, added.items[i], absorbs);
}

struct dim chain_finish(struct dim_pool *pool, enum expr_kind kind, struct chain *chain)
{
    dims_sort(chain->items, chain->count);

    struct dim result = chain->items[0];
    for (int i = 1; i < chain->count; i++)
        result = expr_pair(pool, kind, result, chain->items[i]);
    return result;
}
