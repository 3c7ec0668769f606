#include "rules/common/breaches.h"

static void check_target(struct lint *lint, const struct evaluation *evaluation)
{
    report_broken_limits(lint, evaluation, OUTCOME_WRONG);
}

static void check_model(struct lint *lint)
{
    each_evaluation(lint, check_target);
}

const struct rule rule_target_wrong_result = {
    .name = "target-wrong-result",
    .severity = SEVERITY_ERROR,
    .summary = "With --target: the target accepts a node or tensor, but computes something else.",
    .why = "The conversion succeeds without a word, and the results are wrong.",
    .help = "Write the step in a form that the target reads in full.",
    .example = "<ir_version: 7, opset_import: [\"\" : 13]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    y = Elu<alpha = 0.5>(x)\n"
               "}\n",
    .example_options = "--target nnef",
    .check_model = check_model,
};
