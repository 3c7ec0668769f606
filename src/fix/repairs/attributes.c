/* Attributes that are malformed, repeated, missing or at odds with the rest of their node. */
#include "fix/neutral.h"
#include "fix/repairs.h"
#include "format/wire.h"
#include "model/fit.h"

#include <math.h>

static const struct op_attribute *wanted_for(const struct finding *finding)
{
    const struct node *node = finding->node;

    return node->op->status == NODE_OPERATOR
               ? op_attribute(node->op->signature, finding->subject.attr->name->text)
               : NULL;
}

/* The one number in a field that the attribute's type does not name, which the loader passed over.
 */
static bool read_stray_number(struct lint *lint, const struct attr *attr, struct attr *found)
{
    struct wire wire = wire_over(lint->model->window, attr->span);
    struct wire_field field;

    found->count = 1;
    if (attr->fields == 1U << ATTR_INT &&
        wire_find_last(wire, WIRE_TAG(field_of_attr(ATTR_INT), WIRE_VARINT), &field)) {
        found->type = ATTR_INT;
        found->ints = arena_copy(lint->arena, &field.value, 1, sizeof field.value);
        return true;
    }
    if (attr->fields == 1U << ATTR_FLOAT &&
        wire_find_last(wire, WIRE_TAG(field_of_attr(ATTR_FLOAT), WIRE_FIXED32), &field)) {
        found->type = ATTR_FLOAT;
        found->floats = arena_copy(lint->arena, &field.value, 1, sizeof(float));
        return true;
    }
    return false;
}

static bool convert_numbers(struct arena *arena, struct attr *attr, enum attr_type to)
{
    enum attr_type from = attr_type_single(attr->type);
    int64_t *ints = NEW_ARRAY(arena, int64_t, attr->count);
    float *floats = NEW_ARRAY(arena, float, attr->count);

    if (from == ATTR_INT && to == ATTR_FLOAT) {
        for (uint32_t i = 0; i < attr->count; i++)
            floats[i] = (float)attr->ints[i];
        attr->floats = floats;
        return true;
    }
    if (from != ATTR_FLOAT || to != ATTR_INT)
        return from == to;
    for (uint32_t i = 0; i < attr->count; i++) {
        if (attr->floats[i] != truncf(attr->floats[i]) || fabsf(attr->floats[i]) >= 0x1p63F)
            return false;
        ints[i] = (int64_t)attr->floats[i];
    }
    attr->ints = ints;
    return true;
}

/* The same values in the type that the operator takes. False if they do not fit it. */
static bool retyped(struct lint *lint, const struct finding *finding, struct attr *result)
{
    const struct attr *attr = finding->subject.attr;
    const struct op_attribute *wanted = wanted_for(finding);

    *result = *attr;
    result->span = (struct span){0};
    if (!attr->name->length || attr->reference || !attr->fields)
        return false;
    if (attr->fields != 1U << attr->type && !read_stray_number(lint, attr, result))
        return false;

    enum attr_type type = wanted ? wanted->type : result->type;
    if (!result->count || (result->count > 1 && !attr_type_is_list(type)) ||
        !convert_numbers(lint->arena, result, attr_type_single(type)))
        return false;
    result->type = type;
    return true;
}

static enum safety can_retype(struct lint *lint, const struct finding *finding)
{
    struct attr attr;

    return safe_if(finding->subject.attr && retyped(lint, finding, &attr));
}

static void retype_attribute(struct fixer *fixer, const struct finding *finding)
{
    struct attr attr;

    retyped(fixer->lint, finding, &attr);
    edit_set_attr(fixer->edit, finding->node, attr.name->text, &attr);
    fixer_log(fixer, "stored attribute '%s' of %s as %s", attr.name->text,
              node_label(fixer->arena, finding->node), attr_type_name(attr.type));
}

/* Outside a function there is nothing to refer to, and readers go by the value. */
static enum safety has_own_value(struct lint *lint, const struct finding *finding)
{
    const struct attr *attr = finding->subject.attr;

    (void)lint;
    return safe_if(attr && !finding->node->graph->function && attr->count &&
                   attr->fields == 1U << attr->type);
}

static void drop_reference(struct fixer *fixer, const struct finding *finding)
{
    struct attr attr = *finding->subject.attr;

    attr.span = (struct span){0};
    attr.reference = NULL;
    edit_set_attr(fixer->edit, finding->node, attr.name->text, &attr);
    fixer_log(fixer, "cleared the reference in attribute '%s' of %s", attr.name->text,
              node_label(fixer->arena, finding->node));
}

static enum safety can_keep_one(struct lint *lint, const struct finding *finding)
{
    const struct attr *attr = finding->subject.attr;

    /* Edits name an attribute by its text, which a NUL would end. */
    if (strlen(attr->name->text) != attr->name->length)
        return REPAIR_NONE;
    return spans_are_equal(lint, attr->span, node_attr(finding->node, attr->name->text)->span)
               ? REPAIR_SAFE
               : REPAIR_UNSAFE;
}

static void keep_last(struct fixer *fixer, const struct finding *finding)
{
    const struct node *node = finding->node;
    const struct attr *last = &node->attrs[node->n_attrs - 1];

    while (last->name != finding->subject.attr->name)
        last--;
    /* A copy that equals the first is mended with those that differ. */
    if (!finding->has_unsafe_fix &&
        !spans_are_equal(fixer->lint, last->span, finding->subject.attr->span))
        return;
    edit_set_attr(fixer->edit, node, last->name->text, last);
    fixer_log(fixer, "kept one attribute '%s' of %s", last->name->text,
              node_label(fixer->arena, node));
    if (finding->has_unsafe_fix)
        fixer_assume(fixer, "the last value was meant");
}

static bool is_neutral(const struct node *node, const struct attr *attr)
{
    size_t count, known = 0;
    const struct op_signature *versions =
        op_versions(node->op->signature->domain, node->op->signature->name, &count);

    for (size_t i = 0; i < count; i++)
        known += op_attribute(&versions[i], attr->name->text) != NULL;
    if (!known || attr->reference)
        return false;
    /* Without an axis, the old broadcasting is the new. */
    return attr_is_neutral(attr) || (name_is(attr->name, "broadcast") && !node_attr(node, "axis"));
}

static enum safety can_mend_unknown(struct lint *lint, const struct finding *finding)
{
    const struct node *node = finding->node;

    return safe_if(node->op->status == NODE_OPERATOR && finding->subject.attr &&
                   (is_neutral(node, finding->subject.attr) || opset_that_fits(lint, node)));
}

static void mend_unknown(struct fixer *fixer, const struct finding *finding)
{
    const struct attr *attr = finding->subject.attr;

    if (!is_neutral(finding->node, attr)) {
        raise_opset_for(fixer, finding);
        return;
    }
    edit_remove_attr(fixer->edit, finding->node, attr->name->text);
    fixer_log(fixer, "removed attribute '%s' of %s, which held the default", attr->name->text,
              node_label(fixer->arena, finding->node));
}

/* The one axis on which the inputs are known to differ; -1 for none, and -2 for several. */
static int differing_axis(struct lint *lint, const struct node *node)
{
    const struct fact *first = lint_fact(lint, node_input(node, 0));
    int found = -1;

    for (uint32_t slot = 1; slot < node->n_inputs; slot++) {
        const struct fact *other = lint_fact(lint, node->inputs[slot]);

        for (int axis = 0; other->rank == first->rank && axis < first->rank; axis++)
            if (axis != found &&
                dim_is(dim_eq(lint->pool, first->dims[axis], other->dims[axis]), 0))
                found = found == -1 ? axis : -2;
    }
    return found;
}

static bool remedy_for_missing(struct lint *lint, const struct node *node, struct remedy *remedy)
{
    const struct fact *first = lint_fact(lint, node_input(node, 0));
    const struct fact *recurrence = lint_fact(lint, node_input(node, 2));
    const struct value *output = node_output(node, 0);
    const struct declaration *declared = !output                 ? NULL
                                         : output->extra->output ? output->extra->output
                                                                 : output->extra->info;

    if (node_has(node, OP_RECURRENT) && recurrence->rank == 3 &&
        dim_is_const(recurrence->dims[2])) {
        *remedy =
            (struct remedy){.attribute = "hidden_size", .number = recurrence->dims[2].constant};
    } else if (node_is(node, "Concat") && (first->rank == 1 || differing_axis(lint, node) >= 0)) {
        *remedy =
            (struct remedy){.attribute = "axis", .number = MAX(differing_axis(lint, node), 0)};
    } else if (node_is(node, "Concat") && differing_axis(lint, node) == -1) {
        *remedy =
            (struct remedy){.attribute = "axis",
                            .number = 1,
                            .assumption = "the axis is 1, as it was by default before opset 4"};
    } else if (node_is(node, "Cast") && declared && declared->type && declared->type->dtype) {
        *remedy = (struct remedy){.attribute = "to",
                                  .number = declared->type->dtype,
                                  .assumption = "the declared type is the one meant"};
    } else {
        return false;
    }
    return !node_attr(node, remedy->attribute);
}

static bool remedy_for_conflict(const struct node *node, struct remedy *remedy)
{
    const struct attr *pads = node_attr(node, "pads");

    if (node_is(node, "Split") && node->op->opset >= 18 && !node_input(node, 1))
        *remedy = (struct remedy){.attribute = "num_outputs", .number = node->n_outputs};
    else if (node_is(node, "Split") && node_attr_int(node, "num_outputs", 0) == node->n_outputs)
        *remedy = (struct remedy){.kind = REMEDY_REMOVE_ATTRIBUTE, .attribute = "num_outputs"};
    else if (pads && !same_text(node_attr_text(node, "auto_pad", "NOTSET"), "NOTSET") &&
             attr_holds_only(pads, 0))
        *remedy = (struct remedy){.kind = REMEDY_REMOVE_ATTRIBUTE, .attribute = "pads"};
    else
        return false;
    return remedy->kind == REMEDY_REMOVE_ATTRIBUTE || !node_attr(node, remedy->attribute);
}

static bool remedy_for_value(const struct node *node, struct remedy *remedy)
{
    /* If 1 does not fit the channels, their finding gives the number that does. */
    if (node_has(node, OP_CONVOLUTION) && node_attr_int(node, "group", 1) < 1)
        *remedy = (struct remedy){
            .attribute = "group", .number = 1, .assumption = "the weights imply the groups"};
    else if (node_is(node, "Mod") && !node_attr_int(node, "fmod", 0))
        *remedy = (struct remedy){.attribute = "fmod",
                                  .number = 1,
                                  .assumption = "the result may have the sign of the dividend"};
    else
        return false;
    return true;
}

static bool find_remedy(struct lint *lint, const struct finding *finding, struct remedy *remedy)
{
    if (!finding->node || finding->node->op->status != NODE_OPERATOR)
        return false;
    if (finding->fault == FAULT_OPERATOR_ARGUMENTS)
        return remedy_for_conflict(finding->node, remedy);
    if (finding->fault == FAULT_ATTRIBUTE_VALUE)
        return remedy_for_value(finding->node, remedy);
    return !finding->node->graph->function && remedy_for_missing(lint, finding->node, remedy);
}

static enum safety has_remedy(struct lint *lint, const struct finding *finding)
{
    struct remedy remedy;

    if (!find_remedy(lint, finding, &remedy))
        return REPAIR_NONE;
    return remedy.assumption ? REPAIR_UNSAFE : REPAIR_SAFE;
}

static void set_attribute(struct fixer *fixer, const struct finding *finding)
{
    struct remedy remedy;

    if (find_remedy(fixer->lint, finding, &remedy) && fixer_claim(fixer, finding->node))
        follow_remedy(fixer, finding, &remedy);
}

const struct repair repair_attribute_type = {can_retype, retype_attribute, false};
const struct repair repair_attribute_reference = {has_own_value, drop_reference, false};
const struct repair repair_duplicate_attribute = {can_keep_one, keep_last, false};
const struct repair repair_unknown_attribute = {can_mend_unknown, mend_unknown, false};
const struct repair repair_attribute = {has_remedy, set_attribute, false};
