#include "fix/repairs.h"
#include "rules/common/odd_nodes.h"

static const struct {
    const char *op_type, *advice;
} successors[] = {
    {"GroupNormalization", "Use opset 21 or later, where scale and bias have one entry for each "
                           "channel, not for each group."},
    {"Scatter", "Rename it to ScatterElements, which takes the same inputs."},
    {"TreeEnsembleClassifier", "Use TreeEnsemble, or import ai.onnx.ml at opset 4 or earlier."},
    {"TreeEnsembleRegressor", "Use TreeEnsemble, or import ai.onnx.ml at opset 4 or earlier."},
    {"Upsample", "Use Resize. From opset 11 it takes the scales as input 2, and matches Upsample "
                 "with coordinate_transformation_mode 'asymmetric' and nearest_mode 'floor'."},
};

static void check_node(struct lint *lint, const struct node *node)
{
    if (node->op->status != NODE_DEPRECATED)
        return;

    struct finding *finding = lint_report(
        lint, at_node(node), "%s is deprecated from opset %d, and the import is %s",
        node->op->type->text, node->op->signature->since, authority_text(lint->arena, node));
    for (size_t i = 0; i < ARRAY_LEN(successors); i++)
        if (name_is(node->op->type, successors[i].op_type))
            finding->help = successors[i].advice;
}

static void check_model(struct lint *lint)
{
    each_odd_node(lint, check_node);
}

const struct rule rule_deprecated_op = {
    .name = "deprecated-op",
    .severity = SEVERITY_ERROR,
    .summary = "An operator has been withdrawn at the imported opset.",
    .why = "onnx.checker and runtimes refuse it. Usually the import was raised without converting "
           "the nodes.",
    .help = "Replace it with its successor, or export again. Lowering the import by hand changes "
            "what other nodes mean.",
    .example = "<ir_version: 10, opset_import: [\"\" : 11]>\n"
               "g (float[1,1,2,2] x) => (float[1,1,4,4] y) <float[4] scales = {1, 1, 2, 2}> {\n"
               "    y = Upsample(x, scales)\n"
               "}\n",
    .check_model = check_model,
    .repair = &repair_deprecated_op,
};
