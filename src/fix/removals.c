/* Dropping what the outputs do not depend on. */
#include "fix/fixer.h"

#include "format/payload.h"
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
    splice_remove(fixer->splice, node->span);
    for (uint32_t i = 0; i < node->n_outputs; i++)
        if (node->outputs[i])
            remove_declaration(fixer, node->outputs[i]->info);
    fixer_log(fixer, "removed %s", node_label(fixer->arena, node));
}

struct chain {
    const struct graph *graph;
    const struct node **nodes;
    size_t count;
};

static void join_chain(struct fixer *fixer, struct chain *chain, const struct node *node)
{
    /* A read from a nested graph counts as one by the node that holds it. */
    while (node && node->graph != chain->graph)
        node = node->graph->owner;
    if (node && is_dead_node(node) && fixer_claim(fixer, node->span))
        *PUSH(fixer->arena, chain->nodes, chain->count) = node;
}

/* The dead nodes connected to this one; other chains may have been suppressed. */
static void remove_chain(struct fixer *fixer, const struct finding *finding)
{
    struct chain chain = {.graph = finding->node->graph};

    join_chain(fixer, &chain, finding->node);
    for (size_t next = 0; next < chain.count; next++) {
        const struct node *node = chain.nodes[next];

        remove_node(fixer, node);
        for (uint32_t i = 0; i < node->n_inputs; i++)
            if (node->inputs[i] && node->inputs[i]->graph == chain.graph)
                join_chain(fixer, &chain, node->inputs[i]->producer);
        for (uint32_t i = 0; i < node->n_outputs; i++)
            for (uint32_t k = 0; node->outputs[i] && k < node->outputs[i]->n_uses; k++)
                join_chain(fixer, &chain, node->outputs[i]->uses[k].node);
    }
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

static bool payload_equal(struct arena *arena, const struct tensor *a, const struct tensor *b)
{
    uint8_t first[4096], second[sizeof first];

    if (!a->is_readable || !b->is_readable || a->dtype != b->dtype || a->dtype == DTYPE_STRING ||
        a->rank != b->rank ||
        (a->rank && memcmp(a->dims, b->dims, (size_t)a->rank * sizeof *a->dims) != 0))
        return false;

    struct payload_reader *readers[] = {payload_open(arena, a), payload_open(arena, b)};
    for (size_t size; (size = payload_next(readers[0], first, sizeof first));)
        if (payload_next(readers[1], second, sizeof second) != size ||
            memcmp(first, second, size) != 0)
            return false;
    return true;
}

static bool is_same_initializer(struct lint *lint, const struct finding *finding)
{
    const struct site *site = site_of(lint, finding);
    const struct tensor *repeat = site ? site->tensor : NULL;
    const struct value *first = repeat ? first_definition(repeat->value) : NULL;

    return first && first->initializer && payload_equal(lint->arena, first->initializer, repeat);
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
    {"dead-node", can_remove_node, remove_chain},
    {"unused-initializer", can_remove_initializers, remove_initializers},
    {"initializer-as-input", can_unlist, unlist_initializers},
    {"duplicate-initializer", is_same_initializer, remove_repeat},
    {"duplicate-definition", is_same_input, remove_repeat},
    {0},
};
