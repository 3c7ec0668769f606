#include "fix/opset/conversion.h"

#include "fix/lower/lower.h"
#include "fix/neutral.h"
#include "format/payload.h"

#include <stdlib.h>

void refuse(struct conversion *c, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (!c->refusal)
        c->refusal = arena_vprintf(c->fixer->arena, format, arguments);
    va_end(arguments);
}

/* Nothing vouches for the arguments of a node at or after a fault, so it shows only types. */
static const struct fact *vouched_fact(const struct conversion *c, const struct value *value)
{
    const struct fact *fact = lint_fact(c->fixer->lint, value);
    bool is_tainted = false;

    for (uint32_t slot = 0; slot < c->node->n_outputs; slot++)
        is_tainted |= lint_fact(c->fixer->lint, c->node->outputs[slot])->is_tainted;
    if (!is_tainted)
        return fact;

    struct fact type = fact_type(c->fixer->arena, fact);
    return arena_copy(c->fixer->arena, &type, 1, sizeof type);
}

const struct fact *input_fact(const struct conversion *c, uint32_t slot)
{
    const struct value *value = node_input(c->node, slot);

    return slot ? lint_fact(c->fixer->lint, value) : vouched_fact(c, value);
}

const struct fact *output_fact(const struct conversion *c, uint32_t slot)
{
    return vouched_fact(c, node_output(c->node, slot));
}

void replace_with(struct conversion *c, const struct value *value)
{
    if (node_output(c->node, 0))
        edit_replace(c->edit, c->node->outputs[0], value);
    edit_remove(c->edit, c->node);
    c->is_replaced = true;
}

enum { LONGEST_LIST = 1 << 20 };

/* NULL if an earlier change has put something else in the slot. */
static const struct fact *unchanged_fact(struct conversion *c, uint32_t slot)
{
    const struct value *value = node_input(now(c), slot);

    return value && value == node_input(c->node, slot) && !value->extra->input ? input_fact(c, slot)
                                                                               : NULL;
}

const int64_t *known_ints(struct conversion *c, uint32_t slot, size_t *count)
{
    const struct tensor *tensor = fixed_tensor(c->fixer->model, node_input(now(c), slot));
    const struct fact *fact = unchanged_fact(c, slot);
    static const int64_t none[1];

    if (tensor) {
        *count = (size_t)tensor->count;
        return *count ? payload_ints(c->fixer->arena, tensor, LONGEST_LIST) : none;
    }

    const struct dim *elements = fact ? fact_elements(fact, count) : NULL;
    int64_t *values = elements ? NEW_ARRAY(c->fixer->arena, int64_t, *count + 1) : NULL;
    for (size_t i = 0; values && i < *count; i++) {
        if (!dim_is_const(elements[i]))
            return NULL;
        values[i] = elements[i].constant;
    }
    return values;
}

const double *known_reals(struct conversion *c, uint32_t slot, size_t *count)
{
    const struct tensor *tensor = fixed_tensor(c->fixer->model, node_input(now(c), slot));
    const struct fact *fact = unchanged_fact(c, slot);

    if (!tensor)
        return fact ? fact_reals(c->fixer->arena, fact, count) : NULL;
    *count = (size_t)tensor->count;
    return payload_reals(c->fixer->arena, tensor, LONGEST_LIST);
}

const struct value *real_list(struct conversion *c, const double *values, size_t count)
{
    return edit_reals(c->edit, c->node->graph, count ? "scales" : "empty", DTYPE_FLOAT, values,
                      count);
}

void ints_to_input(struct conversion *c, const char *name, uint32_t slot)
{
    const struct attr *attr = node_attr(now(c), name);

    /* An empty list means the same as none in an attribute, but not in an input. */
    if (attr && attr->count)
        edit_set_input(c->edit, c->node, slot,
                       edit_ints(c->edit, c->node->graph, attr->ints, attr->count));
    edit_remove_attr(c->edit, c->node, name);
}

void input_to_ints(struct conversion *c, uint32_t slot, const char *name)
{
    size_t count = 0;
    const int64_t *values = known_ints(c, slot, &count);

    if (node_input(now(c), slot) && !values)
        refuse(c, "%s would have to be an attribute, and is not constant", name);
    if (values && count)
        edit_set_ints(c->edit, c->node, name, values, count);
    if (slot < now(c)->n_inputs)
        edit_set_input(c->edit, c->node, slot, NULL);
}

int64_t axis_from_front(struct conversion *c, int64_t axis, int rank)
{
    if (axis < 0 && rank < 0)
        refuse(c, "an axis is counted from the back, and the rank is not known");
    return axis < 0 ? MAX(axis + MAX(rank, 0), -1) : axis;
}

static bool applies(const struct op_change *change, const struct node *node, int to)
{
    size_t length = node->op->type->length;

    if (change->since <= MIN(node->op->opset, to) || change->since > MAX(node->op->opset, to))
        return false;
    for (const char *at = change->ops; (at = strstr(at, node->op->type->text)); at++)
        if ((at == change->ops || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

enum { MOST_CHANGES = 16 };

/* Lists them in the order in which they are met. */
static size_t find_changes(const struct node *node, int to, const struct op_change **found)
{
    const struct op_change *tables[] = {changes_before_7, changes_of_operands, changes_of_meaning,
                                        changes_of_resize};
    size_t count = 0;

    for (size_t t = 0; t < ARRAY_LEN(tables); t++) {
        for (const struct op_change *change = tables[t]; change->ops; change++) {
            if (!(to > node->op->opset ? change->up : change->down) || !applies(change, node, to))
                continue;

            size_t at = count++;
            for (; at && abs(found[at - 1]->since - node->op->opset) >
                             abs(change->since - node->op->opset);
                 at--)
                found[at] = found[at - 1];
            found[at] = change;
        }
    }
    return count;
}

bool crosses_a_change(const struct node *node, int to)
{
    const struct op_change *found[MOST_CHANGES];

    return op_find(DOMAIN_ONNX, node->op->type->text, to) != node->op->signature &&
           (to < node->op->opset || find_changes(node, to, found));
}

/* The type of the first operand that the signature does not take; else DTYPE_UNKNOWN. */
static enum dtype refused_type(struct conversion *c, const struct op_signature *signature)
{
    const struct node *node = c->node;
    enum dtype bound[OP_MOST_CONSTRAINTS] = {0};

    for (uint32_t i = 0; i < node->n_inputs + node->n_outputs; i++) {
        bool is_input = i < node->n_inputs;
        uint32_t slot = is_input ? i : i - node->n_inputs;
        const struct op_formal *formal = (is_input ? op_input : op_output)(signature, slot);
        const struct fact *fact = (is_input ? input_fact : output_fact)(c, slot);

        /* Resize's inputs changed places, and Dropout's mask its type. */
        if (!formal || fact->kind != TYPE_TENSOR || !fact->dtype ||
            (slot && (node_is(node, "Resize") || node_is(node, "Dropout"))))
            continue;

        enum dtype *same = &bound[formal->constraint];
        if (!(op_constraints(signature)[formal->constraint].allowed[FORM_TENSOR] >> fact->dtype &
              1) ||
            (formal->is_homogeneous && *same && *same != fact->dtype))
            return fact->dtype;
        *same = fact->dtype;
    }
    return DTYPE_UNKNOWN;
}

/*
 * Where any order will do, the sorted one will. The others matter only for types or outputs that
 * came with them, which are refused as such.
 */
static bool is_dispensable(const struct attr *attr)
{
    return word_index(WORDS("sorted", "output_sequence", "round_mode", "saturate", "stash_type",
                            "storage_order"),
                      attr->name->text) >= 0;
}

/* Drops the attributes that `signature` lacks, where their values change nothing. */
static void drop_neutral_attributes(struct conversion *c, const struct op_signature *signature)
{
    for (uint32_t i = now(c)->n_attrs; i--;) {
        const struct attr *attr = &now(c)->attrs[i];
        const struct op_attribute *known = op_attribute(signature, attr->name->text);

        if (known ? known->type == attr->type : signature->takes_any_attribute)
            continue;
        if (attr_is_neutral(attr) || is_dispensable(attr))
            edit_remove_attr(c->edit, c->node, attr->name->text);
        else
            refuse(c, "its attribute %s cannot be expressed there", attr->name->text);
    }
}

/* The node now has its final operator, and may have more than that takes at `to`. */
static void check_form(struct conversion *c)
{
    const struct op_signature *signature = op_find(DOMAIN_ONNX, now(c)->op->type->text, c->to);

    drop_neutral_attributes(c, signature);
    for (uint32_t slot = now(c)->n_inputs; slot-- > signature->max_inputs;) {
        if (node_input(now(c), slot))
            refuse(c, "it would have no input %s", op_input(c->node->op->signature, slot)->name);
        edit_set_input(c->edit, c->node, slot, NULL);
    }
    for (uint32_t slot = c->node->n_outputs; slot-- > signature->max_outputs;) {
        if (value_is_read(c->node->outputs[slot]))
            refuse(c, "it would have no output %s", op_output(c->node->op->signature, slot)->name);
        edit_set_output(c->edit, c->node, slot, NULL);
    }
    if (now(c)->n_inputs < signature->min_inputs)
        refuse(c, "it would need %u inputs", signature->min_inputs);
}

/* The version that it ends at, which may have another name; NULL if there is none. */
static const struct op_signature *destination(const struct node *node, int to)
{
    const char *name = node->op->type->text;

    if (node_is(node, "Upsample") || node_is(node, "Resize"))
        name = to < 10 ? "Upsample" : "Resize";
    if (node_is(node, "Scatter") || node_is(node, "ScatterElements"))
        name = to < 11 ? "Scatter" : "ScatterElements";

    const struct op_signature *signature = op_find(DOMAIN_ONNX, name, to);
    return signature && !signature->is_deprecated ? signature : NULL;
}

void convert_node(struct conversion *c)
{
    const struct node *node = c->node;
    const struct op_signature *signature = destination(node, c->to);
    const struct op_change *changes[MOST_CHANGES];

    if (signature && signature->is_runtime_only)
        substitute(c);
    if (signature == node->op->signature &&
        (signature->is_runtime_only || !find_changes(node, c->to, changes)))
        return;

    enum dtype type = signature ? refused_type(c, signature) : DTYPE_UNKNOWN;
    if (!signature || type) {
        if (substitute(c) || lower_node(c->fixer, node, c->to))
            c->is_replaced = true;
        else if (type)
            refuse(c, "it does not take %s there", dtype_name(type));
        else
            refuse(c, "there is no such operator there, and no spelling in others is known");
        return;
    }
    for (size_t i = 0, count = find_changes(node, c->to, changes);
         i < count && !c->is_replaced && !c->refusal; i++)
        (c->to > node->op->opset ? changes[i]->up : changes[i]->down)(c);
    if (c->is_replaced || c->refusal)
        return;
    if (!same_text(signature->name, node->op->type->text))
        edit_set_op(c->edit, node, "", signature->name);
    check_form(c);
}
