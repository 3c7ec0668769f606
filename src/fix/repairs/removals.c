/* Dropping what the outputs do not depend on. */
#include "fix/repairs.h"

#include "model/unused.h"

static void *find_outside_references(struct lint *lint)
{
    return model_has_outside_references(lint->model) ? lint : NULL;
}

static bool can_remove(struct lint *lint)
{
    return !lint_shared(lint, find_outside_references);
}

static enum safety can_remove_node(struct lint *lint, const struct finding *finding)
{
    return safe_if(finding->node && can_remove(lint));
}

static void remove_node(struct fixer *fixer, const struct node *node)
{
    edit_remove(fixer->edit, node);
    fixer_log(fixer, "removed %s", node_label(fixer->arena, node));
}

/* Nodes by id: the last of each chain to be removed, and then every node that is gone. */
static void *mark_chain_ends(struct lint *lint)
{
    bool *is_gone = NEW_ARRAY(lint->arena, bool, lint->model->n_nodes);

    for (size_t i = 0; i < lint->findings.count; i++) {
        const struct finding *finding = lint->findings.items[i];

        if (!finding->fixable || !same_text(finding->rule->name, "dead-node"))
            continue;

        const struct graph *graph = finding->node->graph;
        is_gone[finding->node->id] = true;
        for (uint32_t k = 0; is_unread_constant(finding->node) && k < graph->n_nodes; k++)
            is_gone[graph->nodes[k]->id] |= is_unread_constant(graph->nodes[k]);
    }
    return is_gone;
}

/* A read from a nested graph goes with the node that holds the graph. */
static bool is_read_by_none_left(const struct node *node, const bool *is_gone)
{
    bool is_read = false;

    for (uint32_t i = 0; i < node->n_outputs; i++) {
        for (uint32_t k = 0; node->outputs[i] && k < node->outputs[i]->n_uses; k++) {
            const struct node *reader = node->outputs[i]->uses[k].node;

            while (reader && !is_gone[reader->id])
                reader = reader->graph->owner;
            if (!reader)
                return false;
            is_read = true;
        }
    }
    return is_read;
}

/* A chain whose finding is suppressed stays, with all that it reads. */
static void remove_chains(struct fixer *fixer, const struct finding *finding)
{
    const struct graph *graph = finding->node->graph;
    bool *is_gone = lint_shared(fixer->lint, mark_chain_ends);

    if (!fixer_first_visit(fixer, graph))
        return;
    for (uint32_t i = graph->n_nodes; i-- > 0;) {
        const struct node *node = graph->order[i];

        is_gone[node->id] |= is_dead_node(node) && is_read_by_none_left(node, is_gone);
    }
    for (uint32_t i = 0; i < graph->n_nodes; i++)
        if (is_gone[graph->nodes[i]->id])
            remove_node(fixer, graph->nodes[i]);
}

static enum safety can_remove_initializers(struct lint *lint, const struct finding *finding)
{
    (void)finding;
    return safe_if(can_remove(lint));
}

static void remove_initializers(struct fixer *fixer, const struct finding *finding)
{
    const struct graph *graph = finding->subject.graph;

    for (uint32_t i = 0; i < graph->n_values; i++) {
        const struct value *value = graph->values[i];

        if (!is_unused_initializer(value))
            continue;

        fixer_claim(fixer, value->extra->initializer);
        edit_remove_stored(fixer->edit, value);
        if (value->extra->input && fixer_claim(fixer, value->extra->input))
            edit_undeclare(fixer->edit, value->extra->input);
        fixer_log(fixer, "removed initializer '%s'", value->name->text);
    }
}

/* A weight has one shape. A default value for an input of free size is there on purpose. */
static enum safety can_unlist(struct lint *lint, const struct finding *finding)
{
    const struct graph *graph = lint->model->graph;

    (void)finding;
    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        const struct declaration *input = &graph->inputs[i];

        if (!input->value || !input->type || !is_exposed_initializer(lint->model, input->value))
            continue;
        for (int axis = 0; axis < input->type->rank; axis++)
            if (!input->type->dims[axis].has_value)
                return REPAIR_NONE;
    }
    return REPAIR_SAFE;
}

static void unlist_initializers(struct fixer *fixer, const struct finding *finding)
{
    const struct graph *graph = fixer->model->graph;

    (void)finding;
    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        const struct declaration *input = &graph->inputs[i];

        if (input->value && is_exposed_initializer(fixer->model, input->value) &&
            fixer_claim(fixer, input)) {
            edit_undeclare(fixer->edit, input);
            fixer_log(fixer, "removed initializer '%s' from the inputs", input->name->text);
        }
    }
}

const struct repair repair_dead_node = {can_remove_node, remove_chains, true};
const struct repair repair_unused_initializer = {can_remove_initializers, remove_initializers,
                                                 true};
const struct repair repair_initializer_as_input = {can_unlist, unlist_initializers, true};
