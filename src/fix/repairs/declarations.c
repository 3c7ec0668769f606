/* Declared types that are stale, missing or malformed. */
#include "fix/repairs.h"
#include "fix/retype.h"

static const char *const role_words[] = {"input", "output", "value_info"};

static const struct type *refined(struct lint *lint, const struct declaration *declaration,
                                  enum refinement refinement)
{
    return type_refined(lint, declaration->type, lint_fact(lint, declaration->value), refinement);
}

static bool is_output_type(const struct finding *finding)
{
    return finding->fault == FAULT_DECLARED_TYPE_MISMATCH &&
           finding->subject.declaration == finding->subject.value->extra->output;
}

/* Inference has decided whether the declaration or the node is more likely to be wrong. */
static enum safety is_stale(struct lint *lint, const struct finding *finding)
{
    if (finding->is_stale && is_output_type(finding))
        return judge_output_type(lint, finding->subject.declaration);
    return safe_if(finding->is_stale);
}

static void correct_value(struct fixer *fixer, const struct value *value)
{
    const struct declaration *info = value->extra->info;

    /* A function is called with many types, and one call's would be false of another. */
    if (info && value->graph->function) {
        if (fixer_claim(fixer, info)) {
            edit_undeclare(fixer->edit, info);
            fixer_log(fixer, "removed value_info '%s'", info->name->text);
        }
    } else if (info) {
        retype(fixer, "value_info", info, refined(fixer->lint, info, REFINE_ALL));
    }
    if (value->extra->output)
        retype(fixer, "output", value->extra->output,
               refined(fixer->lint, value->extra->output, REFINE_SHAPE));
}

/* The declarations at which the disputes start that are to be mended. */
static void *gather_disputes(struct lint *lint)
{
    struct names *starts = NEW(lint->arena, struct names);

    starts->arena = lint->arena;
    for (size_t i = 0; i < lint->findings.count; i++) {
        const struct finding *finding = lint->findings.items[i];

        if (finding->fixable && finding->is_stale && !is_output_type(finding))
            names_intern_text(starts, arena_printf(lint->arena, "%" PRIu32, finding->span.offset));
    }
    return starts;
}

/* One finding stands for every declaration downstream that is wrong for the same reason. */
static void correct_disputed(struct fixer *fixer, const struct finding *first)
{
    const struct names *wanted = lint_shared(fixer->lint, gather_disputes);

    if (is_output_type(first)) {
        mend_output_type(fixer, first->subject.declaration);
        return;
    }
    if (!fixer_first_visit(fixer, fixer->model->graph))
        return;
    for (uint32_t i = 0; i < fixer->model->n_graphs; i++) {
        const struct graph *graph = fixer->model->graphs[i];

        for (uint32_t k = 0; k < graph->n_values; k++) {
            const struct finding *finding =
                inference_dispute(fixer->lint->inference, graph->values[k]);

            if (finding && finding->fault == first->fault &&
                names_find(wanted, arena_printf(fixer->arena, "%" PRIu32, finding->span.offset)))
                correct_value(fixer, graph->values[k]);
        }
    }
}

static enum safety can_complete_output(struct lint *lint, const struct finding *finding)
{
    const struct declaration *output = finding->subject.declaration;

    if (!output || output->value->extra->output != output ||
        lint_fact(lint, output->value)->is_tainted)
        return REPAIR_NONE;

    const struct type *type = refined(lint, output, REFINE_SHAPE);
    return safe_if(type_is_whole(type) && (type->element || type->rank >= 0));
}

static void complete_output(struct fixer *fixer, const struct finding *finding)
{
    const struct declaration *output = finding->subject.declaration;

    retype(fixer, "output", output, refined(fixer->lint, output, REFINE_SHAPE));
}

/* An input's axis gets the name that --dim knows it by. Any other gets what inference knows. */
static const struct type *without_negatives(struct fixer *fixer, const struct type *old,
                                            const struct type *inferred, const struct name *input)
{
    if (!old)
        return NULL;

    struct type *type = arena_copy(fixer->arena, old, 1, sizeof *old);
    struct declared_dim *dims =
        arena_copy(fixer->arena, old->dims, (size_t)MAX(old->rank, 0), sizeof *dims);
    for (int i = 0; i < old->rank; i++) {
        if (!dims[i].has_value || dims[i].value >= 0)
            continue;
        dims[i] = (struct declared_dim){.param = names_intern(&fixer->model->names, "", 0)};
        if (input)
            dims[i].param = edit_fresh_name(fixer->edit,
                                            arena_printf(fixer->arena, "%s_dim%d", input->text, i));
        else if (inferred && inferred->rank == old->rank && inferred->dims[i].value >= 0)
            dims[i] = inferred->dims[i];
    }
    type->dims = dims;
    type->element = without_negatives(fixer, old->element, NULL, NULL);
    return type;
}

static void replace_negatives_in(struct fixer *fixer, const struct graph *graph, enum role role,
                                 const struct declaration *list, uint32_t count)
{
    bool is_fed = role == ROLE_INPUT && graph == fixer->model->graph;

    for (uint32_t i = 0; i < count; i++) {
        const struct declaration *entry = &list[i];
        const struct type *inferred =
            is_fed || graph->function ? NULL : refined(fixer->lint, entry, REFINE_SHAPE);

        retype(fixer, role_words[role], entry,
               without_negatives(fixer, entry->type, inferred, is_fed ? entry->name : NULL));
    }
}

static void replace_negatives(struct fixer *fixer, const struct finding *finding)
{
    const struct graph *graph = finding->subject.graph;

    if (!fixer_first_visit(fixer, graph))
        return;
    replace_negatives_in(fixer, graph, ROLE_INPUT, graph->inputs, graph->n_inputs);
    replace_negatives_in(fixer, graph, ROLE_OUTPUT, graph->outputs, graph->n_outputs);
    replace_negatives_in(fixer, graph, ROLE_INFO, graph->value_infos, graph->n_value_infos);
}

const struct repair repair_declared_type_mismatch = {is_stale, correct_disputed, false};
const struct repair repair_declared_shape_mismatch = {is_stale, correct_disputed, false};
const struct repair repair_output_dim_static = {can_complete_output, complete_output, false};
const struct repair repair_missing_io_type = {can_complete_output, complete_output, false};
const struct repair repair_negative_dim = {NULL, replace_negatives, false};
