/* Keeps only the graph between some tensors. What the new outputs do not need goes by itself. */
#include "fix/fixer.h"
#include "fix/retype.h"

static const struct type *interface_type(struct fixer *fixer, const struct value *value)
{
    const struct declaration *declared =
        value->extra->input ? value->extra->input : value->extra->output;
    const struct type *type = declared ? declared->type : inferred_type(fixer, value);

    if (!declared && (!type || (type->kind == TYPE_TENSOR && type->rank < 0)))
        finding_help(fixer_refuse(fixer, at_value(value), "the %s of '%s' is not known",
                                  type ? "rank" : "type", value->name->text),
                     "Cut at another tensor, or give this one a value_info entry.");
    return type;
}

static const bool *mark_named(struct fixer *fixer, const struct word_list *words,
                              const char *option)
{
    bool *is_named = NEW_ARRAY(fixer->arena, bool, fixer->model->n_values);

    for (size_t i = 0; i < words->count; i++) {
        const struct value *value = fixer_find_value(fixer, words->items[i]);

        if (is_named[value->id])
            arena_refuse(fixer->arena, REFUSAL_BAD_REQUEST, "--%s gives '%s' twice", option,
                         value->name->text);
        is_named[value->id] = true;
    }
    return is_named;
}

static void set_outputs(struct fixer *fixer, const struct word_list *words)
{
    const struct graph *graph = fixer->model->graph;

    mark_named(fixer, words, "outputs");
    for (uint32_t i = 0; i < graph->n_outputs; i++)
        edit_undeclare(fixer->edit, &graph->outputs[i]);
    for (size_t i = 0; i < words->count; i++) {
        const struct value *value = fixer_find_value(fixer, words->items[i]);

        edit_declare(fixer->edit, graph, ROLE_OUTPUT, value, interface_type(fixer, value));
        if (value->extra->info)
            edit_undeclare(fixer->edit, value->extra->info);
        fixer_log(fixer, "ended the graph at '%s'", value->name->text);
    }
}

/* The old inputs stay for now, since only the result shows which of them are needed. */
static void set_inputs(struct fixer *fixer, const struct word_list *words)
{
    mark_named(fixer, words, "inputs");
    for (size_t i = 0; i < words->count; i++) {
        const struct value *value = fixer_find_value(fixer, words->items[i]);
        const struct type *type = interface_type(fixer, value);

        if (value->producer)
            edit_detach(fixer->edit, value->producer, value->slot);
        if (value->extra->input)
            edit_undeclare(fixer->edit, value->extra->input);
        if (value->extra->info)
            edit_undeclare(fixer->edit, value->extra->info);
        edit_remove_stored(fixer->edit, value);
        edit_declare(fixer->edit, value->graph, ROLE_INPUT, value, type);
        fixer_log(fixer, "started the graph at '%s'", value->name->text);
    }
}

static void remove_other_inputs(struct fixer *fixer, const struct word_list *words)
{
    const struct graph *graph = fixer->model->graph;
    const bool *is_named = mark_named(fixer, words, "inputs");

    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        const struct value *value = graph->inputs[i].value;
        bool is_needed = value_is_read(value);

        if (is_named[value->id] || value_is_stored(value))
            continue;
        if (!is_needed) {
            edit_undeclare(fixer->edit, &graph->inputs[i]);
            fixer_log(fixer, "removed input '%s'", value->name->text);
        } else if (words->count) {
            finding_help(
                fixer_refuse(fixer, value->n_uses ? at_node(value->uses[0].node) : at_value(value),
                             "the outputs depend on input '%s' too", value->name->text),
                "Add it to --inputs, or cut at tensors that all its paths go through.");
        }
    }
}

static void cut(struct fixer *fixer)
{
    const struct fix_request *request = fixer->request;
    const struct graph *graph = fixer->model->graph;

    /* A node that was dead already would keep inputs alive. */
    for (uint32_t i = 0; i < graph->n_nodes; i++)
        edit_remove_if_unused(fixer->edit, graph->nodes[i]);
    if (request->outputs.count)
        set_outputs(fixer, &request->outputs);
    set_inputs(fixer, &request->inputs);
    if (fixer_commit(fixer))
        remove_other_inputs(fixer, &request->inputs);
}

static bool is_wanted(const struct fixer *fixer)
{
    return fixer->request->inputs.count || fixer->request->outputs.count;
}

const struct pass pass_cut = {"cut", STAGE_CUT, is_wanted, cut};
