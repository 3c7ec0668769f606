#include "sizes/demand.h"

#include "dims/expr.h"

#include <stdlib.h>

void demands_add(struct arena *arena, struct demands *list, const struct demand *demand)
{
    *PUSH(arena, list->items, list->count) = demand;
}

static bool find_symbols(const struct dim_pool *pool, struct dim a, struct demand *demand)
{
    if (!dim_is_symbolic(a))
        return true;

    const struct expr *expr = expr_at(pool, a.expr);
    if (expr->kind != KIND_SYMBOL) {
        for (int i = 0; i < expr->count; i++)
            if (!find_symbols(pool, expr->operands[i], demand))
                return false;
        return true;
    }
    for (size_t i = 0; i < demand->n_symbols; i++)
        if (demand->symbols[i] == expr->symbol)
            return true;

    uint32_t *slot = PUSH(pool->arena, demand->symbols, demand->n_symbols);
    for (; slot > demand->symbols && slot[-1] > expr->symbol; slot--)
        *slot = slot[-1];
    *slot = expr->symbol;
    return demand->n_symbols <= DEMAND_SYMBOLS;
}

bool demands_split(struct dim_pool *pool, struct demands *list, struct dim holds,
                   const struct condition *origin)
{
    struct chain parts = {0};

    if (!dim_is_known(holds) || dim_is(holds, 1))
        return dim_is_known(holds);
    chain_gather(pool, KIND_AND, holds, &parts);
    for (int i = parts.count - 1; i >= 0; i--) {
        struct demand *demand = NEW(pool->arena, struct demand);

        *demand = (struct demand){.holds = parts.items[i], .origin = origin};
        if (!find_symbols(pool, demand->holds, demand))
            return false;
        demands_add(pool->arena, list, demand);
    }
    return true;
}

static int compare_demands(const void *left, const void *right)
{
    const struct demand *a = *(const struct demand *const *)left;
    const struct demand *b = *(const struct demand *const *)right;

    if (a->origin != b->origin)
        return a->origin < b->origin ? -1 : 1;
    return (a->holds.expr > b->holds.expr) - (a->holds.expr < b->holds.expr);
}

void demands_sort(struct demands *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_demands);
}

bool demand_is_met(struct dim_pool *pool, const struct demand *demand, const int64_t *values)
{
    int64_t holds;

    return !dim_evaluate(pool, demand->holds, values, &holds) || holds;
}

struct range demand_range(struct dim_pool *pool, const struct demand *demand,
                          const struct range *ranges)
{
    for (size_t i = 0; i < demand->n_symbols; i++)
        dim_confine(pool, demand->symbols[i], ranges[i]);

    struct range truth = dim_range(pool, demand->holds);
    for (size_t i = 0; i < demand->n_symbols; i++)
        dim_confine(pool, demand->symbols[i], RANGE_ALL);
    return truth;
}

bool demand_needs_small(struct dim_pool *pool, const struct demand *demand)
{
    struct range ranges[DEMAND_SYMBOLS];

    for (size_t i = 0; i < demand->n_symbols; i++)
        ranges[i] = (struct range){LARGE_SIZE, INT64_MAX};
    return demand_range(pool, demand, ranges).highest == 0;
}

bool demand_is_linear(const struct dim_pool *pool, const struct demand *demand)
{
    return !dim_has_kind(pool, demand->holds, KIND_PRODUCT, KIND_SELECT);
}

const struct demand *demand_usual(struct dim_pool *pool, const struct demand *demand)
{
    struct demand part = *demand;
    struct chain cases = {0};
    int count = 0;

    if (demand->origin->means_each_case)
        return demand;
    chain_gather(pool, KIND_OR, demand->holds, &cases);
    for (int i = 0; i < cases.count; i++) {
        part.holds = cases.items[i];
        if (!demand_needs_small(pool, &part))
            cases.items[count++] = cases.items[i];
    }
    if (count == 0 || count == cases.count)
        return demand;
    cases.count = count;
    part.holds = chain_finish(pool, KIND_OR, &cases);
    return dim_is_known(part.holds) ? arena_copy(pool->arena, &part, 1, sizeof part) : demand;
}
