#include "flow/tour.h"

#include "shapes/walk.h"

/* Inference has refused any model that nests too deeply, or expands to too many nodes. */
static void tour_graph(struct tour *tour, const struct graph *graph, const struct frame *frame);

static const struct value *declared_value(const struct declaration *list, uint32_t count,
                                          uint32_t slot)
{
    return slot < count ? list[slot].value : NULL;
}

static void pass(struct tour *tour, const struct value *to, const struct value *from, int shift)
{
    if (to && from)
        tour->pass(tour, to, from, shift);
}

static void clear_inputs(struct tour *tour, const struct graph *graph)
{
    for (uint32_t i = 0; i < graph->n_inputs; i++)
        if (graph->inputs[i].value)
            tour->clear(tour, graph->inputs[i].value);
}

static void pass_results(struct tour *tour, const struct node *node, const struct graph *graph)
{
    for (uint32_t i = 0; i < node->n_outputs; i++)
        pass(tour, node->outputs[i], declared_value(graph->outputs, graph->n_outputs, i), 0);
}

static void affect_outputs(struct tour *tour, const struct spot *spot, const struct value *from)
{
    for (uint32_t i = 0; from && i < spot->node->n_outputs; i++)
        if (spot->node->outputs[i])
            tour->affect(tour, spot, spot->node->outputs[i], from);
}

static void tour_call(struct tour *tour, const struct spot *spot)
{
    const struct node *node = spot->node;
    const struct graph *body = node->op->callee->body;
    const struct call_site site = {node, spot->frame ? spot->frame->site : NULL};
    const struct frame frame = {.site = &site, .function = node->op->callee, .outer = spot->frame};

    clear_inputs(tour, body);
    for (uint32_t i = 0; i < node->n_inputs; i++)
        pass(tour, declared_value(body->inputs, body->n_inputs, i), node->inputs[i], 0);
    tour_graph(tour, body, &frame);
    pass_results(tour, node, body);
}

/*
 * One pass over a body, with the carried values as they start. What a later iteration could add is
 * covered by letting each output rest on every input and result.
 */
static void tour_body(struct tour *tour, const struct spot *spot, const struct graph *body)
{
    const struct node *node = spot->node;
    bool is_loop = node_is(node, "Loop");
    bool is_plain =
        is_loop || (node_is(node, "Scan") && node->op->opset > 8 &&
                    !node_attr(node, "scan_input_axes") && !node_attr(node, "scan_output_axes"));
    uint32_t first = is_loop ? 2 : 0;
    int64_t scanned = MAX(0, MIN(spot_attr_int(spot, "num_scan_inputs", 0), INT32_MAX));
    int64_t n_carried = (int64_t)node->n_inputs - first - scanned;

    clear_inputs(tour, body);
    for (uint32_t i = first; is_plain && i < node->n_inputs; i++)
        pass(tour, declared_value(body->inputs, body->n_inputs, i), node->inputs[i],
             i - first < n_carried ? 0 : -1);
    tour_graph(tour, body, spot->frame);
    for (uint32_t i = 0; is_plain && i < node->n_outputs; i++)
        pass(tour, node->outputs[i], declared_value(body->outputs, body->n_outputs, i + is_loop),
             i < n_carried ? 0 : 1);
    for (uint32_t i = 0; i < body->n_outputs; i++)
        affect_outputs(tour, spot, body->outputs[i].value);
}

static void tour_control(struct tour *tour, const struct spot *spot)
{
    const struct node *node = spot->node;

    for (uint32_t i = 0; i < node->n_attrs; i++) {
        const struct attr *attr = &node->attrs[i];

        if (!attr_holds(attr, ATTR_GRAPH))
            continue;
        if (node_is(node, "If")) {
            tour_graph(tour, attr->graphs[0], spot->frame);
            pass_results(tour, node, attr->graphs[0]);
        } else {
            tour_body(tour, spot, attr->graphs[0]);
        }
    }
    for (uint32_t i = 0; i < node->n_inputs; i++)
        affect_outputs(tour, spot, node->inputs[i]);
}

static void tour_graph(struct tour *tour, const struct graph *graph, const struct frame *frame)
{
    const struct model *model = tour->inference->model;
    struct spot spot = {.inference = tour->inference, .frame = frame};

    arena_poll(model->arena);
    for (uint32_t i = 0; i < graph->n_nodes; i++) {
        const struct node *node = spot.node = graph->order[i];

        if (!node->is_live)
            continue;
        for (uint32_t j = 0; frame && j < node->n_outputs; j++)
            if (node->outputs[j])
                tour->clear(tour, node->outputs[j]);
        if (node->op->status == NODE_CALL && !node->op->callee->is_recursive)
            tour_call(tour, &spot);
        else if (model->n_graphs > 1 && node->op->status == NODE_OPERATOR &&
                 node_has_subgraph(node))
            tour_control(tour, &spot);
        else if (node->n_inputs || node->op->traits || node->op->status != NODE_OPERATOR)
            tour->visit(tour, &spot);
    }
}

void tour_run(struct tour *tour)
{
    tour_graph(tour, tour->inference->model->graph, NULL);
}
