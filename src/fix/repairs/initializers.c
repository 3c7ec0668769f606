/* Making initializers and the inputs that stand for them agree. */
#include "fix/repairs.h"

#include "fix/retype.h"

static bool is_describable(const struct tensor *tensor)
{
    return tensor && tensor->dtype && tensor->count >= 0;
}

static bool is_unlisted(const struct tensor *tensor)
{
    return tensor->value && !tensor->value->extra->input && !tensor->value->extra->redefines &&
           tensor->name->length;
}

static enum safety can_list(struct lint *lint, const struct finding *finding)
{
    const struct graph *graph = finding->subject.graph;

    (void)lint;
    for (uint32_t i = 0; i < graph->n_initializers; i++)
        if (is_unlisted(graph->initializers[i]) && !is_describable(graph->initializers[i]))
            return REPAIR_NONE;
    return safe_if(!graph->n_sparse_initializers);
}

/* Raising the IR version would do too, but would shut out the runtimes that the model was made for.
 */
static void list_initializers(struct fixer *fixer, const struct finding *finding)
{
    const struct graph *graph = finding->subject.graph;

    for (uint32_t i = 0; i < graph->n_initializers; i++) {
        const struct tensor *tensor = graph->initializers[i];

        if (!is_unlisted(tensor) || !fixer_claim(fixer, tensor))
            continue;
        edit_declare(fixer->edit, graph, ROLE_INPUT, tensor->value,
                     type_of_tensor(fixer->arena, tensor));
        fixer_log(fixer, "listed initializer '%s' as an input", tensor->name->text);
    }
}

static enum safety can_match_input(struct lint *lint, const struct finding *finding)
{
    const struct value *value = finding->subject.value;

    (void)lint;
    return safe_if(value && value->extra->input && is_describable(value->extra->initializer));
}

static void match_input(struct fixer *fixer, const struct finding *finding)
{
    const struct value *value = finding->subject.value;
    const struct tensor *tensor = value->extra->initializer;

    retype(fixer, "input", value->extra->input, type_of_tensor(fixer->arena, tensor));
}

const struct repair repair_initializer_not_input = {can_list, list_initializers, false};
const struct repair repair_initializer_input_mismatch = {can_match_input, match_input, false};
