#include "fix/repairs.h"
#include "lint/rule.h"
#include "targets/folding.h"

/* Whether the input is a known scalar, which goes to `value`. */
static bool known_scalar(struct lint *lint, const struct node *node, uint32_t slot, double *value)
{
    size_t count;
    const double *values = fact_reals(lint->arena, lint_fact(lint, node_input(node, slot)), &count);

    if (!values || count != 1)
        return false;
    *value = values[0];
    return true;
}

static void check_dropout(struct lint *lint, const struct node *node)
{
    double training = node_attr_int(node, "is_test", 1) == 0;
    double ratio = node_attr_float(node, "ratio", 0.5F);

    known_scalar(lint, node, 1, &ratio);
    known_scalar(lint, node, 2, &training);
    if (training == 0 || ratio == 0)
        return;

    struct finding *finding = lint_report(
        lint, at_node(node), "Dropout is in training mode, so it zeroes values at random");
    if (node_input(node, 2))
        finding_tensor(finding, node_input_name(node, 2));
    finding_help(finding, "Export in evaluation mode (model.eval() in PyTorch). For Monte Carlo "
                          "dropout, ignore this rule.");
}

static void *bases_of_values(struct lint *lint)
{
    return (void *)find_bases(lint->inference);
}

/* PyTorch standardises a weight with a BatchNormalization, as in NFNet and BiT. */
static bool is_weight(struct lint *lint, const struct value *value)
{
    const uint8_t *bases = lint_shared(lint, bases_of_values);

    return value && follows_from(bases[value->id], BASIS_SHAPES) == TRUTH_YES;
}

/* Before opset 14, asking for the updated statistics is what selects training. */
static void check_batch_normalization(struct lint *lint, const struct node *node)
{
    bool is_training = node->op->opset >= 14  ? node_attr_int(node, "training_mode", 0) != 0
                       : node->op->opset >= 7 ? node_output(node, 1) != NULL
                                              : node_attr_int(node, "is_test", 1) == 0;

    if (is_training && !is_weight(lint, node_input(node, 0)))
        lint_report(lint, at_node(node),
                    "BatchNormalization is in training mode, so it uses each batch's own "
                    "statistics, not the stored ones");
}

static void check_node(struct lint *lint, const struct node *node)
{
    if (node_is(node, "Dropout"))
        check_dropout(lint, node);
    else if (node_is(node, "BatchNormalization"))
        check_batch_normalization(lint, node);
}

const struct rule rule_training_mode = {
    .name = "training-mode",
    .severity = SEVERITY_WARNING,
    .summary = "A Dropout or BatchNormalization node is fixed in training mode.",
    .why = "The model's outputs are random, or depend on the rest of the batch. ONNX Runtime's "
           "optimiser can hide this.",
    .help = "Export in evaluation mode (model.eval() in PyTorch).",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[2] x) => (float[2] y) <float ratio = {0.5}, bool training = {1}> {\n"
               "    y = Dropout(x, ratio, training)\n"
               "}\n",
    .check_node = check_node,
    .ops = WORDS("BatchNormalization", "Dropout"),
    .repair = &repair_training_mode,
};
