/* More outputs. This comes early, since an exposed tensor keeps its nodes alive. */
#include "fix/retype.h"

#include <fnmatch.h>

static void expose(struct fixer *fixer, const struct value *value, bool *is_exposed)
{
    if (value->extra->output || is_exposed[value->id])
        return;
    is_exposed[value->id] = true;
    edit_declare(fixer->edit, value->graph, ROLE_OUTPUT, value, inferred_type(fixer, value));
    fixer_log(fixer, "added '%s' to the outputs", value->name->text);
}

static bool expose_matches(struct fixer *fixer, const char *glob, bool *is_exposed)
{
    const struct graph *graph = fixer->model->graph;
    bool is_matched = false;

    for (uint32_t i = 0; i < graph->n_values; i++) {
        if (graph->values[i]->producer && fnmatch(glob, graph->values[i]->name->text, 0) == 0) {
            expose(fixer, graph->values[i], is_exposed);
            is_matched = true;
        }
    }
    return is_matched;
}

static void expose_values(struct fixer *fixer)
{
    const struct word_list *words = &fixer->request->exposed;
    bool *is_exposed = NEW_ARRAY(fixer->arena, bool, fixer->model->n_values);

    for (size_t i = 0; i < words->count; i++) {
        const struct value *value = model_find_value(fixer->model, words->items[i]);

        if (value || !expose_matches(fixer, words->items[i], is_exposed))
            expose(fixer, fixer_find_value(fixer, words->items[i]), is_exposed);
    }
}

static bool is_wanted(const struct fixer *fixer)
{
    return fixer->request->exposed.count;
}

const struct pass pass_expose = {"expose", STAGE_CUT, is_wanted, expose_values};
