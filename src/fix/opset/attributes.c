/* Attributes that one version of an operator has and another lacks. */
#include "fix/opset/conversion.h"

enum neutrality { WHEN_EQUAL, ALWAYS };

/* The value at which an attribute asks for what the operator does without it. */
static const struct neutral {
    char name[32];
    enum neutrality when;
    int64_t number; /* Of each entry. */
    char text[8];
} neutrals[] = {
    {"antialias", WHEN_EQUAL, 0, ""},
    {"batch_dims", WHEN_EQUAL, 0, ""},
    {"block_size", WHEN_EQUAL, 0, ""},
    {"ceil_mode", WHEN_EQUAL, 0, ""},
    {"consumed_inputs", ALWAYS, 0, ""},
    {"dilations", WHEN_EQUAL, 1, ""},
    {"keep_aspect_ratio_policy", WHEN_EQUAL, 0, "stretch"},
    {"largest", WHEN_EQUAL, 1, ""},
    {"layout", WHEN_EQUAL, 0, ""},
    {"mode", WHEN_EQUAL, 0, "DCR"},
    {"output_sequence", ALWAYS, 0, ""},
    {"precision", WHEN_EQUAL, 0, ""},
    {"reduction", WHEN_EQUAL, 0, "none"},
    {"scan_input_axes", WHEN_EQUAL, 0, ""},
    {"select_last_index", WHEN_EQUAL, 0, ""},
    {"spatial", WHEN_EQUAL, 1, ""},
    {"training_mode", WHEN_EQUAL, 0, ""},
    /* These matter only for types or outputs that came with them, which are refused as such. */
    {"round_mode", ALWAYS, 0, ""},
    {"saturate", ALWAYS, 0, ""},
    {"stash_type", ALWAYS, 0, ""},
    {"storage_order", ALWAYS, 0, ""},
    /* Where any order will do, the sorted one will. */
    {"sorted", ALWAYS, 0, ""},
};

static bool has_value(const struct attr *attr, const struct neutral *neutral)
{
    if (attr->type == ATTR_STRING)
        return same_text(attr_as_text(attr, ""), neutral->text);
    for (uint32_t i = 0; i < attr->count; i++)
        if (attr_type_single(attr->type) != ATTR_INT || attr->ints[i] != neutral->number)
            return false;
    return !attr->reference;
}

static bool is_neutral(const struct attr *attr)
{
    for (size_t i = 0; i < ARRAY_LEN(neutrals); i++)
        if (same_text(neutrals[i].name, attr->name->text))
            return neutrals[i].when == ALWAYS || has_value(attr, &neutrals[i]);
    return false;
}

void drop_neutral_attributes(struct conversion *c, const struct op_signature *signature)
{
    for (uint32_t i = now(c)->n_attrs; i--;) {
        const struct attr *attr = &now(c)->attrs[i];
        const struct op_attribute *known = op_attribute(signature, attr->name->text);

        if (known ? known->type == attr->type : signature->takes_any_attribute)
            continue;
        if (is_neutral(attr))
            edit_remove_attr(c->edit, c->node, attr->name->text);
        else
            refuse(c, "its attribute %s cannot be expressed there", attr->name->text);
    }
}
