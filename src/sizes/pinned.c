#include "sizes/pinned.h"

#include "dims/expr.h"

enum { LARGE = 1 << 30 };

static bool fails_when_large(struct sizes *sizes, const struct demand *demand)
{
    struct range ranges[DEMAND_SYMBOLS];

    for (size_t i = 0; i < demand->n_symbols; i++)
        ranges[i] = (struct range){LARGE, INT64_MAX};
    return demand_range(sizes->pool, demand, ranges).highest == 0;
}

const struct demand *sizes_pin(struct sizes *sizes, uint32_t symbol)
{
    const struct demands *because = &sizes->symbols[symbol].because;

    if (!because->count || !set_is_pinned(&sizes->symbols[symbol].set))
        return NULL;
    for (size_t i = 0; i < because->count; i++)
        if (fails_when_large(sizes, because->items[i]))
            return because->items[i];
    return because->items[because->count - 1];
}

bool sizes_is_pin(struct sizes *sizes, const struct demand *constraint)
{
    struct chain cases = {0};

    chain_gather(sizes->pool, KIND_OR, constraint->holds, &cases);
    for (int i = 0; i < cases.count; i++) {
        const struct expr *test = expr_at(sizes->pool, cases.items[i].expr);

        if (test->kind == KIND_EQ &&
            expr_at(sizes->pool, test->operands[0].expr)->kind == KIND_PRODUCT)
            return fails_when_large(sizes, constraint);
    }
    return false;
}
