#include "sizes/pinned.h"

#include "dims/expr.h"

int channel_symbol(const struct inference *inference, const struct node *node)
{
    const struct fact *input = inference_fact(inference, node_input(node, 0));

    return input->rank > 2 && node_has(node, OP_CONVOLUTION)
               ? dim_as_symbol(inference->pool, input->dims[1])
               : -1;
}

const struct demand *sizes_pin(struct sizes *sizes, uint32_t symbol)
{
    const struct demands *because = &sizes->symbols[symbol].because;

    if (!because->count || !set_is_pinned(&sizes->symbols[symbol].set))
        return NULL;

    size_t at = 0;
    while (at + 1 < because->count && !demand_needs_small(sizes->pool, because->items[at]))
        at++;
    /* Exporters commonly name every axis of an image, and nobody expects the channels to vary. */
    return channel_symbol(sizes->inference, because->items[at]->origin->node) == (int)symbol
               ? NULL
               : because->items[at];
}

bool sizes_is_pin(struct sizes *sizes, const struct demand *constraint)
{
    struct chain cases = {0};

    chain_gather(sizes->pool, KIND_OR, constraint->holds, &cases);
    for (int i = 0; i < cases.count; i++) {
        const struct expr *test = expr_at(sizes->pool, cases.items[i].expr);

        /* A product of 1 is only an axis that broadcasts. */
        if (test->kind == KIND_EQ && test->operands[0].constant != -1 &&
            expr_at(sizes->pool, test->operands[0].expr)->kind == KIND_PRODUCT)
            return demand_needs_small(sizes->pool, constraint);
    }
    return false;
}
