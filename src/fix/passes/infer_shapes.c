/* A declaration for every value. */
#include "fix/retype.h"

/* Told that output's shape, ONNX Runtime runs a Normalizer in place and gets other results. */
static bool needs_declaration(const struct value *value)
{
    return value->producer && !value->extra->info && !value->extra->output &&
           !value->is_ambiguous && !name_is(value->producer->op->type, "Normalizer");
}

static const struct type *type_to_declare(struct fixer *fixer, const struct value *value)
{
    const struct type *type = inferred_type(fixer, value);

    if (!type || !fact_is_contested(lint_fact(fixer->lint, value)))
        return type;

    struct type *shapeless = arena_copy(fixer->arena, type, 1, sizeof *type);
    shapeless->rank = -1;
    return shapeless;
}

static void write_shapes(struct fixer *fixer)
{
    refine_declarations(fixer, REFINE_SHAPE);
    for (uint32_t i = 0; i < fixer->model->n_graphs; i++) {
        const struct graph *graph = fixer->model->graphs[i];
        size_t count = 0;

        if (graph->function)
            continue;
        for (uint32_t k = 0; k < graph->n_values; k++) {
            const struct value *value = graph->values[k];
            const struct type *type =
                needs_declaration(value) ? type_to_declare(fixer, value) : NULL;

            if (type)
                edit_declare(fixer->edit, graph, ROLE_INFO, value, type);
            count += type != NULL;
        }
        if (count)
            fixer_log(fixer, "declared %zu value%s of %s", count, plural(count),
                      scope_label(fixer->arena, graph));
    }
}

static bool is_wanted(const struct fixer *fixer)
{
    return fixer->request->writes_shapes;
}

const struct pass pass_infer_shapes = {"infer-shapes", STAGE_DECLARE, is_wanted, write_shapes};
