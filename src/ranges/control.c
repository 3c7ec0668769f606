/* Into and out of functions, branches and loops. Of a loop's state, nothing is assumed. */
#include "ranges/step.h"

#include "ranges/follow.h"

static void pass_on(struct step *step, const struct frame *frame, const struct value *value)
{
    const struct range *range = step_need(step, frame, value);

    step->out = *range;
    step->out.same = range == &range_unknown ? NULL : range_identity(range);
}

static void add_alternative(struct step *step, const struct value *value)
{
    range_widen(&step->out, step_need(step, step->frame, value));
}

static void branch(struct step *step)
{
    const struct attr *then = node_attr(step->node, "then_branch");
    const struct attr *otherwise = node_attr(step->node, "else_branch");
    struct extent condition = step_input(step, 0)->extents[FOR_ALL];
    uint32_t slot = step->value->slot;

    if (step->is_waiting || !attr_holds(then, ATTR_GRAPH) || !attr_holds(otherwise, ATTR_GRAPH))
        return;
    pass_on(step, step->frame,
            graph_output((condition.hi > 0 ? then : otherwise)->graphs[0], slot));
    if (!extent_is_point(condition))
        add_alternative(step, graph_output(otherwise->graphs[0], slot));
}

static uint32_t state_count(const struct node *node)
{
    int64_t others = node_is(node, "Loop") ? 2 : node_attr_int(node, "num_scan_inputs", 0);

    return others >= 0 && others <= node->n_inputs ? node->n_inputs - (uint32_t)others : 0;
}

bool step_control(struct step *step)
{
    const struct node *node = step->node;
    const struct graph *body = iterated_body(node);
    uint32_t slot = step->value->slot, is_loop = body && node_is(node, "Loop");

    if (node->op->callee) {
        pass_on(step, calls_enter(step->ranges->calls, step->frame, node),
                graph_output(node->op->callee->body, slot));
    } else if (node_is(node, "If")) {
        branch(step);
    } else if (body) {
        range_set(&step->out, EXTENT_EMPTY);
        add_alternative(step, graph_output(body, slot + is_loop));
        if (slot < state_count(node))
            add_alternative(step, node_input(node, slot + 2 * is_loop));
    } else {
        return false;
    }
    return true;
}

void step_port(struct step *step)
{
    const struct graph *graph = step->value->graph;
    const struct node *owner = graph->owner;
    uint32_t slot = (uint32_t)(step->value->extra->input - graph->inputs);

    if (!owner && step->frame->call) {
        pass_on(step, step->frame->caller, node_input(step->frame->call, slot));
    } else if (owner && node_is(owner, "Loop") && slot == 0) {
        double trips = step_need(step, step->frame, node_input(owner, 0))->extents[FOR_ALL].hi;

        range_set(&step->out, (struct extent){0, MAX(MIN(trips, 0x1p62) - 1, 0)});
    } else if (owner && node_is(owner, "Scan") && iterated_body(owner) &&
               slot >= state_count(owner)) {
        range_set(&step->out, EXTENT_EMPTY);
        add_alternative(step, node_input(owner, slot));
    }
}

/* A branch is reached if its condition always chooses it, or is the caller's own choice. */
static bool reaches_graph(struct ranges *ranges, const struct frame *frame,
                          const struct graph *graph)
{
    const struct node *owner = graph->owner;

    if (!node_is(owner, "If"))
        return true;

    const struct range *condition =
        range_at(ranges, VIEW_LOCAL, (struct site){frame, node_input(owner, 0)});
    return extent_is(condition->extents[FOR_ALL],
                     name_is(graph->owner_attr->name, "then_branch")) ||
           (condition->source && !condition->is_fixed);
}

bool ranges_reach_node(struct ranges *ranges, const struct frame *frame, const struct node *node)
{
    while (node && node->is_live) {
        const struct graph *graph = node->graph;

        if (graph->owner && !reaches_graph(ranges, frame, graph))
            return false;
        node = graph->owner ? graph->owner : frame->call;
        frame = graph->owner ? frame : frame->caller;
    }
    return !node;
}
