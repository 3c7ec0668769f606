#include "sizes/pinned.h"

#include "dims/expr.h"

const struct demand *sizes_pin(struct sizes *sizes, uint32_t symbol)
{
    const struct demands *because = &sizes->symbols[symbol].because;

    if (!because->count || !set_is_pinned(&sizes->symbols[symbol].set))
        return NULL;
    for (size_t i = 0; i < because->count; i++)
        if (demand_needs_small(sizes->pool, because->items[i]))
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
            return demand_needs_small(sizes->pool, constraint);
    }
    return false;
}
