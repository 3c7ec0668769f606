/* Removes what the round left unused. What was unused before is left for its own repair. */
#include "edit/state.h"

struct sweeper {
    struct edit *edit;
    const struct value **unread;
    size_t n_unread;
};

static void count_read(struct sweeper *sweeper, const struct value *value, int step)
{
    struct value_state *state = value_state(sweeper->edit, value);

    state->n_reads += (uint32_t)step;
    if (!state->n_reads)
        *PUSH(sweeper->edit->arena, sweeper->unread, sweeper->n_unread) = value;
}

static void count_graph(struct sweeper *sweeper, const struct graph *graph, int step);

static void count_node(struct sweeper *sweeper, const struct node *node, int step)
{
    for (uint32_t slot = 0; slot < node->n_inputs; slot++)
        if (node->inputs[slot])
            count_read(sweeper, node->inputs[slot], step);
    FOR_GRAPHS (graph, node->attrs, node->n_attrs)
        count_graph(sweeper, graph, step);
}

/* Taking a graph's reads back removes its nodes, so that none is taken back twice. */
static void count_graph(struct sweeper *sweeper, const struct graph *graph, int step)
{
    struct graph_state *state = graph_state(sweeper->edit, graph);

    state->is_present = step > 0;
    for (uint32_t i = 0; i < state->n_nodes; i++) {
        const struct node *node = edit_now(sweeper->edit, state->nodes[i]);

        if (node)
            count_node(sweeper, node, step);
        if (node && step < 0)
            edit_remove(sweeper->edit, node);
    }
    for (uint32_t i = 0; i < state->counts[ROLE_OUTPUT]; i++)
        if (!state->lists[ROLE_OUTPUT][i]->is_removed)
            count_read(sweeper, state->lists[ROLE_OUTPUT][i]->value, step);
}

static void sweep_node(struct sweeper *sweeper, const struct node *node)
{
    struct edit *edit = sweeper->edit;

    if (!node || !node->is_live || !graph_state(edit, node->graph)->is_present)
        return;
    for (uint32_t slot = 0; slot < node->n_outputs; slot++) {
        const struct value *output = node->outputs[slot];

        if (output && (value_state(edit, output)->n_reads || output->is_ambiguous))
            return;
    }
    edit_remove(edit, node);
    count_node(sweeper, node, -1);
}

static bool was_needed(const struct value *value)
{
    for (uint32_t i = 0; i < value->n_uses; i++)
        if (value->uses[i].node->is_live)
            return true;
    return value->is_returned;
}

/* An initializer that callers may override is part of the interface. */
static void sweep_stored(struct edit *edit, const struct value *value, bool is_referred_to)
{
    const struct model *model = edit->model;
    bool is_listed_by_rule = model->ir_version < 4 && value->graph == model->graph;

    if (!edit_is_new(edit, value) && (is_referred_to || value->is_ambiguous || !was_needed(value)))
        return;
    if (value_state(edit, value)->is_input && !is_listed_by_rule)
        return;
    edit_remove_stored(edit, value);
    if (value->extra->input)
        edit_undeclare(edit, value->extra->input);
}

bool model_has_outside_references(const struct model *model)
{
    struct wire_field field;

    return wire_find_last(wire_over(model->window, source_span(model->source)),
                          BYTES_TAG(MODEL_TRAINING_INFO), &field) ||
           wire_find_last(wire_over(model->window, model->graph->span),
                          BYTES_TAG(GRAPH_QUANTIZATION_ANNOTATION), &field);
}

/* A node that was added after a value was replaced and removed may still name the old one. */
const struct value *edit_resolve(const struct edit *edit, const struct value *value)
{
    for (uint32_t steps = 0; value && steps < edit->n_values; steps++) {
        const struct value_state *state = value_state(edit, value);

        if (value_is_defined(state) || !state->replacement)
            break;
        value = state->replacement;
    }
    return value;
}

static void resolve_inputs(struct edit *edit)
{
    for (uint32_t id = 0; id < edit->n_nodes; id++) {
        const struct node *node = edit_now(edit, edit->nodes[id].now);

        for (uint32_t slot = 0; node && slot < node->n_inputs; slot++)
            if (edit_resolve(edit, node->inputs[slot]) != node->inputs[slot])
                edit_set_input(edit, node, slot, edit_resolve(edit, node->inputs[slot]));
    }
}

void sweep(struct edit *edit)
{
    const struct model *model = edit->model;
    struct sweeper sweeper = {.edit = edit};

    resolve_inputs(edit);
    count_graph(&sweeper, model->graph, 1);
    for (uint32_t i = 0; i < model->n_functions; i++) {
        const struct function *function = model->functions[i];

        if (edit->is_function_removed[function->body->id])
            continue;
        count_graph(&sweeper, function->body, 1);
        FOR_GRAPHS (graph, function->attrs, function->n_attrs)
            count_graph(&sweeper, graph, 1);
    }
    for (uint32_t id = 0; id < edit->n_nodes; id++)
        sweep_node(&sweeper, edit_now(edit, edit->nodes[id].now));
    while (sweeper.n_unread)
        sweep_node(&sweeper, edit_producer(edit, sweeper.unread[--sweeper.n_unread]));

    bool is_referred_to = model_has_outside_references(model);
    for (uint32_t id = 0; id < edit->n_values; id++)
        if (edit->values[id].is_stored && !edit->values[id].n_reads)
            sweep_stored(edit, edit->values[id].value, is_referred_to);
}
