#include "model/moved.h"

#include <strings.h>

/* The input has the attribute's name, apart from TopK's K and Pad's constant_value. */
static int slot_named(const struct op_signature *signature, const char *attribute)
{
    if (same_text(signature->name, "Pad") && same_text(attribute, "value"))
        attribute = "constant_value";
    for (int slot = 1; slot < signature->n_inputs; slot++)
        if (strcasecmp(op_inputs(signature)[slot].name, attribute) == 0)
            return slot;
    return -1;
}

static enum dtype input_dtype(const struct op_signature *signature, int slot, enum attr_type type)
{
    if (type == ATTR_INT || type == ATTR_INTS)
        return DTYPE_INT64;
    return op_inputs(signature)[slot].constraint == op_inputs(signature)[0].constraint
               ? DTYPE_UNKNOWN
               : DTYPE_FLOAT;
}

/* Searches the operator's history for the version at which the attribute gave way to an input. */
static bool find_move(const struct node *node, const char *name, struct moved_operand *moved)
{
    if (node->op->status != NODE_OPERATOR)
        return false;

    size_t count;
    const struct op_signature *versions =
        op_versions(node->op->signature->domain, node->op->signature->name, &count);

    for (size_t i = count - 1; i > 0; i--) {
        const struct op_attribute *attribute = op_attribute(&versions[i - 1], name);
        int slot = slot_named(&versions[i], name);

        if (!attribute || slot < 0 || op_attribute(&versions[i], name))
            continue;

        bool is_single = attribute->type == ATTR_INT || attribute->type == ATTR_FLOAT;
        *moved = (struct moved_operand){
            .attribute = attribute->name,
            .input = op_inputs(&versions[i])[slot].name,
            .attr_type = attribute->type,
            .slot = (uint32_t)slot,
            .opset = versions[i].since,
            .dtype = input_dtype(&versions[i], slot, attribute->type),
            .is_scalar = is_single && !same_text(versions[i].name, "TopK"),
        };
        return true;
    }
    return false;
}

bool moved_to_input(const struct node *node, const struct attr *attr, struct moved_operand *moved)
{
    return node->is_misfit && find_move(node, attr->name->text, moved) &&
           node->op->opset >= moved->opset;
}

bool attribute_moves_later(const struct node *node, const char *name, struct moved_operand *moved)
{
    return find_move(node, name, moved) && node->op->opset < moved->opset &&
           op_attribute(node->op->signature, name);
}

bool moved_to_attribute(const struct node *node, uint32_t slot, struct moved_operand *moved)
{
    if (node->op->status != NODE_OPERATOR || slot < node->op->signature->max_inputs)
        return false;
    for (size_t i = 0; i < node->op->signature->n_attributes; i++)
        if (attribute_moves_later(node, op_attributes(node->op->signature)[i].name, moved) &&
            moved->slot == slot)
            return true;
    return false;
}

bool node_has_late_attributes(const struct node *node)
{
    struct moved_operand moved;

    for (uint32_t i = 0; i < node->n_attrs; i++)
        if (moved_to_input(node, &node->attrs[i], &moved))
            return true;
    return false;
}

bool node_has_early_inputs(const struct node *node)
{
    struct moved_operand moved;
    bool has_any = false;

    if (node->op->status != NODE_OPERATOR)
        return false;
    for (uint32_t slot = node->op->signature->max_inputs; slot < node->n_inputs; slot++) {
        if (!node->inputs[slot])
            continue;
        if (!moved_to_attribute(node, slot, &moved))
            return false;
        has_any = true;
    }
    return has_any;
}
