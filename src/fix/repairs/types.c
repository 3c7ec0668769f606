/* Values of another element type than their readers, their declarations or their siblings have. */
#include "fix/repairs.h"
#include "fix/retype.h"
#include "format/payload.h"

#include <math.h>

enum { MOST_ELEMENTS = 1 << 16 };

static bool is_plain_float(enum dtype dtype)
{
    return dtype_is_float(dtype) && dtype_table[dtype].bits >= 16;
}

static bool is_lossless(enum dtype from, enum dtype to)
{
    int64_t from_lowest, from_highest, to_lowest, to_highest;

    if (is_plain_float(from) && is_plain_float(to))
        return dtype_table[to].bits > dtype_table[from].bits;
    return dtype_is_integer(from) && from != DTYPE_UINT64 && dtype_is_integer(to) &&
           dtype_int_range(from, &from_lowest, &from_highest) &&
           dtype_int_range(to, &to_lowest, &to_highest) && to_lowest <= from_lowest &&
           to_highest >= from_highest;
}

/* Reals may be rounded, but not to infinity; nor may a lone one, such as an epsilon, become 0. */
static bool is_kept(const struct tensor *tensor, double before, double after)
{
    if (!dtype_is_float(tensor->dtype))
        return before == after && fabs(before) <= 0x1p53;
    return isfinite(before) == isfinite(after) &&
           (tensor->count > 1 || (before == 0) == (after == 0));
}

/* NULL if the type cannot hold the elements. */
static const struct tensor *converted_small(struct store *store, struct arena *arena,
                                            const struct tensor *tensor, enum dtype dtype)
{
    const double *before = payload_reals(arena, tensor, MOST_ELEMENTS);
    const struct tensor *result =
        before ? store_reals(store, arena, layout_as(tensor, dtype), before) : NULL;
    const double *after = result ? payload_reals(arena, result, MOST_ELEMENTS) : NULL;

    for (int64_t i = 0; after && i < tensor->count; i++)
        if (!is_kept(tensor, before[i], after[i]))
            return NULL;
    return after ? result : NULL;
}

static bool is_weight(const struct tensor *tensor, enum dtype dtype)
{
    return !payload_is_small(tensor) && is_plain_float(tensor->dtype) && is_plain_float(dtype);
}

/* A weight's range is looked at only here, since `check` must stay cheap. */
static const struct tensor *converted(struct fixer *fixer, const struct tensor *tensor,
                                      enum dtype dtype)
{
    if (!is_weight(tensor, dtype))
        return converted_small(fixer->store, fixer->arena, tensor, dtype);
    if (!is_lossless(tensor->dtype, dtype)) {
        struct tensor_stats stats = weights_stats(fixer->weights, tensor);
        double largest = MAX(fabs(stats.lowest), fabs(stats.highest));
        const struct tensor *rounded =
            store_reals(fixer->store, fixer->arena, (struct layout){.dtype = dtype}, &largest);

        if (!isfinite(element_real(dtype, rounded->bytes, 0)))
            return NULL;
    }
    return store_rounded(fixer->store, fixer->arena, tensor, dtype);
}

static bool is_cast(const struct value *value)
{
    return value->producer && node_is(value->producer, "Cast") &&
           attr_holds(node_attr(value->producer, "to"), ATTR_INT);
}

static bool can_cast(const struct model *model, const struct graph *graph, enum dtype from,
                     enum dtype to)
{
    const struct function *function = graph->function;
    const struct op_signature *cast =
        op_find(DOMAIN_ONNX, "Cast",
                function ? opset_version(function->opsets, function->n_opsets, "")
                         : opset_version(model->opsets, model->n_opsets, ""));

    /* The first version takes the type's name. */
    return cast && cast->since > 1 && op_constraints(cast)[0].allowed[FORM_TENSOR] >> from & 1 &&
           op_constraints(cast)[1].allowed[FORM_TENSOR] >> to & 1;
}

/* Whether a later version of the node takes the input as it is. */
static bool is_for_later_opset(struct lint *lint, const struct finding *finding)
{
    return finding->remedy->number && can_raise_opset(lint, finding->node, finding->remedy->number);
}

/* Whether the node would then compute in another type, and so wrap round or round otherwise. */
static bool changes_arithmetic(const struct finding *finding)
{
    const struct op_signature *signature =
        finding->fault == FAULT_TYPE_NOT_ALLOWED ? finding->node->op->signature : NULL;

    return signature && op_output(signature, 0) &&
           op_input(signature, finding->remedy->slot)->constraint ==
               op_output(signature, 0)->constraint;
}

enum safety judge_conversion(struct lint *lint, const struct finding *finding,
                             const struct value *value)
{
    const struct tensor *tensor = fixed_tensor(lint->model, value);
    enum dtype from = lint_fact(lint, value)->dtype, to = finding->remedy->dtype;
    bool is_declared = finding->remedy->kind == REMEDY_CONVERT_VALUE;

    if (is_for_later_opset(lint, finding))
        return REPAIR_SAFE;
    if (!from || !to || from == DTYPE_STRING || to == DTYPE_STRING ||
        lint_fact(lint, value)->kind != TYPE_TENSOR)
        return REPAIR_NONE;
    if (tensor) {
        if (!is_weight(tensor, to) &&
            !converted_small(store_open(lint->arena), lint->arena, tensor, to))
            return REPAIR_NONE;
        /* A whole real beside integers may as well mean that those were to be reals. */
        return (finding->fault == FAULT_TYPE_MISMATCH && dtype_is_float(from) &&
                !dtype_is_float(to)) ||
                       changes_arithmetic(finding)
                   ? REPAIR_UNSAFE
                   : REPAIR_SAFE;
    }
    if (finding->fault == FAULT_QUANT_ZERO_POINT_TYPE || (is_declared && !value->producer) ||
        !can_cast(lint->model, value->graph, from, to))
        return REPAIR_NONE;
    /* There, the declaration and a reader agree. */
    if (is_declared && (is_cast(value) || (is_plain_float(from) && is_plain_float(to))))
        return REPAIR_SAFE;
    return is_lossless(from, to) && !changes_arithmetic(finding) ? REPAIR_SAFE : REPAIR_UNSAFE;
}

static void retarget_cast(struct fixer *fixer, const struct value *value, enum dtype dtype)
{
    edit_set_int(fixer->edit, value->producer, "to", dtype);
    if (value->extra->info)
        edit_retype(fixer->edit, value->extra->info,
                    type_with_dtype(fixer->arena, value->extra->info->type, dtype));
    fixer_log(fixer, "made %s cast to %s", node_label(fixer->arena, value->producer),
              dtype_name(dtype));
}

static void convert_stored(struct fixer *fixer, const struct finding *finding,
                           const struct value *value)
{
    const struct remedy *remedy = finding->remedy;
    const struct tensor *tensor = converted(fixer, value_tensor(value), remedy->dtype);

    if (!tensor)
        return;
    if (remedy->kind == REMEDY_CONVERT_INPUT)
        set_stored_input(fixer, finding->node, remedy->slot, tensor);
    else
        edit_replace(fixer->edit, value,
                     edit_constant(fixer->edit, value->graph, value->name->text, tensor));
    fixer_log(fixer, "stored '%s' as %s", value->name->text, dtype_name(remedy->dtype));
}

void make_conversion(struct fixer *fixer, const struct finding *finding)
{
    struct edit *edit = fixer->edit;
    const struct remedy *remedy = finding->remedy;
    const struct node *node = finding->node;
    bool is_for_all = remedy->kind == REMEDY_CONVERT_VALUE;
    const struct value *value = is_for_all ? finding->subject.value : node->inputs[remedy->slot];

    if (is_for_later_opset(fixer->lint, finding)) {
        raise_opset(fixer, node, remedy->number);
    } else if (fixed_tensor(fixer->model, value)) {
        convert_stored(fixer, finding, value);
    } else if (is_cast(value) && (is_for_all || (value->n_uses == 1 && !value->is_returned &&
                                                 finding->has_unsafe_fix))) {
        retarget_cast(fixer, value, remedy->dtype);
    } else if (is_for_all) {
        const struct value *raw = edit_detach(edit, value->producer, value->slot);

        edit_cast_into(edit, value->producer, raw, value, remedy->dtype);
        fixer_log(fixer, "cast '%s' to %s", value->name->text, dtype_name(remedy->dtype));
    } else {
        edit_set_input(edit, node, remedy->slot, edit_cast(edit, node, value, remedy->dtype));
        fixer_log(fixer, "cast '%s' to %s for %s", value->name->text, dtype_name(remedy->dtype),
                  node_label(fixer->arena, node));
    }
    if (finding->has_unsafe_fix)
        fixer_assume(fixer, "'%s' was meant to be %s", value->name->text,
                     dtype_name(remedy->dtype));
}

static void cast_output(struct fixer *fixer, const struct graph *graph,
                        const struct declaration *output, enum dtype dtype)
{
    const struct value *value = output->value;
    const struct value *cast = edit_value(fixer->edit, graph, value->name->text);

    edit_cast_into(fixer->edit, value->producer, value, cast, dtype);
    edit_redirect(fixer->edit, output, cast);
    edit_retype(fixer->edit, output, type_with_dtype(fixer->arena, output->type, dtype));
    fixer_log(fixer, "cast output '%s' to %s", output->name->text, dtype_name(dtype));
}

/* Callers go by the declared type, so a Cast that only rounds keeps the promise to them. */
enum safety judge_output_type(struct lint *lint, const struct declaration *output)
{
    const struct value *value = output->value;
    const struct fact *fact = lint_fact(lint, value);

    if (value->extra->input || value->graph->function)
        return REPAIR_NONE;
    if (value->graph->owner)
        return REPAIR_SAFE;
    return output->type->kind == TYPE_TENSOR && fact->kind == TYPE_TENSOR &&
                   can_cast(lint->model, value->graph, fact->dtype, output->type->dtype) &&
                   ((is_plain_float(fact->dtype) && is_plain_float(output->type->dtype)) ||
                    is_lossless(fact->dtype, output->type->dtype))
               ? REPAIR_SAFE
               : REPAIR_UNSAFE;
}

void mend_output_type(struct fixer *fixer, const struct declaration *output)
{
    const struct value *value = output->value;
    bool is_safe = judge_output_type(fixer->lint, output) == REPAIR_SAFE;

    if (is_safe && !value->graph->owner) {
        cast_output(fixer, value->graph, output, output->type->dtype);
        return;
    }
    retype(fixer, "output", output,
           type_refined(fixer->lint, output->type, lint_fact(fixer->lint, value), REFINE_ALL));
    if (!is_safe)
        fixer_assume(fixer, "callers can take the type that is computed");
}

static const struct graph *branch_of(const struct node *node, const char *name)
{
    const struct attr *attr = node_attr(node, name);

    return attr_holds(attr, ATTR_GRAPH) ? attr->graphs[0] : NULL;
}

/* The type that an If's output should have, if its branches give two: as declared, else the wider.
 */
static enum dtype common_dtype(struct lint *lint, const struct node *node, uint32_t slot)
{
    const struct graph *branches[] = {branch_of(node, "then_branch"),
                                      branch_of(node, "else_branch")};
    const struct value *output = node->outputs[slot];
    enum dtype dtypes[2];

    for (int i = 0; i < 2; i++) {
        if (!branches[i] || slot >= branches[i]->n_outputs)
            return DTYPE_UNKNOWN;

        const struct fact *fact = lint_fact(lint, branches[i]->outputs[slot].value);
        dtypes[i] = fact->kind == TYPE_TENSOR ? fact->dtype : DTYPE_UNKNOWN;
    }

    const struct declaration *declared = !output                 ? NULL
                                         : output->extra->output ? output->extra->output
                                                                 : output->extra->info;
    if (!dtypes[0] || !dtypes[1] || dtypes[0] == dtypes[1])
        return DTYPE_UNKNOWN;
    for (int i = 0; i < 2; i++)
        if (declared && declared->type && declared->type->dtype == dtypes[i])
            return dtypes[i];
    return is_lossless(dtypes[0], dtypes[1])   ? dtypes[1]
           : is_lossless(dtypes[1], dtypes[0]) ? dtypes[0]
                                               : DTYPE_UNKNOWN;
}

static enum safety can_join_branches(struct lint *lint, const struct finding *finding)
{
    const struct node *node = finding->node;

    for (uint32_t slot = 0; node && !node->graph->function && slot < node->n_outputs; slot++)
        if (common_dtype(lint, node, slot))
            return REPAIR_UNSAFE;
    return REPAIR_NONE;
}

static void convert_result(struct fixer *fixer, const struct graph *branch,
                           const struct declaration *output, enum dtype dtype)
{
    if (is_cast(output->value) && !output->value->n_uses && output->value->graph == branch) {
        retarget_cast(fixer, output->value, dtype);
        edit_retype(fixer->edit, output, type_with_dtype(fixer->arena, output->type, dtype));
    } else {
        cast_output(fixer, branch, output, dtype);
    }
}

static void join_branches(struct fixer *fixer, const struct finding *finding)
{
    const struct node *node = finding->node;
    uint32_t count = fixer_claim(fixer, node) ? node->n_outputs : 0;

    for (uint32_t slot = 0; slot < count; slot++) {
        enum dtype dtype = common_dtype(fixer->lint, node, slot);

        for (int i = 0; dtype && i < 2; i++) {
            const struct graph *branch = branch_of(node, i ? "else_branch" : "then_branch");

            if (lint_fact(fixer->lint, branch->outputs[slot].value)->dtype == dtype)
                continue;
            convert_result(fixer, branch, &branch->outputs[slot], dtype);
            fixer_assume(fixer, "both branches of %s were to give %s",
                         node_label(fixer->arena, node), dtype_name(dtype));
        }
    }
}

const struct repair repair_if_branch_type = {can_join_branches, join_branches, false};
