/* Says which input has the wrong type, once for each cause, and how to mend it. */
#include "model/describe.h"
#include "shapes/constraints.h"
#include "shapes/walk.h"

/* The first later opset at which the operator takes that type in that slot, or 0. */
static int opset_allowing(const struct op_signature *signature, uint32_t slot,
                          const struct fact *fact)
{
    size_t count;
    const struct op_signature *versions = op_versions(signature->domain, signature->name, &count);

    for (const struct op_signature *later = signature + 1; later < versions + count; later++) {
        const struct op_formal *formal = op_input(later, slot);

        if (formal && !later->is_deprecated &&
            same_text(formal->name, op_input(signature, slot)->name) &&
            constraint_allows(&op_constraints(later)[formal->constraint], fact))
            return later->since;
    }
    return 0;
}

static void help_convert(struct infer *in, struct finding *finding, uint32_t slot, enum dtype dtype,
                         int opset)
{
    const struct value *value = in->node->inputs[slot];
    const char *type = dtype ? dtype_name(dtype) : "one of these";

    finding_remedy(
        finding, (struct remedy){
                     .kind = REMEDY_CONVERT_INPUT, .slot = slot, .dtype = dtype, .number = opset});
    if (value_tensor(value))
        finding_help(finding, "Store '%s' as %s.", value->name->text, type);
    else if (value->producer && node_is(value->producer, "Cast"))
        finding_help(finding, "Make %s cast to %s.", node_label(in->arena, value->producer), type);
    else
        finding_help(finding, "Cast '%s' to %s before this node.", value->name->text, type);
}

/* The only one allowed, or else the usual one of the same class; DTYPE_UNKNOWN if there is none. */
static enum dtype nearest_dtype(enum dtype dtype, uint32_t allowed)
{
    enum dtype usual = dtype_is_float(dtype) ? DTYPE_FLOAT : DTYPE_INT64;

    if (__builtin_popcount(allowed) == 1)
        return (enum dtype)__builtin_ctz(allowed);
    return allowed >> usual & 1 ? usual : DTYPE_UNKNOWN;
}

static bool slot_takes(const struct infer *in, uint32_t slot, uint32_t operand)
{
    const struct op_signature *signature = in->node->op->signature;
    const struct op_formal *formal = op_input(signature, slot);

    return formal && infer_input(in, operand)->dtype &&
           constraint_allows(&op_constraints(signature)[formal->constraint],
                             infer_input(in, operand));
}

/* Converting an operand that is merely in the wrong place gives a model that runs, and is wrong. */
static bool help_swap(struct infer *in, struct finding *finding, uint32_t slot)
{
    const struct node *node = in->node;

    for (int is_sure = 1; is_sure >= 0; is_sure--) {
        for (uint32_t other = 0; other < node->n_inputs; other++) {
            if (!slot_takes(in, slot, other) || !slot_takes(in, other, slot) ||
                slot_takes(in, other, other) == is_sure)
                continue;

            const char *names =
                arena_printf(in->arena, "'%s' as %s and '%s' as %s",
                             node_input_name(node, other)->text, infer_input_name(in, slot),
                             node_input_name(node, slot)->text, infer_input_name(in, other));
            if (is_sure)
                finding_help(finding, "Two inputs are in each other's place. Pass %s.", names);
            else
                finding_note(finding, "if the inputs are out of order, the types would fit with %s",
                             names);
            return is_sure;
        }
    }
    return false;
}

/* A value of the wrong type fails at each of its readers, and is mended in one place. */
static struct finding **mismatch_of(struct infer *in, uint32_t slot)
{
    struct walk *walk = in->walk;
    const struct value *value = in->node->inputs[slot];

    if (walk->frame || walk->pass != PASS_FINAL || value_tensor(value))
        return NULL;
    if (!walk->mismatches)
        walk->mismatches = NEW_ARRAY(in->arena, struct finding *, walk->model->n_values);
    return &walk->mismatches[value->id];
}

void types_fail_not_allowed(struct infer *in, uint32_t slot, const struct op_constraint *constraint)
{
    const struct fact *input = infer_input(in, slot);
    const char *allowed = constraint_expectation(in->arena, constraint, input);
    const char *type = fact_type_text(in->arena, input);

    if (in->has_failed || declared_explains_type(in, slot, constraint->allowed[FORM_TENSOR]))
        return;

    struct finding **earlier = mismatch_of(in, slot);
    if (earlier && *earlier && (*earlier)->fault == FAULT_TYPE_NOT_ALLOWED) {
        if ((*earlier)->n_notes < FINDING_TENSORS)
            finding_note(*earlier, "%s refuses it too", node_label(in->arena, in->node));
        in->has_failed = true;
        return;
    }

    struct finding *finding =
        infer_fail(in, FAULT_TYPE_NOT_ALLOWED, "%s of %s is %s, expected %s",
                   infer_input_name(in, slot), in->node->op->signature->name, type, allowed);
    int opset = opset_allowing(in->node->op->signature, slot, input);
    infer_blame(in, finding, slot);
    if (help_swap(in, finding, slot))
        return;
    if (earlier && !*earlier)
        *earlier = finding;
    if (opset)
        finding_note(finding, "%s takes %s from opset %d, and the model imports %d",
                     in->node->op->signature->name, type, opset, in->opset);
    if (input->kind == TYPE_TENSOR && constraint->allowed[FORM_TENSOR])
        help_convert(in, finding, slot,
                     nearest_dtype(input->dtype, constraint->allowed[FORM_TENSOR]), opset);
}

/* Of two inputs that should agree, whether the first is the odd one: outvoted, or a constant. */
static bool first_is_odd(struct infer *in, uint32_t first, uint32_t second)
{
    const struct node *node = in->node;
    uint8_t constraint = op_input(node->op->signature, first)->constraint;
    int votes = 0;

    for (uint32_t i = 0; i < node->n_inputs; i++)
        if (op_input(node->op->signature, i)->constraint == constraint)
            votes += fact_types_differ(infer_input(in, i), infer_input(in, first)) -
                     fact_types_differ(infer_input(in, i), infer_input(in, second));
    if (votes)
        return votes > 0;
    return value_tensor(node->inputs[first]) && !value_tensor(node->inputs[second]);
}

static bool joins_mismatch(struct infer *in, uint32_t slot, uint32_t other)
{
    struct finding **earlier = mismatch_of(in, slot);

    if (!earlier || !*earlier || (*earlier)->node == in->node ||
        (*earlier)->fault != FAULT_TYPE_MISMATCH)
        return false;
    if ((*earlier)->n_notes < FINDING_TENSORS) {
        finding_note(*earlier, "%s also combines '%s' with the %s '%s'",
                     node_label(in->arena, in->node), node_input_name(in->node, slot)->text,
                     fact_type_text(in->arena, infer_input(in, other)),
                     node_input_name(in->node, other)->text);
        finding_tensor(*earlier, node_input_name(in->node, other));
    }
    in->has_failed = true;
    return true;
}

void types_fail_mismatch(struct infer *in, uint32_t first, uint32_t second)
{
    if (in->has_failed || declared_explains_type(in, first, 1U << infer_input(in, second)->dtype) ||
        declared_explains_type(in, second, 1U << infer_input(in, first)->dtype))
        return;

    bool is_zero_point = strstr(infer_input_name(in, second), "zero_point");
    if (!is_zero_point && (joins_mismatch(in, first, second) || joins_mismatch(in, second, first)))
        return;

    bool swaps = !is_zero_point && first_is_odd(in, first, second);
    uint32_t odd = swaps ? first : second, other = swaps ? second : first;
    const char *expected = fact_type_text(in->arena, infer_input(in, other));
    struct finding *finding =
        infer_fail(in, is_zero_point ? FAULT_QUANT_ZERO_POINT_TYPE : FAULT_TYPE_MISMATCH,
                   "%s of %s is %s, expected %s like %s", infer_input_name(in, odd),
                   in->node->op->signature->name, fact_type_text(in->arena, infer_input(in, odd)),
                   expected, infer_input_name(in, other));

    infer_blame(in, finding, odd);
    infer_blame(in, finding, other);
    for (int i = 0; i < 2 && !is_zero_point; i++) {
        struct finding **mark = mismatch_of(in, i ? second : first);

        if (mark && !*mark)
            *mark = finding;
    }
    if (infer_input(in, odd)->kind == TYPE_TENSOR && infer_input(in, other)->kind == TYPE_TENSOR)
        help_convert(in, finding, odd, infer_input(in, other)->dtype, 0);
}
