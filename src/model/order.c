#include "model/order.h"

#include "model/components.h"

/* Steps through the nodes of the same graph that one node waits for. */
struct sources {
    struct node *node;
    uint32_t slot;
    const struct capture *capture;
};

static struct sources sources_of(struct node *node, struct capture *const *captures)
{
    return (struct sources){node, 0, captures ? captures[node->index] : NULL};
}

static struct node *next_source(struct sources *sources)
{
    const struct node *node = sources->node;

    while (sources->slot < node->n_inputs) {
        const struct value *value = node->inputs[sources->slot++];

        if (value && value->producer && value->graph == node->graph)
            return value->producer;
    }

    const struct capture *capture = sources->capture;
    if (!capture)
        return NULL;
    sources->capture = capture->next;
    return capture->value->producer;
}

static void sort(struct arena *arena, struct graph *graph, struct capture *const *captures)
{
    struct vertex *vertices = NEW_ARRAY(arena, struct vertex, graph->n_nodes);

    for (uint32_t i = 0; i < graph->n_nodes; i++) {
        struct sources sources = sources_of(graph->nodes[i], captures);

        for (const struct node *source; (source = next_source(&sources));)
            *PUSH(arena, vertices[i].successors, vertices[i].n_successors) = source->index;
    }

    const uint32_t *order = components_find(arena, vertices, graph->n_nodes);
    graph->order = NEW_ARRAY(arena, struct node *, graph->n_nodes);
    for (uint32_t i = 0; i < graph->n_nodes; i++) {
        graph->order[i] = graph->nodes[order[i]];
        graph->nodes[i]->in_cycle = vertices[i].in_cycle;
        graph->model->has_broken_links |= vertices[i].in_cycle;
    }
}

/* Nobody can say which definition of an ambiguous name is read, so all are taken to be. */
static bool gives_a_result(const struct node *node)
{
    for (uint32_t slot = 0; slot < node->n_outputs; slot++) {
        const struct value *value = node->outputs[slot];

        if (value && (value->is_returned || value->is_ambiguous))
            return true;
    }
    return false;
}

/* A cycle is a fault of its own, so it counts as live. */
static void mark_live(struct graph *graph, struct capture *const *captures)
{
    for (uint32_t i = graph->n_nodes; i-- > 0;) {
        struct node *node = graph->order[i];

        if (!node->is_live && !node->in_cycle && !gives_a_result(node)) {
            graph->has_dead_nodes = true;
            continue;
        }
        node->is_live = true;

        struct sources sources = sources_of(node, captures);
        for (struct node *source; (source = next_source(&sources));)
            source->is_live = true;
    }
}

void graph_order(struct arena *arena, struct graph *graph, struct capture *const *captures)
{
    if (graph->is_sorted)
        graph->order = graph->nodes;
    else
        sort(arena, graph, captures);
    mark_live(graph, captures);
}

const uint32_t *model_node_depths(const struct model *model)
{
    const struct graph *graph = model->graph;
    uint32_t *depths = NEW_ARRAY(model->arena, uint32_t, model->n_nodes);

    for (uint32_t i = 0; i < graph->n_nodes; i++) {
        const struct node *node = graph->order[i];

        for (uint32_t slot = 0; slot < node->n_inputs; slot++)
            if (node->inputs[slot] && node->inputs[slot]->producer)
                depths[node->id] =
                    MAX(depths[node->id], depths[node->inputs[slot]->producer->id] + 1);
    }
    return depths;
}
