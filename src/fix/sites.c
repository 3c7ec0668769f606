/* From a finding's span back to what lies there. */
#include "fix/repairs.h"

#include <stdlib.h>

struct sites {
    struct site *items;
    size_t count;
};

static int compare_sites(const void *first, const void *second)
{
    uint32_t a = ((const struct site *)first)->offset, b = ((const struct site *)second)->offset;

    return (a > b) - (a < b);
}

static void add_declarations(struct arena *arena, struct sites *sites, const struct graph *graph,
                             enum site_role role, const struct declaration *list, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        *PUSH(arena, sites->items, sites->count) =
            (struct site){list[i].span.offset, role, graph, &list[i], NULL};
}

static void *gather_sites(struct lint *lint)
{
    struct arena *arena = lint->arena;
    struct sites *sites = NEW(arena, struct sites);

    for (uint32_t i = 0; i < lint->model->n_graphs; i++) {
        const struct graph *graph = lint->model->graphs[i];

        *PUSH(arena, sites->items, sites->count) =
            (struct site){graph->span.offset, SITE_GRAPH, graph, NULL, NULL};
        add_declarations(arena, sites, graph, SITE_INPUT, graph->inputs, graph->n_inputs);
        add_declarations(arena, sites, graph, SITE_OUTPUT, graph->outputs, graph->n_outputs);
        add_declarations(arena, sites, graph, SITE_INFO, graph->value_infos, graph->n_value_infos);
        for (uint32_t k = 0; k < graph->n_initializers; k++) {
            const struct tensor *tensor = graph->initializers[k];

            *PUSH(arena, sites->items, sites->count) =
                (struct site){tensor->span.offset, SITE_INITIALIZER, graph, NULL, tensor};
        }
        for (uint32_t k = 0; k < graph->n_sparse_initializers; k++) {
            const struct sparse_tensor *sparse = graph->sparse_initializers[k];

            *PUSH(arena, sites->items, sites->count) =
                (struct site){sparse->span.offset, SITE_SPARSE, graph, NULL, NULL};
        }
    }
    if (sites->items)
        qsort(sites->items, sites->count, sizeof *sites->items, compare_sites);
    return sites;
}

const struct site *site_of(struct lint *lint, const struct finding *finding)
{
    const struct sites *sites = lint_shared(lint, gather_sites);
    struct site key = {.offset = finding->span.offset};

    return bsearch(&key, sites->items, sites->count, sizeof key, compare_sites);
}
