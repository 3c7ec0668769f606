#include "rules/common/quantised.h"

/* Quantisers clip in float, whose last step below 2^31 is 128. */
#define SATURATED (0x1p31 - 256)

static void check_bias(struct lint *lint, const struct node *node, const struct constant *bias)
{
    if (bias->tensor->dtype != DTYPE_INT32 ||
        MAX(-bias->stats.lowest, bias->stats.highest) < SATURATED ||
        !is_first_report(lint, bias->value))
        return;

    struct tally tally =
        weights_find(lint->weights, bias->tensor, (struct interval){SATURATED, 0x1p31, true}, NULL);
    lint_report(lint, at_constant(bias, node), "quantised bias '%s' %s", bias->value->name->text,
                holds_text(lint->arena, bias->tensor, "int32's limit", tally));
}

static void check_node(struct lint *lint, const struct node *node)
{
    for (uint32_t slot = 0; slot < node->n_inputs; slot++)
        if (lint_fact(lint, node->inputs[slot])->dtype == DTYPE_INT32 &&
            (slot ? node_has(node, OP_CONVOLUTION | OP_PRODUCT)
                  : name_is(node->op->type, "DequantizeLinear")))
            each_constant_operand(lint, node, node->inputs[slot], check_bias);
}

const struct rule rule_quant_bias_saturated = {
    .name = "quant-bias-saturated",
    .severity = SEVERITY_WARNING,
    .summary = "An int32 bias is at the limit of its type.",
    .why = "A bias's scale is the input's times the weights'. Tiny weights make that so small that "
           "the bias does not fit, and it is cut to a fraction of its value.",
    .help =
        "Leave this layer unquantised (nodes_to_exclude), or raise its weights' scale until the "
        "bias fits (MinimumRealRange in ONNX Runtime).",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float[2] x) => (float[2] y)\n"
               "<int32[2] q = {2147483647, 1000}, float scale = {1e-11}> {\n"
               "    bias = DequantizeLinear(q, scale)\n"
               "    y = Add(x, bias)\n"
               "}\n",
    .check_node = check_node,
    .traits = OP_QUANTISED,
};
