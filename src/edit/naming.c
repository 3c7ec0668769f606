/* The final names: outputs keep theirs, replacements inherit, and no graph hides what it reads. */
#include "edit/state.h"

static void give_fresh_name(struct edit *edit, const struct value *value)
{
    edit_rename(edit, value, edit_fresh_name(edit, value_state(edit, value)->name->text));
}

static void pass_through_identity(struct edit *edit, struct listing *output)
{
    const struct value *passed = edit_value(edit, output->graph, output->value->name->text);

    edit_add(edit, output->graph, NULL, "Identity", VALUES(output->value), VALUES(passed));
    edit_return(edit, output, passed);
}

static bool is_redirected(const struct listing *output)
{
    return !output->is_removed && output->value != output->namesake;
}

/* The main graph's outputs are known by name. The others are bound by position. */
static void keep_output_names(struct edit *edit, const struct graph_state *state)
{
    struct listing **outputs = state->lists[ROLE_OUTPUT];
    const struct name **names =
        NEW_ARRAY(edit->arena, const struct name *, state->counts[ROLE_OUTPUT]);
    const struct value **heirs = NEW_ARRAY(edit->arena, const struct value *, edit->n_values);

    for (uint32_t i = 0; i < state->counts[ROLE_OUTPUT]; i++)
        names[i] = value_state(edit, outputs[i]->namesake)->name;
    for (uint32_t i = 0; i < state->counts[ROLE_OUTPUT]; i++)
        if (is_redirected(outputs[i]))
            give_fresh_name(edit, outputs[i]->namesake);
    for (uint32_t i = 0; i < state->counts[ROLE_OUTPUT]; i++) {
        const struct value **heir = &heirs[outputs[i]->namesake->id];

        if (!is_redirected(outputs[i]))
            continue;
        /* An output may be listed twice. */
        outputs[i]->value = *heir = *heir ? *heir : outputs[i]->value;
        edit_rename(edit, *heir, names[i]);
        if ((*heir)->extra->info)
            edit_undeclare(edit, (*heir)->extra->info);
    }
}

void settle_outputs(struct edit *edit)
{
    for (uint32_t id = 0; id < edit->n_graphs; id++) {
        const struct graph_state *state = edit->graphs[id];

        for (uint32_t i = 0; i < state->counts[ROLE_OUTPUT]; i++) {
            struct listing *output = state->lists[ROLE_OUTPUT][i];

            if (edit_resolve(edit, output->value) != output->value)
                edit_return(edit, output, edit_resolve(edit, output->value));
            /* An input that is returned as it is must keep the name. */
            if (!id && value_state(edit, output->namesake)->is_input)
                output->value = output->namesake;
            if (is_redirected(output) &&
                !edit_can_return(edit, state->graph, output->value, output->namesake))
                pass_through_identity(edit, output);
        }
    }
    keep_output_names(edit, edit->graphs[0]);
}

static bool is_in_result(const struct edit *edit, const struct value_state *state)
{
    return (value_is_defined(state) || state->n_reads) &&
           graph_state(edit, state->value->graph)->is_present;
}

static void inherit_value_names(struct edit *edit)
{
    bool *is_taken = NEW_ARRAY(edit->arena, bool, edit->model->names.count);

    for (uint32_t id = 0; id < edit->n_values; id++)
        is_taken[edit->values[id].name->id] |= is_in_result(edit, &edit->values[id]);
    for (uint32_t id = 0; id < edit->model->n_graphs; id++) {
        const struct graph *graph = edit->model->graphs[id];

        for (uint32_t i = 0; i < graph->n_value_infos; i++)
            is_taken[graph->value_infos[i].name->id] |= !graph->value_infos[i].value;
    }
    for (uint32_t id = edit->model->n_values; id < edit->n_values; id++) {
        struct value_state *state = &edit->values[id];

        /* An output of the main graph has its name by now, and wants no other. */
        if (!state->wanted || is_taken[state->wanted->id] || !is_in_result(edit, state) ||
            (state->is_input && state->value->graph == edit->model->graph))
            continue;
        state->name = state->wanted;
        is_taken[state->name->id] = true;
    }
}

/* Of the nodes that stand for one, the last made is the one that gives its result. */
static void inherit_node_names(struct edit *edit, const struct graph_state *state,
                               uint32_t *taken_in)
{
    uint32_t mark = state->graph->id + 1;

    for (uint32_t i = 0; i < state->n_nodes; i++)
        if (edit_now(edit, state->nodes[i]))
            taken_in[node_name(edit_now(edit, state->nodes[i]))->id] = mark;
    for (uint32_t i = state->n_nodes; i-- > 0;) {
        const struct node_state *node = node_state(edit, state->nodes[i]);

        if (node->is_removed || !node->wanted || taken_in[node->wanted->id] == mark)
            continue;
        node->own->name_key = node->wanted->id;
        taken_in[node->wanted->id] = mark;
    }
}

struct scopes {
    struct edit *edit;
    const struct value **visible; /* By name id. */
    uint32_t n_names;
    const struct value **hidden; /* Pairs: a definition, and the one that it hid or NULL. */
    size_t n_hidden;
};

/* Hiding an outer name is legal, until the outer value gets new readers or a new position. */
static bool must_not_hide(const struct edit *edit, const struct value *inner,
                          const struct value *outer)
{
    const struct value_state *state = value_state(edit, outer);

    if (outer->graph == inner->graph || inner->is_ambiguous)
        return false;
    return state->n_new_uses || state->name != outer->name ||
           value_state(edit, inner)->name != inner->name ||
           (value_state(edit, inner)->producer && graph_state(edit, outer->graph)->needs_sort);
}

static void define(struct scopes *scopes, const struct value *value)
{
    struct edit *edit = scopes->edit;
    uint32_t name = value ? value_state(edit, value)->name->id : scopes->n_names;

    if (name >= scopes->n_names)
        return;
    if (scopes->visible[name] && must_not_hide(edit, value, scopes->visible[name])) {
        give_fresh_name(edit, value);
        return;
    }
    *PUSH(edit->arena, scopes->hidden, scopes->n_hidden) = value;
    *PUSH(edit->arena, scopes->hidden, scopes->n_hidden) = scopes->visible[name];
    scopes->visible[name] = value;
}

static void unhide(struct scopes *scopes, const struct graph *graph)
{
    struct edit *edit = scopes->edit;
    const struct graph_state *state = graph_state(edit, graph);
    size_t n_outer = scopes->n_hidden;

    for (uint32_t i = 0; i < state->counts[ROLE_INPUT]; i++)
        if (!state->lists[ROLE_INPUT][i]->is_removed)
            define(scopes, state->lists[ROLE_INPUT][i]->value);
    for (uint32_t i = 0; i < state->n_stored; i++)
        if (value_state(edit, state->stored[i])->is_stored)
            define(scopes, state->stored[i]);
    for (uint32_t i = 0; i < state->n_nodes; i++) {
        const struct node *node = edit_now(edit, state->nodes[i]);

        for (uint32_t slot = 0; node && slot < node->n_outputs; slot++)
            define(scopes, node->outputs[slot]);
    }
    for (uint32_t i = 0; i < state->n_nodes; i++) {
        const struct node *node = edit_now(edit, state->nodes[i]);

        FOR_GRAPHS (inner, node->attrs, node ? node->n_attrs : 0)
            unhide(scopes, inner);
    }
    for (; scopes->n_hidden > n_outer; scopes->n_hidden -= 2) {
        const struct value **pair = &scopes->hidden[scopes->n_hidden - 2];

        scopes->visible[value_state(edit, pair[0])->name->id] = pair[1];
    }
}

void settle_names(struct edit *edit)
{
    uint32_t n_names = edit->model->names.count;
    uint32_t *taken_in = NEW_ARRAY(edit->arena, uint32_t, n_names);
    struct scopes scopes = {.edit = edit, .n_names = n_names};

    inherit_value_names(edit);
    for (uint32_t id = 0; id < edit->n_graphs; id++)
        inherit_node_names(edit, edit->graphs[id], taken_in);
    if (edit->n_graphs == 1)
        return;
    scopes.visible = NEW_ARRAY(edit->arena, const struct value *, n_names);
    for (uint32_t id = 0; id < edit->n_graphs; id++) {
        const struct graph *graph = edit->graphs[id]->graph;

        if (edit->graphs[id]->is_present && (!id || graph_is_body(graph)))
            unhide(&scopes, graph);
    }
}
