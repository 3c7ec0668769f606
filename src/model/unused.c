#include "model/unused.h"

bool model_has_broken_links(const struct model *model)
{
    for (uint32_t i = 0; i < model->n_graphs; i++) {
        const struct graph *graph = model->graphs[i];

        for (uint32_t k = 0; k < graph->n_values; k++) {
            const struct value *value = graph->values[k];

            if (value->is_undefined ||
                (value->producer && (value->extra->redefines || value->producer->in_cycle)))
                return true;
        }
    }
    return false;
}
