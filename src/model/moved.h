/* Operands that are attributes in some versions of an operator and inputs in later ones. */
#pragma once

#include "model/model.h"

struct moved_operand {
    const char *attribute, *input; /* Its name in each form. */
    enum attr_type attr_type;
    uint32_t slot;
    int32_t opset; /* The first at which it is an input. */

    /* The input that means what the attribute meant. DTYPE_UNKNOWN is the type of input 0. */
    enum dtype dtype;
    bool is_scalar; /* Else it has rank 1. */
};

/* Whether the node's attribute is one that its opset takes as an input. */
bool moved_to_input(const struct node *node, const struct attr *attr, struct moved_operand *moved);
/* Whether the node's input is one that its opset takes as an attribute. */
bool moved_to_attribute(const struct node *node, uint32_t slot, struct moved_operand *moved);

/* Whether moved_to_input holds of any attribute. */
bool node_has_late_attributes(const struct node *node);
/* Whether it has surplus inputs, and moved_to_attribute holds of each that has a name. */
bool node_has_early_inputs(const struct node *node);

/* Whether the node's version has an attribute of this name that later became an input. */
bool attribute_moves_later(const struct node *node, const char *name, struct moved_operand *moved);
