#include "fix/repairs.h"
#include "rules/common/odd_nodes.h"

static const char *stray_fields_text(struct arena *arena, const struct attr *attr)
{
    struct buffer text = {.arena = arena};

    for (enum attr_type type = ATTR_FLOAT; type <= ATTR_TYPES; type++)
        if (attr->fields & 1U << type && type != attr->declared_type)
            buffer_printf(&text, "%s%s", text.length ? " and " : "", attr_type_name(type));
    return buffer_text(&text);
}

static const char *conversion_advice(enum attr_type found, enum attr_type wanted)
{
    if (found == ATTR_INT ? wanted == ATTR_FLOAT : found == ATTR_INTS && wanted == ATTR_FLOATS)
        return "Write the numbers with a decimal point: 1.0, not 1.";
    if (found == ATTR_FLOAT ? wanted == ATTR_INT : found == ATTR_FLOATS && wanted == ATTR_INTS)
        return "Write whole numbers. In Python, / gives a float where // gives an int.";
    if (found == ATTR_INTS ? wanted == ATTR_INT : found == ATTR_FLOATS && wanted == ATTR_FLOAT)
        return "Give a single number, not a list.";
    if (found == ATTR_INT ? wanted == ATTR_INTS : found == ATTR_FLOAT && wanted == ATTR_FLOATS)
        return "Give a list, even if it has one entry: [1], not 1.";
    return NULL;
}

static void check_attribute(struct lint *lint, const struct node *node, const struct attr *attr)
{
    const struct op_signature *signature = binding_signature(node);
    const char *op = node->op->type->text, *name = attr->name->text;
    const char *declared = attr_type_name(attr->declared_type);
    const struct op_attribute *wanted = signature ? op_attribute(signature, name) : NULL;
    struct place place = at_attribute(node, attr);
    enum attr_flaw flaw = attr_flaw(node, attr, signature);

    if (flaw == FLAW_UNNAMED)
        lint_report(lint, place, "%s has an attribute with no name", op)->help =
            "Name the attribute, or remove it.";
    else if (flaw == FLAW_UNTYPED)
        finding_help(lint_report(lint, place, "%s attribute '%s' has no type", op, name),
                     "Set its type field%s%s.", wanted || attr->type ? " to " : "",
                     wanted || attr->type ? attr_type_name(wanted ? wanted->type : attr->type)
                                          : "");
    else if (flaw == FLAW_WRONG_FIELD)
        lint_report(lint, place, "%s attribute '%s' has type %s, but holds %s", op, name, declared,
                    stray_fields_text(lint->arena, attr));
    else if (flaw == FLAW_NO_VALUE)
        lint_report(lint, place, "%s attribute '%s' has type %s, but no value", op, name, declared);
    else if (flaw == FLAW_WRONG_TYPE && wanted)
        lint_report(lint, place, "%s attribute '%s' is %s; %s takes %s", op, name, declared,
                    authority_text(lint->arena, node), attr_type_name(wanted->type))
            ->help = conversion_advice(attr->declared_type, wanted->type);
}

static void check_node(struct lint *lint, const struct node *node)
{
    for (uint32_t i = 0; node->is_misfit && i < node->n_attrs; i++)
        check_attribute(lint, node, &node->attrs[i]);
}

static void check_model(struct lint *lint)
{
    each_odd_node(lint, check_node);
}

const struct rule rule_attribute_type = {
    .name = "attribute-type",
    .severity = SEVERITY_ERROR,
    .summary = "An attribute has the wrong type, no type, or a value that contradicts its type.",
    .why = "Runtimes refuse the model. onnx.helper takes the type from the Python value, so 1 and "
           "1.0 differ.",
    .help = "Store one value, of the type that the operator takes.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    y = LeakyRelu<alpha = 1>(x)\n"
               "}\n",
    .check_model = check_model,
    .repair = &repair_attribute_type,
};
