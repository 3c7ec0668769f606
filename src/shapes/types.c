/* Checks a node's types against its signature, and derives those of its outputs. */
#include "model/describe.h"
#include "model/fit.h"
#include "shapes/walk.h"

enum { FORM_OPEN = -1 };

static int wrapped_form(const struct fact *outer, int inner)
{
    if (outer->kind == TYPE_SEQUENCE && inner == FORM_MAP_FROM_INT64)
        return FORM_SEQUENCE_OF_MAP_FROM_INT64;
    if (outer->kind == TYPE_SEQUENCE && inner == FORM_MAP_FROM_STRING)
        return FORM_SEQUENCE_OF_MAP_FROM_STRING;
    if (outer->kind == TYPE_OPTIONAL && inner == FORM_SEQUENCE)
        return FORM_OPTIONAL_SEQUENCE;
    if (inner != FORM_TENSOR)
        return FORM_OPEN;
    if (outer->kind != TYPE_MAP)
        return outer->kind == TYPE_SEQUENCE ? FORM_SEQUENCE : FORM_OPTIONAL;
    if (outer->dtype == DTYPE_INT64)
        return FORM_MAP_FROM_INT64;
    return outer->dtype == DTYPE_STRING ? FORM_MAP_FROM_STRING : FORM_OPEN;
}

/* FORM_OPEN if the type is unknown, or is one that the tables cannot express. */
static int form_of(const struct fact *fact, enum dtype *dtype)
{
    *dtype = fact->dtype;
    if (fact->kind == TYPE_TENSOR)
        return FORM_TENSOR;
    if (fact->container)
        return wrapped_form(fact, form_of(&fact->container->element, dtype));
    return fact->kind == TYPE_SPARSE ? FORM_SPARSE : FORM_OPEN;
}

/* A bit for each form that allows some element type. */
static uint32_t allowed_forms(const struct op_constraint *constraint)
{
    uint32_t forms = 0;

    for (int form = 0; form < FORM_COUNT; form++)
        forms |= (uint32_t)(constraint->allowed[form] != 0) << form;
    return forms;
}

static bool only_tensors(const struct op_constraint *constraint)
{
    uint32_t others = 0;

    for (int form = FORM_TENSOR + 1; form < FORM_COUNT; form++)
        others |= constraint->allowed[form];
    return constraint->allowed[FORM_TENSOR] && !others;
}

static bool is_form_allowed(const struct op_constraint *constraint, const struct fact *fact)
{
    enum dtype dtype;
    int form = form_of(fact, &dtype);

    if (form == FORM_OPEN)
        return !fact->container || !only_tensors(constraint);
    if (dtype ? constraint->allowed[form] >> dtype & 1 : constraint->allowed[form])
        return true;
    return !allowed_forms(constraint);
}

static inline bool is_allowed(const struct op_constraint *constraint, const struct fact *fact)
{
    return (fact->kind == TYPE_TENSOR && constraint->allowed[FORM_TENSOR] >> fact->dtype & 1) ||
           is_form_allowed(constraint, fact);
}

/* The element types allowed in the fact's own form, if any are; else the forms. */
static const char *allowed_text(struct arena *arena, const struct op_constraint *constraint,
                                const struct fact *fact)
{
    enum dtype dtype;
    int own = form_of(fact, &dtype);

    if (own != FORM_OPEN && constraint->allowed[own])
        return form_text(arena, (enum type_form)own,
                         dtype_choices_text(arena, constraint->allowed[own]));

    struct buffer text = {.arena = arena};
    size_t count = (size_t)__builtin_popcount(allowed_forms(constraint)), index = 0;
    for (int form = 0; form < FORM_COUNT; form++) {
        if (constraint->allowed[form]) {
            buffer_separate(&text, index++, count, " or ");
            buffer_puts(&text, form_text(arena, (enum type_form)form,
                                         form == FORM_TENSOR ? "a tensor" : "..."));
        }
    }
    return buffer_text(&text);
}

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
            is_allowed(&op_constraints(later)[formal->constraint], fact))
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
           is_allowed(&op_constraints(signature)[formal->constraint], infer_input(in, operand));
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

static void fail_not_allowed(struct infer *in, uint32_t slot,
                             const struct op_constraint *constraint)
{
    const struct fact *input = infer_input(in, slot);
    const char *allowed = allowed_text(in->arena, constraint, input);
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

static void fail_mismatch(struct infer *in, uint32_t first, uint32_t second)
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

/* What a constraint says of a type that no input binds. */
static struct fact implied_type(struct arena *arena, const struct op_constraint *constraint)
{
    uint32_t forms = only_tensors(constraint) ? 1U << FORM_TENSOR : allowed_forms(constraint);

    if (forms != 1U << FORM_TENSOR && forms != 1U << FORM_SEQUENCE)
        return FACT_UNKNOWN;

    uint32_t dtypes = constraint->allowed[__builtin_ctz(forms)];
    struct fact tensor = fact_of_tensor_type(
        dtypes & (dtypes - 1) ? DTYPE_UNKNOWN : (enum dtype)__builtin_ctz(dtypes));
    if (forms == 1U << FORM_TENSOR)
        return tensor;
    return fact_of_container(arena, TYPE_SEQUENCE, &tensor, DIM_UNKNOWN, NULL);
}

static bool binds_type(const struct op_formal *formal)
{
    return formal->presence != FORMAL_VARIADIC || formal->is_homogeneous;
}

/* The type variables of a signature, a bit or an entry for each. */
struct bindings {
    uint32_t bound, broken;
    uint32_t slots[OP_MOST_CONSTRAINTS]; /* The input that bound it. */
};

static void bind_input(struct infer *in, struct bindings *bindings, uint32_t slot)
{
    const struct op_signature *signature = in->node->op->signature;
    const struct op_formal *formal = op_input(signature, slot);
    const struct fact *input = infer_input(in, slot);

    if (!formal || !input->kind)
        return;

    uint32_t bit = 1U << formal->constraint, *binder = &bindings->slots[formal->constraint];
    if (!is_allowed(&op_constraints(signature)[formal->constraint], input)) {
        fail_not_allowed(in, slot, &op_constraints(signature)[formal->constraint]);
        bindings->broken |= bit;
    } else if (!binds_type(formal) || (input->kind == TYPE_TENSOR && !input->dtype)) {
        return;
    } else if (!(bindings->bound & bit)) {
        bindings->bound |= bit;
        *binder = slot;
    } else if (fact_types_differ(infer_input(in, *binder), input)) {
        fail_mismatch(in, *binder, slot);
        bindings->broken |= bit;
    }
}

void types_apply_signature(struct infer *in)
{
    const struct node *node = in->node;
    const struct op_signature *signature = node->op->signature;
    struct bindings bindings;

    bindings.bound = bindings.broken = 0;
    for (uint32_t i = 0; i < node->n_inputs; i++)
        bind_input(in, &bindings, i);

    for (uint32_t i = 0; i < node->n_outputs; i++) {
        const struct op_formal *formal = op_output(signature, i);

        if (!formal)
            break;
        if (binds_type(formal) && (bindings.bound & ~bindings.broken) >> formal->constraint & 1)
            *infer_output(in, i) =
                fact_type(in->arena, infer_input(in, bindings.slots[formal->constraint]));
        else
            *infer_output(in, i) =
                implied_type(in->arena, &op_constraints(signature)[formal->constraint]);
    }
}

void types_check_output(struct infer *in, uint32_t slot, const struct fact *fact)
{
    const struct op_signature *signature = in->node->op->signature;
    const struct op_formal *formal = op_output(signature, slot);

    if (!formal || is_allowed(&op_constraints(signature)[formal->constraint], fact))
        return;
    /* Runtimes load a Constant as an initializer, of any type. The rule warns once. */
    if (in->opset < OPSET_OF_INTEGER_CONSTANTS && node_is(in->node, "Constant"))
        return;
    infer_fail(in, FAULT_TYPE_NOT_ALLOWED, "output %s of %s would be %s, expected %s", formal->name,
               signature->name, fact_type_text(in->arena, fact),
               allowed_text(in->arena, &op_constraints(signature)[formal->constraint], fact));
}
