/* Dropping what the outputs do not depend on. */
#include "fix/repairs.h"

#include "format/compare.h"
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
    const struct site *site = site_of(lint, finding);

    /* A subgraph's inputs are bound by position, so none of them can go. */
    for (uint32_t i = 0; site && site->graph->owner && i < site->graph->n_inputs; i++)
        if (site->graph->inputs[i].value && is_unused_initializer(site->graph->inputs[i].value))
            return REPAIR_NONE;
    return safe_if(site && can_remove(lint));
}

static void remove_initializers(struct fixer *fixer, const struct finding *finding)
{
    const struct graph *graph = site_of(fixer->lint, finding)->graph;

    for (uint32_t i = 0; i < graph->n_values; i++) {
        const struct value *value = graph->values[i];

        if (!is_unused_initializer(value))
            continue;

        fixer_claim(fixer, value->initializer);
        edit_remove_stored(fixer->edit, value);
        if (value->input && fixer_claim(fixer, value->input))
            edit_undeclare(fixer->edit, value->input);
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

static const struct value *first_definition(const struct value *value)
{
    return value && value->redefines && value->redefines->graph == value->graph ? value->redefines
                                                                                : NULL;
}

static enum safety is_same_initializer(struct lint *lint, const struct finding *finding)
{
    const struct site *site = site_of(lint, finding);
    const struct tensor *repeat = site ? site->tensor : NULL;
    const struct value *first = repeat ? first_definition(repeat->value) : NULL;

    if (!first || !first->initializer)
        return REPAIR_NONE;

    struct arena *scratch = arena_scratch(lint->arena);
    bool is_same = payload_equal(scratch, first->initializer, repeat);
    arena_free(scratch);
    return safe_if(is_same);
}

static enum safety is_same_input(struct lint *lint, const struct finding *finding)
{
    const struct site *site = site_of(lint, finding);

    if (!site || site->role != SITE_INPUT || site->graph != lint->model->graph)
        return REPAIR_NONE;

    const struct value *first = first_definition(site->declaration->value);
    return safe_if(first && first->input &&
                   same_text(type_text(lint->arena, first->input->type),
                             type_text(lint->arena, site->declaration->type)));
}

static void remove_repeat(struct fixer *fixer, const struct finding *finding)
{
    const struct site *site = site_of(fixer->lint, finding);

    if (site->tensor)
        edit_remove_stored(fixer->edit, site->tensor->value);
    else
        edit_undeclare(fixer->edit, site->declaration);
    fixer_log(fixer, "removed a repeat of %s '%s'", site->tensor ? "initializer" : "input",
              (site->tensor ? site->tensor->name : site->declaration->name)->text);
}

const struct repair repair_dead_node = {can_remove_node, remove_chains, true};
const struct repair repair_unused_initializer = {can_remove_initializers, remove_initializers,
                                                 true};
const struct repair repair_initializer_as_input = {can_unlist, unlist_initializers, true};
const struct repair repair_duplicate_initializer = {is_same_initializer, remove_repeat, true};
const struct repair repair_duplicate_definition = {is_same_input, remove_repeat, true};
