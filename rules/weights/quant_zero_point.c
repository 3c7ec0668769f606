#include "rules/common/casts.h"

static void check_zero_point(struct lint *lint, const struct node *node,
                             const struct constant *zero_point)
{
    double value = farthest_from_zero(&zero_point->stats);

    if (value != 0 && is_first_report(lint, zero_point->value))
        lint_report(lint, at_constant(zero_point, node),
                    "zero point '%s' holds %.10g, expected 0 for %s data",
                    zero_point->value->name->text, value,
                    dtype_name(lint_fact(lint, node->inputs[2])->dtype));
}

static void check_node(struct lint *lint, const struct node *node)
{
    enum dtype dtype = lint_fact(lint, node_input(node, 2))->dtype;

    if (node->op->signature->domain != DOMAIN_ONNX ||
        (dtype != DTYPE_INT32 && !dtype_is_float(dtype)) ||
        lint_fact(lint, node_output(node, 0))->is_tainted)
        return;
    each_constant_operand(lint, node, node->inputs[2], check_zero_point);
}

const struct rule rule_quant_zero_point = {
    .name = "quant-zero-point",
    .severity = SEVERITY_WARNING,
    .summary = "The zero point of int32 or floating quantised data is not 0.",
    .why = "These types are quantised without an offset, and ONNX Runtime refuses another value "
           "when the node runs.",
    .help = "Quantise this tensor symmetrically, and leave the zero point out or make it 0.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (int32[4] x) => (float[4] y)\n"
               "<float scale = {0.5}, int32 zero = {3}> {\n"
               "    y = DequantizeLinear(x, scale, zero)\n"
               "}\n",
    .check_node = check_node,
    .ops = WORDS("QuantizeLinear", "DequantizeLinear"),
};
