#include "ranges/calls.h"

/* Calls can multiply without end. Past this many values in frames, further calls stay closed. */
enum { MOST_FRAMED_VALUES = 200000 };

struct function_calls {
    const struct node **nodes; /* The calls that it makes. */
    size_t n_nodes, n_values;
    struct frame *first, *last;
};

struct calls {
    struct function_calls *by_body; /* By the id of the main graph or of a body. */
    struct names keys;              /* Of the frames but the first, in the order of their ids. */
    struct frame **frames;
    size_t n_frames;
    struct arena **scratches;
    size_t n_scratches, n_searches;
};

static struct function_calls *owner_of(const struct calls *calls, const struct graph *graph)
{
    return &calls->by_body[graph->function ? graph->function->body->id : 0];
}

static void add_frame(struct calls *calls, const struct frame *caller, const struct node *call)
{
    struct arena *arena = calls->keys.arena;
    struct function_calls *owner = &calls->by_body[call ? call->op->callee->body->id : 0];
    struct frame *frame = NEW(arena, struct frame);

    *frame = (struct frame){call, caller, NULL, (uint32_t)calls->n_frames};
    *PUSH(arena, calls->frames, calls->n_frames) = frame;
    if (owner->last)
        owner->last->next = frame;
    else
        owner->first = frame;
    owner->last = frame;
}

static uint32_t key_of(struct calls *calls, const struct frame *frame, const struct node *call)
{
    uint32_t key[] = {frame->id, call->id};

    return names_intern(&calls->keys, key, sizeof key)->id;
}

static void list_calls(struct calls *calls, const struct graph *graph)
{
    struct function_calls *owner = owner_of(calls, graph);

    owner->n_values += graph->n_values + 1;
    for (uint32_t i = 0; i < graph->n_nodes; i++) {
        const struct function *callee = graph->nodes[i]->op->callee;

        if (callee && !callee->is_recursive && !callee->is_ambiguous)
            *PUSH(calls->keys.arena, owner->nodes, owner->n_nodes) = graph->nodes[i];
    }
}

struct calls *calls_open(const struct model *model)
{
    struct calls *calls = NEW(model->arena, struct calls);
    size_t n_values = 0;

    calls->keys.arena = model->arena;
    calls->by_body =
        NEW_ARRAY(model->arena, struct function_calls, model->n_functions ? model->n_graphs : 1);
    for (uint32_t i = 0; model->n_functions && i < model->n_graphs; i++)
        list_calls(calls, model->graphs[i]);
    add_frame(calls, NULL, NULL);
    for (size_t i = 0; i < calls->n_frames; i++) {
        const struct frame *frame = calls->frames[i];
        const struct function_calls *owner =
            &calls->by_body[i ? frame->call->op->callee->body->id : 0];

        for (size_t j = 0; j < owner->n_nodes && n_values < MOST_FRAMED_VALUES; j++) {
            n_values += owner_of(calls, owner->nodes[j]->op->callee->body)->n_values;
            key_of(calls, frame, owner->nodes[j]);
            add_frame(calls, frame, owner->nodes[j]);
        }
    }
    return calls;
}

const struct frame *calls_frames(const struct calls *calls, const struct graph *graph)
{
    return owner_of(calls, graph)->first;
}

const struct frame *calls_enter(struct calls *calls, const struct frame *frame,
                                const struct node *call)
{
    size_t id = (size_t)key_of(calls, frame, call) + 1;

    return id < calls->n_frames ? calls->frames[id] : NULL;
}

struct arena *calls_begin_search(struct calls *calls)
{
    struct arena *arena = calls->keys.arena;

    if (calls->n_searches == calls->n_scratches) {
        struct arena *scratch = arena_scratch(arena);

        *PUSH(arena, calls->scratches, calls->n_scratches) = scratch;
    }
    return calls->scratches[calls->n_searches++];
}

void calls_end_search(struct calls *calls)
{
    arena_reset(calls->scratches[--calls->n_searches]);
}

const struct attr *frame_attr(const struct frame *frame, const struct node *node, const char *name)
{
    const struct attr *attr = node_attr(node, name);

    if (!attr || !attr->reference || !frame->call)
        return attr;

    const struct attr *given = frame_attr(frame->caller, frame->call, attr->reference->text);
    return given ? given : function_default(frame->call->op->callee, attr->reference);
}
