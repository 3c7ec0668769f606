#include "rules/common/breaches.h"

static void check_target(struct lint *lint, const struct evaluation *evaluation)
{
    report_broken_limits(lint, evaluation, OUTCOME_REFUSED);
    report_broken_limits(lint, evaluation, OUTCOME_CHANGED);
}

static void check_model(struct lint *lint)
{
    each_evaluation(lint, check_target);
}

const struct rule rule_target_limit = {
    .name = "target-limit",
    .severity = SEVERITY_ERROR,
    .summary =
        "With --target: a node or tensor is legal ONNX, in a form that the target does not take.",
    .why = "The converter stops, often on an assertion that names no tensor. Where it goes on with "
           "a change, such as clamping, this is a warning.",
    .help = "Rewrite the node or tensor within the limit, or try a newer release of the target.",
    .example = "<ir_version: 6, opset_import: [\"\" : 11]>\n"
               "g (float[1,1,2,2] x) => (float[1,1,4,4] y)\n"
               "<float[0] roi = {}, float[4] scales = {1, 1, 2, 2}> {\n"
               "    y = Resize<coordinate_transformation_mode = \"asymmetric\",\n"
               "               nearest_mode = \"floor\">(x, roi, scales)\n"
               "}\n",
    .example_options = "--target tensorrt@7.0",
    .check_model = check_model,
};
