#include "fix/dynamic/declare.h"

#include "fix/retype.h"
#include "flow/samples.h"

/* A name that no input has is the author's own, and says nothing untrue. */
static bool is_outdated(const struct inference *inference, const struct declared_dim *declared,
                        struct dim size)
{
    int named = symbol_named(inference, declared->param),
        own = dim_as_symbol(inference->pool, size);

    if (dim_is_const(size))
        return false;
    return declared->has_value ||
           (named >= 0 && own >= 0 && named != own && size_is_dynamic(inference->pool, size));
}

static const struct type *updated(struct fixer *fixer, const struct inference *inference,
                                  const struct declaration *declaration)
{
    const struct type *type = edit_declared_type(fixer->edit, declaration);
    const struct fact *fact = inference_fact(inference, declaration->value);

    for (int i = 0; type && type->rank == fact->rank && i < type->rank; i++) {
        if (!is_outdated(inference, &declaration->type->dims[i], fact->dims[i]))
            continue;

        int symbol = dim_as_symbol(inference->pool, fact->dims[i]);
        const char *text = !size_is_dynamic(inference->pool, fact->dims[i]) ? NULL
                           : symbol >= 0 ? dim_symbol_at(inference->pool, (size_t)symbol)->label
                                         : dim_whole_text(inference->pool, fact->dims[i]);
        type = type_with_dim(fixer->arena, type, i,
                             (struct declared_dim){.param = names_intern_text(&fixer->model->names,
                                                                              text ? text : "")});
    }
    return type;
}

static void update_list(struct fixer *fixer, const struct inference *inference,
                        const struct declaration *list, uint32_t count)
{
    for (const struct declaration *entry = list; entry && entry < list + count; entry++) {
        const struct type *type = entry->type ? updated(fixer, inference, entry) : NULL;

        if (!type || type == edit_declared_type(fixer->edit, entry))
            continue;
        if (list == fixer->model->graph->outputs)
            retype(fixer, "output", entry, type);
        else
            edit_retype(fixer->edit, entry, type);
    }
}

void declare_dynamic_sizes(struct fixer *fixer, const struct inference *inference)
{
    for (uint32_t i = 0; i < fixer->model->n_graphs; i++) {
        const struct graph *graph = fixer->model->graphs[i];

        update_list(fixer, inference, graph->outputs, graph->n_outputs);
        update_list(fixer, inference, graph->value_infos, graph->n_value_infos);
        if (i)
            update_list(fixer, inference, graph->inputs, graph->n_inputs);
    }
}
