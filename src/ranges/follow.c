#include "ranges/follow.h"

struct search {
    struct calls *calls;
    struct names seen;
    struct reading *queue; /* Values to go on from. */
    size_t count;
};

bool slot_moves_elements(const struct node *node, uint32_t slot)
{
    return node_is(node, "Concat") ||
           (slot == 0 && (node_has(node, OP_KEEPS | OP_SELECTS | OP_PICKS | OP_FILLS)));
}

const struct graph *iterated_body(const struct node *node)
{
    const struct attr *body = node_attr(node, "body");

    /* Scan-8 has a batch axis and another first input. */
    if (!node_is(node, "Loop") && !(node_is(node, "Scan") && node->op->opset > 8))
        return NULL;
    return attr_holds(body, ATTR_GRAPH) ? body->graphs[0] : NULL;
}

static void go_on(struct search *search, struct reading from, const struct frame *frame,
                  const struct value *value)
{
    if (!frame || !value)
        return;

    uint32_t key[] = {frame->id, value->id, from.carried[0].hi < 0};
    from.frame = frame;
    from.value = value;
    if (names_add(&search->seen, key, sizeof key))
        *PUSH(search->seen.arena, search->queue, search->count) = from;
}

/* From output `slot` of a subgraph or a function to the node that runs it. */
static void leave(struct search *search, struct reading from, const struct graph *graph,
                  uint32_t slot)
{
    const struct node *owner = graph->owner;

    if (!owner && from.frame->call) {
        go_on(search, from, from.frame->caller, node_output(from.frame->call, slot));
    } else if (owner && node_is(owner, "Loop")) {
        go_on(search, from, from.frame, graph_input(graph, slot + 1));
        go_on(search, from, from.frame, slot ? node_output(owner, slot - 1) : NULL);
    } else if (owner) {
        go_on(search, from, from.frame, node_output(owner, slot));
    }
}

static bool read_on(struct search *search, struct reading *reading, follow_judge *judge, void *data)
{
    const struct node *node = reading->node;
    const struct graph *body = iterated_body(node);

    if (node->op->callee) {
        go_on(search, *reading, calls_enter(search->calls, reading->frame, node),
              graph_input(node->op->callee->body, reading->slot));
        return false;
    }
    if (body) {
        go_on(search, *reading, reading->frame, graph_input(body, reading->slot));
        return false;
    }

    enum verdict verdict = judge(reading, data);
    uint32_t n_outputs = node_is(node, "Split") ? node->n_outputs : MIN(node->n_outputs, 1);
    for (uint32_t i = 0; verdict == FOLLOW_ON && i < n_outputs; i++)
        go_on(search, *reading, reading->frame, node->outputs[i]);
    return verdict == FOLLOW_FOUND;
}

static bool visit(struct search *search, struct reading from, struct reading *found,
                  follow_judge *judge, void *data)
{
    const struct value *value = from.value;
    const struct graph *graph = value->graph;

    for (uint32_t i = 0; i < value->n_uses; i++) {
        *found = from;
        found->node = value->uses[i].node;
        found->slot = value->uses[i].slot;
        if (read_on(search, found, judge, data))
            return true;
    }
    for (uint32_t i = 0; value->extra->output && i < graph->n_outputs; i++)
        if (graph->outputs[i].value == value)
            leave(search, from, graph, i);
    *found = from;
    found->node = NULL;
    return value->extra->output && !graph->id && judge(found, data) == FOLLOW_FOUND;
}

bool follow_readers(struct calls *calls, struct reading *start, follow_judge *judge, void *data)
{
    struct search search = {.calls = calls, .seen.arena = calls_begin_search(calls)};
    bool is_found = false;

    go_on(&search, *start, start->frame, start->value);
    for (size_t i = 0; !is_found && i < search.count; i++) {
        arena_poll(search.seen.arena);
        is_found = visit(&search, search.queue[i], start, judge, data);
    }
    calls_end_search(calls);
    return is_found;
}
