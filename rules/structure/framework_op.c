#include "fix/repairs.h"
#include "rules/common/framework.h"
#include "rules/common/odd_nodes.h"

static void check_node(struct lint *lint, const struct node *node)
{
    if (!is_framework_node(node))
        return;

    const char *wrapped = node_attr_text(node, "operator", NULL);
    if (!wrapped)
        wrapped = node_attr_text(node, "name", node_attr_text(node, "func_name", NULL));

    struct finding *finding = lint_report(
        lint, at_node(node), "%s%s%s%s is an operator of %s, not of ONNX", node->op->domain->text,
        node->op->domain->length ? "::" : "", node->op->type->text,
        wrapped ? arena_printf(lint->arena, " ('%s')", wrapped) : "",
        is_tensorflow_node(node)                   ? "TensorFlow"
        : strstr(node->op->domain->text, "caffe2") ? "Caffe2"
                                                   : "PyTorch");
    if (is_tensorflow_node(node))
        finding_help(
            finding,
            "The converter could not translate it; its log says why. Convert from a SavedModel "
            "with a newer converter and opset, or rewrite the layer in TensorFlow.");
    if (name_is(node->op->type, "PythonOp"))
        finding_help(finding, "Give the autograd Function a symbolic method, or write it in "
                              "ordinary PyTorch operators, and export again.");
}

static void check_model(struct lint *lint)
{
    each_odd_node(lint, check_node);
}

const struct rule rule_framework_op = {
    .name = "framework-op",
    .severity = SEVERITY_ERROR,
    .summary = "A node is an ATen, PythonOp, prim, Caffe2 or TensorFlow operator that the exporter "
               "left untranslated.",
    .why = "Only the framework itself can run it.",
    .help = "Export without the ATen fallback or fall-through. If that fails, try a newer opset, "
            "or rewrite the layer or register a translation for it.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17, \"org.pytorch.aten\" : 1]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    y = org.pytorch.aten.ATen<operator = \"mish\">(x)\n"
               "}\n",
    .check_model = check_model,
    .repair = &repair_framework_op,
};
