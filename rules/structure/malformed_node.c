#include "rules/common/odd_nodes.h"

static void check_node(struct lint *lint, const struct node *node)
{
    if (!node->op->type->length)
        finding_help(lint_report(lint, at_node(node), "node %u has no op_type", node->index),
                     "Set the operator, or remove the node.");
    else if (!node->n_inputs && !node->n_outputs && !node->op->signature)
        lint_report(lint, at_node(node), "%s has neither inputs nor outputs", node->op->type->text);
}

static void check_model(struct lint *lint)
{
    each_odd_node(lint, check_node);
}

const struct rule rule_malformed_node = {
    .name = "malformed-node",
    .severity = SEVERITY_ERROR,
    .summary = "A node has no operator, or has neither inputs nor outputs.",
    .why = "onnx.checker refuses it. Such a node is usually what is left of an edit that cleared "
           "it instead of removing it.",
    .help = "Connect the node, or remove it.",
    .example_in_words =
        "A NodeProto whose op_type is empty, or whose lists of inputs and outputs both are.",
    .check_model = check_model,
};
