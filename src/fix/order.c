/* Putting each node after those that it reads from. */
#include "fix/fixer.h"

/* The finding's node may lie in a subgraph of the graph that is out of order. */
static const struct graph *unsorted_graph(const struct finding *finding)
{
    const struct node *node = finding->node;

    while (node && node->graph->is_sorted)
        node = node->graph->owner;
    return node ? node->graph : NULL;
}

/* With a name defined twice, the order decides what is read. */
static bool can_sort(struct lint *lint, const struct finding *finding)
{
    const struct graph *graph = unsorted_graph(finding);

    (void)lint;
    for (uint32_t i = 0; graph && i < graph->n_values; i++) {
        const struct value *value = graph->values[i];

        if (value->producer && (value->producer->in_cycle || value->is_ambiguous))
            return false;
    }
    return graph;
}

static void sort_nodes(struct fixer *fixer, const struct finding *finding)
{
    const struct graph *graph = unsorted_graph(finding);

    if (!fixer_first_visit(fixer, graph))
        return;
    for (uint32_t i = 0; i < graph->n_nodes; i++)
        if (graph->order[i] != graph->nodes[i])
            splice_place(fixer->splice, graph->nodes[i]->span, graph->order[i]->span);
    fixer_log(fixer, "sorted the nodes of %s", graph_title(fixer->arena, graph));
}

const struct repair order_repairs[] = {
    {"topological-order", can_sort, sort_nodes},
    {0},
};
