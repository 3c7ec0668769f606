#include "rules/common/odd_nodes.h"

static void check_node(struct lint *lint, const struct node *node)
{
    for (uint32_t i = 0; node->is_misfit && i < node->n_attrs; i++) {
        const struct attr *attr = &node->attrs[i];
        enum attr_flaw flaw = attr_flaw(node, attr, binding_signature(node));

        if (flaw != FLAW_STRAY_REFERENCE && flaw != FLAW_REFERENCE_WITH_VALUE)
            continue;

        struct finding *finding = lint_report(
            lint, at_attribute(node, attr), "%s attribute '%s' refers to '%s', but %s",
            node->op_type->text, attr->name->text, attr->reference->text,
            flaw == FLAW_STRAY_REFERENCE ? "the node is in no function" : "holds a value too");
        /* In the main graph, onnx.checker and runtimes go by the value. */
        if (flaw == FLAW_REFERENCE_WITH_VALUE && node->graph == lint->model->graph)
            finding->severity = SEVERITY_WARNING;
    }
}

static void check_model(struct lint *lint)
{
    each_odd_node(lint, check_node);
}

const struct rule rule_attribute_reference = {
    .name = "attribute-reference",
    .severity = SEVERITY_ERROR,
    .summary = "An attribute refers to a function's attribute from outside any function, or also "
               "holds a value.",
    .why = "The attribute has no single value. Usually a function was inlined without substituting "
           "its attributes.",
    .help = "Give the attribute a value and clear ref_attr_name, or keep only the reference inside "
            "a function.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    y = LeakyRelu<alpha: float = @slope>(x)\n"
               "}\n",
    .check_model = check_model,
};
