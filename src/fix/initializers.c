/* Making initializers and the inputs that stand for them agree. */
#include "fix/fixer.h"

#include "fix/retype.h"

static bool is_describable(const struct tensor *tensor)
{
    return tensor && tensor->dtype && tensor->count >= 0;
}

static bool is_unlisted(const struct tensor *tensor)
{
    return tensor->value && !tensor->value->input && !tensor->value->redefines &&
           tensor->name->length;
}

static bool can_list(struct lint *lint, const struct finding *finding)
{
    const struct site *site = site_of(lint, finding);

    for (uint32_t i = 0; site && i < site->graph->n_initializers; i++)
        if (is_unlisted(site->graph->initializers[i]) &&
            !is_describable(site->graph->initializers[i]))
            return false;
    return site && !site->graph->n_sparse_initializers;
}

/* Raising the IR version would do too, but would shut out the runtimes that the model was made for.
 */
static void list_initializers(struct fixer *fixer, const struct finding *finding)
{
    const struct graph *graph = site_of(fixer->lint, finding)->graph;

    for (uint32_t i = 0; i < graph->n_initializers; i++) {
        const struct tensor *tensor = graph->initializers[i];

        if (!is_unlisted(tensor) || !fixer_claim(fixer, tensor->span))
            continue;
        fixer_declare(fixer, graph, GRAPH_INPUT, tensor->name,
                      type_of_stored(fixer->arena, tensor->dtype, tensor->dims, tensor->rank));
        fixer_log(fixer, "listed initializer '%s' as an input", tensor->name->text);
    }
}

static const struct value *value_at(struct lint *lint, const struct finding *finding)
{
    const struct site *site = site_of(lint, finding);

    if (site && site->tensor)
        return site->tensor->value;
    return site && site->declaration ? site->declaration->value : NULL;
}

static bool can_match_input(struct lint *lint, const struct finding *finding)
{
    const struct value *value = value_at(lint, finding);

    return value && value->input && is_describable(value->initializer);
}

static void match_input(struct fixer *fixer, const struct finding *finding)
{
    const struct value *value = value_at(fixer->lint, finding);
    const struct tensor *tensor = value->initializer;

    retype(fixer, "input", value->input,
           type_of_stored(fixer->arena, tensor->dtype, tensor->dims, tensor->rank));
}

const struct repair initializer_repairs[] = {
    {"initializer-not-input", can_list, list_initializers},
    {"initializer-input-mismatch", can_match_input, match_input},
    {0},
};
