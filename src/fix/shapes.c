/* On request: fixed sizes, more outputs, and a declaration for every value. */
#include "base/suggest.h"
#include "fix/retype.h"

#include <fnmatch.h>

static void refine_all(struct fixer *fixer, const char *role, const struct declaration *list,
                       uint32_t count, enum refinement refinement)
{
    for (uint32_t i = 0; i < count; i++) {
        const struct declaration *entry = &list[i];
        const struct fact *fact = lint_fact(fixer->lint, entry->value);

        if (!fact->is_tainted &&
            !(refinement == REFINE_SIZES && entry->value && entry->value->initializer))
            retype(fixer, role, entry, type_refined(fixer->lint, entry->type, fact, refinement));
    }
}

static void refine_graph(struct fixer *fixer, const struct graph *graph, enum refinement refinement)
{
    refine_all(fixer, "output", graph->outputs, graph->n_outputs, refinement);
    refine_all(fixer, "value_info", graph->value_infos, graph->n_value_infos, refinement);
}

void pin_sizes(struct fixer *fixer)
{
    const struct model *model = fixer->model;

    if (!fixer->request->pins_sizes)
        return;
    fixer->repair = "sizes";
    refine_all(fixer, "input", model->graph->inputs, model->graph->n_inputs, REFINE_SIZES);
    for (uint32_t i = 0; i < model->n_graphs; i++)
        if (!model->graphs[i]->function)
            refine_graph(fixer, model->graphs[i], REFINE_SIZES);
}

static const struct type *inferred_type(struct fixer *fixer, const struct value *value)
{
    const struct fact *fact = lint_fact(fixer->lint, value);
    const struct type *type = value->info ? value->info->type : NULL;

    if (!fact->is_tainted)
        type = type_refined(fixer->lint, type, fact, REFINE_ALL);
    return type_is_whole(type) ? type : NULL;
}

/* Told that output's shape, ONNX Runtime runs a Normalizer in place and gets other results. */
static bool needs_declaration(const struct value *value)
{
    return value->producer && !value->info && !value->output && !value->is_ambiguous &&
           !name_is(value->producer->op_type, "Normalizer");
}

void write_shapes(struct fixer *fixer)
{
    if (!fixer->request->writes_shapes)
        return;
    fixer->repair = "infer-shapes";
    for (uint32_t i = 0; i < fixer->model->n_graphs; i++) {
        const struct graph *graph = fixer->model->graphs[i];
        size_t count = 0;

        if (graph->function)
            continue;
        refine_graph(fixer, graph, REFINE_SHAPE);
        for (uint32_t k = 0; k < graph->n_values; k++) {
            const struct value *value = graph->values[k];
            const struct type *type = needs_declaration(value) ? inferred_type(fixer, value) : NULL;

            if (type)
                fixer_declare(fixer, graph, GRAPH_VALUE_INFO, value->name, type);
            count += type != NULL;
        }
        if (count)
            fixer_log(fixer, "declared %zu value%s of %s", count, plural(count),
                      scope_label(fixer->arena, graph));
    }
}

static void expose(struct fixer *fixer, const struct value *value, bool *is_exposed)
{
    if (value->output || is_exposed[value->id])
        return;
    is_exposed[value->id] = true;
    fixer_declare(fixer, value->graph, GRAPH_OUTPUT, value->name, inferred_type(fixer, value));
    fixer_log(fixer, "added '%s' to the outputs", value->name->text);
}

static void expose_matches(struct fixer *fixer, const char *glob, bool *is_exposed)
{
    const struct graph *graph = fixer->model->graph;
    struct suggestion nearest = {.word = glob};
    bool is_matched = false;

    for (uint32_t i = 0; i < graph->n_values; i++) {
        const struct value *value = graph->values[i];

        if (value->producer && fnmatch(glob, value->name->text, 0) == 0) {
            expose(fixer, value, is_exposed);
            is_matched = true;
        } else if (!is_matched && !value->is_undefined) {
            suggest_offer(&nearest, value->name->text);
        }
    }
    if (!is_matched)
        arena_refuse(fixer->arena, REFUSAL_BAD_REQUEST, "the main graph has no tensor '%s'%s", glob,
                     suggestion_text(fixer->arena, &nearest));
}

void expose_values(struct fixer *fixer)
{
    const struct word_list *words = &fixer->request->exposed;
    bool *is_exposed = NEW_ARRAY(fixer->arena, bool, fixer->model->n_values);

    fixer->repair = "expose";
    for (size_t i = 0; i < words->count; i++) {
        const struct value *value = model_find_value(fixer->model, words->items[i]);

        if (value && !value->is_undefined)
            expose(fixer, value, is_exposed);
        else
            expose_matches(fixer, words->items[i], is_exposed);
    }
}
