#include "model/order.h"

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

        if (value && value->producer && value->graph == node->graph && !value->is_ambiguous)
            return value->producer;
    }

    const struct capture *capture = sources->capture;
    if (!capture)
        return NULL;
    sources->capture = capture->next;
    return capture->value->producer;
}

/* Tarjan's algorithm, on explicit stacks because a chain of nodes can be very long. */
struct sorter {
    struct graph *graph;
    struct capture *const *captures;
    uint32_t *number, *lowest; /* By node index. 0 is unvisited, and PLACED is in the order. */
    struct sources *path;
    struct node **pending;
    uint32_t n_numbered, n_path, n_pending, n_placed;
};

#define PLACED UINT32_MAX

static void enter(struct sorter *sorter, struct node *node)
{
    sorter->number[node->index] = sorter->lowest[node->index] = ++sorter->n_numbered;
    sorter->path[sorter->n_path++] = sources_of(node, sorter->captures);
    sorter->pending[sorter->n_pending++] = node;
}

static void place_component(struct sorter *sorter, const struct node *root)
{
    bool is_cycle = sorter->pending[sorter->n_pending - 1] != root;
    struct node *node;

    do {
        node = sorter->pending[--sorter->n_pending];
        node->in_cycle |= is_cycle;
        sorter->number[node->index] = sorter->lowest[node->index] = PLACED;
        sorter->graph->model->has_broken_links |= node->in_cycle;
        sorter->graph->order[sorter->n_placed++] = node;
    } while (node != root);
}

static void sort_from(struct sorter *sorter, struct node *start)
{
    uint32_t *number = sorter->number, *lowest = sorter->lowest;

    for (enter(sorter, start); sorter->n_path;) {
        struct sources *top = &sorter->path[sorter->n_path - 1];
        struct node *node = top->node, *source = next_source(top);

        if (source && !number[source->index]) {
            enter(sorter, source);
        } else if (source) {
            node->in_cycle |= source == node;
            lowest[node->index] = MIN(lowest[node->index], number[source->index]);
        } else {
            if (lowest[node->index] == number[node->index])
                place_component(sorter, node);
            if (--sorter->n_path) {
                uint32_t reader = sorter->path[sorter->n_path - 1].node->index;

                lowest[reader] = MIN(lowest[reader], lowest[node->index]);
            }
        }
    }
}

static void sort(struct arena *arena, struct graph *graph, struct capture *const *captures)
{
    struct sorter sorter = {
        .graph = graph,
        .captures = captures,
        .number = NEW_ARRAY(arena, uint32_t, graph->n_nodes),
        .lowest = NEW_ARRAY(arena, uint32_t, graph->n_nodes),
        .path = NEW_ARRAY(arena, struct sources, graph->n_nodes),
        .pending = NEW_ARRAY(arena, struct node *, graph->n_nodes),
    };

    graph->order = NEW_ARRAY(arena, struct node *, graph->n_nodes);
    for (uint32_t i = 0; i < graph->n_nodes; i++)
        if (!sorter.number[i])
            sort_from(&sorter, graph->nodes[i]);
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
