#include "lint/ranges.h"

struct ranges *settings_open_ranges(const struct settings *settings,
                                    const struct inference *inference, struct weights *weights,
                                    bool is_thorough)
{
    const struct contract *contract = &settings->contract;
    const struct graph *graph = inference->model->graph;
    struct arena *arena = inference->arena;
    struct stated *stated = arena_copy(arena, &settings->stated, 1, sizeof *stated);

    stated->inputs = NULL;
    stated->n_inputs = 0;
    for (uint32_t i = 0; contract->n_inputs && i < graph->n_inputs; i++) {
        const char *name = graph->inputs[i].name->text;
        const struct contract_tensor *entry =
            contract_find(contract->inputs, contract->n_inputs, name);

        if (entry && entry->has_range)
            *PUSH(arena, stated->inputs, stated->n_inputs) =
                (struct input_range){name, {entry->lo, entry->hi}};
    }
    for (size_t i = 0; i < settings->stated.n_inputs; i++)
        *PUSH(arena, stated->inputs, stated->n_inputs) = settings->stated.inputs[i];
    return ranges_open(inference, weights, stated, is_thorough);
}
