#include "lint/rule.h"
#include "model/fit.h"

static void check_early_constants(struct lint *lint)
{
    const struct node *node = model_nodes_of(lint->model, "Constant");

    for (; node && node->op->opset < OPSET_OF_INTEGER_CONSTANTS; node = node->next_of_op) {
        enum dtype dtype = lint_fact(lint, node_output(node, 0))->dtype;

        if (!node_is(node, "Constant") || !dtype || dtype_is_float(dtype))
            continue;

        struct finding *finding =
            lint_report(lint, at_node(node), "Constant is %s, but opset %d has only floating ones",
                        dtype_name(dtype), node->op->opset);
        finding->severity = SEVERITY_WARNING;
        finding_help(finding, "Store such values as initializers, or convert the model to opset 9. "
                              "Runtimes accept them; onnx's full check does not.");
        return;
    }
}

const struct rule rule_type_not_allowed = {
    .name = "type-not-allowed",
    .severity = SEVERITY_ERROR,
    .summary = "An operator is given, or asked for, a type that it does not support.",
    .why = "Runtimes refuse the model. Converters often change inputs that must keep their type, "
           "such as the scales of Resize or the shape of Reshape.",
    .help = "Convert the value to an allowed type before the node, and the result back if callers "
            "need that.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[6] x) => (float[2,3] y)\n"
               "<int32[2] shape = {2, 3}> {\n"
               "  y = Reshape(x, shape)\n"
               "}\n",
    .fault = FAULT_TYPE_NOT_ALLOWED,
    .check_model = check_early_constants,
};
