/* Dropping what the outputs do not depend on. */
#include "fix/fixer.h"

#include "format/compare.h"
#include "model/unused.h"

static bool has_field(struct window *window, struct span message, uint32_t number)
{
    struct wire_field field;

    return wire_find_last(wire_over(window, message), BYTES_TAG(number), &field);
}

/* Training steps and quantisation annotations refer to values by name, without reading them. */
static void *find_outside_references(struct lint *lint)
{
    const struct model *model = lint->model;
    bool is_found = has_field(model->window, source_span(model->source), MODEL_TRAINING_INFO) ||
                    has_field(model->window, model->graph->span, GRAPH_QUANTIZATION_ANNOTATION);

    return is_found ? lint : NULL;
}

static bool can_remove(struct lint *lint)
{
    return !lint_shared(lint, find_outside_references);
}

static void remove_declaration(struct fixer *fixer, const struct declaration *declaration)
{
    if (!declaration)
        return;
    fixer_claim(fixer, declaration->span);
    splice_remove(fixer->splice, declaration->span);
}

static bool can_remove_node(struct lint *lint, const struct finding *finding)
{
    return finding->node && can_remove(lint);
}

static void remove_node(struct fixer *fixer, const struct node *node)
{
    fixer_claim(fixer, node->span);
    splice_remove(fixer->splice, node->span);
    for (uint32_t i = 0; i < node->n_outputs; i++)
        if (node->outputs[i])
            remove_declaration(fixer, node->outputs[i]->info);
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

static bool can_remove_initializers(struct lint *lint, const struct finding *finding)
{
    const struct site *site = site_of(lint, finding);

    /* A subgraph's inputs are bound by position, so none of them can go. */
    for (uint32_t i = 0; site && site->graph->owner && i < site->graph->n_inputs; i++)
        if (site->graph->inputs[i].value && is_unused_initializer(site->graph->inputs[i].value))
            return false;
    return site && can_remove(lint);
}

static void remove_initializers(struct fixer *fixer, const struct finding *finding)
{
    const struct graph *graph = site_of(fixer->lint, finding)->graph;

    for (uint32_t i = 0; i < graph->n_values; i++) {
        const struct value *value = graph->values[i];

        if (!is_unused_initializer(value))
            continue;

        struct span span =
            value->initializer ? value->initializer->span : value->sparse_initializer->span;
        fixer_claim(fixer, span);
        splice_remove(fixer->splice, span);
        remove_declaration(fixer, value->input);
        remove_declaration(fixer, value->info);
        fixer_log(fixer, "removed initializer '%s'", value->name->text);
    }
}

/* A weight has one shape. A default value for an input of free size is there on purpose. */
static bool can_unlist(struct lint *lint, const struct finding *finding)
{
    const struct graph *graph = lint->model->graph;

    (void)finding;
    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        const struct declaration *input = &graph->inputs[i];

        if (!input->value || !input->type || !is_exposed_initializer(lint->model, input->value))
            continue;
        for (int axis = 0; axis < input->type->rank; axis++)
            if (!input->type->dims[axis].has_value)
                return false;
    }
    return true;
}

static void unlist_initializers(struct fixer *fixer, const struct finding *finding)
{
    const struct graph *graph = fixer->model->graph;

    (void)finding;
    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        const struct declaration *input = &graph->inputs[i];

        if (input->value && is_exposed_initializer(fixer->model, input->value) &&
            fixer_claim(fixer, input->span)) {
            splice_remove(fixer->splice, input->span);
            fixer_log(fixer, "removed initializer '%s' from the inputs", input->name->text);
        }
    }
}

static const struct value *first_definition(const struct value *value)
{
    return value && value->redefines && value->redefines->graph == value->graph ? value->redefines
                                                                                : NULL;
}

static bool is_same_initializer(struct lint *lint, const struct finding *finding)
{
    const struct site *site = site_of(lint, finding);
    const struct tensor *repeat = site ? site->tensor : NULL;
    const struct value *first = repeat ? first_definition(repeat->value) : NULL;

    if (!first || !first->initializer)
        return false;

    struct arena *scratch = arena_scratch(lint->arena);
    bool is_same = payload_equal(scratch, first->initializer, repeat);
    arena_free(scratch);
    return is_same;
}

static bool is_same_input(struct lint *lint, const struct finding *finding)
{
    const struct site *site = site_of(lint, finding);

    if (!site || site->role != SITE_INPUT || site->graph != lint->model->graph)
        return false;

    const struct value *first = first_definition(site->declaration->value);
    return first && first->input &&
           same_text(type_text(lint->arena, first->input->type),
                     type_text(lint->arena, site->declaration->type));
}

static void remove_repeat(struct fixer *fixer, const struct finding *finding)
{
    const struct site *site = site_of(fixer->lint, finding);

    if (!fixer_claim(fixer, finding->span))
        return;
    splice_remove(fixer->splice, finding->span);
    fixer_log(fixer, "removed a repeat of %s '%s'", site->tensor ? "initializer" : "input",
              (site->tensor ? site->tensor->name : site->declaration->name)->text);
}

const struct repair removal_repairs[] = {
    {"dead-node", can_remove_node, remove_chains},
    {"unused-initializer", can_remove_initializers, remove_initializers},
    {"initializer-as-input", can_unlist, unlist_initializers},
    {"duplicate-initializer", is_same_initializer, remove_repeat},
    {"duplicate-definition", is_same_input, remove_repeat},
    {0},
};
