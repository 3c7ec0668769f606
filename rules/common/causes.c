#include "rules/common/causes.h"

#include "rules/common/sizes.h"
#include "sizes/pinned.h"

#include <strings.h>

/* Exporters often name every axis. It is a slip if the name is not for channels, and a side is
 * fixed. */
static bool is_misplaced(const struct inference *inference, size_t symbol)
{
    int axis;
    const struct declaration *input = input_with_symbol(inference, symbol, &axis);
    const struct type *type = input ? input->type : NULL;
    const char *name = type && axis < type->rank ? type->dims[axis].param->text : "";
    bool has_fixed_side = false;

    for (int i = 2; type && axis == 1 && i < type->rank; i++)
        has_fixed_side |= declared_is_fixed(&type->dims[i]);
    return has_fixed_side && inputs_is_name(type->dims[axis].param) &&
           strncasecmp(name, "c", 1) != 0 && !strstr(name, "chan") && !strstr(name, "feat") &&
           !starts_with(name, "unk");
}

static void find_channels(struct causes *causes)
{
    const struct inference *inference = causes->flow->inference;

    for (size_t i = 0; i < inference->n_conditions; i++) {
        const struct node *node = inference->conditions[i].node;
        int symbol = channel_symbol(inference, node);

        if (symbol >= 0 && (size_t)symbol < causes->count && !causes->items[symbol].kind &&
            causes->sizes && set_is_pinned(&causes->sizes->symbols[symbol].set) &&
            is_misplaced(inference, (size_t)symbol))
            causes->items[symbol] = (struct cause){.kind = CAUSE_CHANNELS, .convolution = node};
    }
}

static void find_pins(struct causes *causes)
{
    struct sizes *sizes = causes->sizes;

    for (uint32_t i = 0; i < causes->count; i++)
        causes->items[i].pin = sizes_pin(sizes, i);
    for (size_t i = 0; i < sizes->constraints.count; i++) {
        const struct demand *tie = sizes->constraints.items[i];

        for (size_t j = sizes_is_pin(sizes, tie) ? tie->n_symbols : 0; j--;)
            if (!causes->items[tie->symbols[j]].pin)
                causes->items[tie->symbols[j]].pin = tie;
    }
}

/* A table beside a sum of sizes may state a relation on purpose, as a cache of fixed length does.
 */
static bool stands_alone(const struct thaw *thaw, const struct frozen *frozen)
{

    return size_symbol(thaw->inference->pool, frozen->size) >= 0 &&
           (frozen_is_mendable(frozen) || (frozen->is_in_branch && frozen->kind == FROZEN_TENSOR));
}

static const struct frozen *first_frozen(const struct thaw *thaw, size_t symbol, bool is_pinned)
{
    for (size_t i = 0; thaw && i < thaw->count; i++)
        if (dim_mentions(thaw->inference->pool, thaw->items[i].size, symbol) &&
            (is_pinned || stands_alone(thaw, &thaw->items[i])))
            return &thaw->items[i];
    return NULL;
}

static void find_folds(struct causes *causes, const struct samples *batch)
{
    struct cause *cause = &causes->items[batch->symbol];

    for (size_t i = 0; i < batch->n_mixings && !cause->kind && !cause->pin; i++)
        if (batch->mixings[i].fold.node && batch->mixings[i].output)
            *cause = (struct cause){.kind = CAUSE_FOLD, .mixing = &batch->mixings[i]};
}

static void *find_causes(struct lint *lint)
{
    struct causes *causes = NEW(lint->arena, struct causes);
    const struct flow *flow = causes->flow = lint_flow(lint);

    causes->count = input_symbol_count(flow->inference->pool);
    causes->items = NEW_ARRAY(lint->arena, struct cause, causes->count);
    if (flow->inference == lint->inference)
        causes->sizes = lint_sizes(lint);
    else if (flow->inference->n_conditions && !inference_first_failure(flow->inference))
        causes->sizes = sizes_solve(flow->inference);
    if (causes->sizes && causes->sizes->conflict.count)
        return causes;
    if (causes->sizes)
        find_pins(causes);
    find_channels(causes);
    for (size_t i = 0; i < flow->n_batches; i++)
        find_folds(causes, &flow->batches[i]);
    for (const struct partial_read *read = flow->reads; read && read < flow->reads + flow->n_reads;
         read++)
        if (!causes->items[read->last->symbol].kind &&
            !(flow->thaw && flow->thaw->first_at[read->last->node->id]))
            causes->items[read->last->symbol] = (struct cause){.kind = CAUSE_READ, .read = read};
    for (size_t i = 0; i < causes->count; i++) {
        struct cause *cause = &causes->items[i];

        if (!cause->kind &&
            ((cause->frozen = first_frozen(flow->thaw, i, cause->pin)) || cause->pin))
            cause->kind = CAUSE_BAKED;
    }
    return causes;
}

const struct causes *lint_causes(struct lint *lint)
{
    return lint_shared(lint, find_causes);
}

bool lint_has_cause(struct lint *lint, const char *label)
{
    const struct causes *causes = lint_causes(lint);

    for (size_t i = 0; i < causes->count; i++)
        if (causes->items[i].kind &&
            same_text(dim_symbol_at(causes->flow->inference->pool, i)->label, label))
            return true;
    return false;
}
