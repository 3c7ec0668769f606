#include "model/fit.h"

static enum attr_flaw flaw_against(const struct node *node, const struct attr *attr,
                                   const struct op_signature *signature,
                                   const struct op_attribute *expected)
{
    if (!attr->name->length)
        return FLAW_UNNAMED;
    /* Names that start with two underscores are reserved for runtimes' own use. */
    if (signature && !expected && !signature->takes_any_attribute &&
        !starts_with(attr->name->text, "__"))
        return FLAW_UNKNOWN;
    if (attr->declared_type == ATTR_NONE)
        return FLAW_UNTYPED;
    if (attr->fields & ~(1U << attr->declared_type))
        return FLAW_WRONG_FIELD;
    if (expected && expected->type != attr->declared_type)
        return FLAW_WRONG_TYPE;
    if (attr->reference && attr->reference->length) {
        if (attr->fields)
            return FLAW_REFERENCE_WITH_VALUE;
        return node->graph->function ? FLAW_NONE : FLAW_STRAY_REFERENCE;
    }

    /* Writers may leave out a zero or an empty string or list, but not a message. */
    bool is_message = attr->type == ATTR_TENSOR || attr->type == ATTR_GRAPH ||
                      attr->type == ATTR_SPARSE_TENSOR || attr->type == ATTR_TYPE;
    return expected && is_message && !attr->count ? FLAW_NO_VALUE : FLAW_NONE;
}

enum attr_flaw attr_flaw(const struct node *node, const struct attr *attr,
                         const struct op_signature *signature)
{
    return flaw_against(node, attr, signature,
                        signature ? op_attribute(signature, attr->name->text) : NULL);
}

bool input_count_fits(const struct node *node, const struct op_signature *signature)
{
    return node->n_inputs >= signature->min_inputs && node->n_inputs <= signature->max_inputs;
}

bool output_count_fits(const struct node *node, const struct op_signature *signature)
{
    uint32_t count = node->n_outputs;

    return count >= signature->min_outputs && count <= signature->max_outputs &&
           !(count < 8 && signature->refused_output_counts & 1U << count);
}

static bool attributes_fit(const struct node *node, const struct op_signature *signature)
{
    uint64_t given = 0;

    for (uint32_t i = 0; i < node->n_attrs; i++) {
        const struct attr *attr = &node->attrs[i];
        const struct op_attribute *expected =
            signature ? op_attribute(signature, attr->name->text) : NULL;
        uint64_t bit = expected ? UINT64_C(1) << (expected - op_attributes(signature)) : 0;

        if (given & bit || flaw_against(node, attr, signature, expected))
            return false;
        given |= bit;
    }
    for (size_t i = 0; signature && i < signature->n_attributes; i++)
        if (op_attributes(signature)[i].is_required && !(given >> i & 1))
            return false;
    return true;
}

static bool operands_fit(const struct node *node, const struct op_signature *signature)
{
    if (!input_count_fits(node, signature) || !output_count_fits(node, signature))
        return false;
    for (uint32_t i = 0; i < node->n_inputs; i++)
        if (!node->inputs[i] && input_is_required(signature, i))
            return false;
    for (uint32_t i = 0; i < node->n_outputs; i++)
        if (!node->outputs[i] && formal_is_required(op_output(signature, i)))
            return false;
    return true;
}

bool node_fits(const struct node *node, const struct op_signature *signature)
{
    return (!signature || operands_fit(node, signature)) && attributes_fit(node, signature);
}
