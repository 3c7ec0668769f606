#include "fix/repairs.h"
#include "rules/common/links.h"

static void check_model(struct lint *lint)
{
    for (uint32_t i = 0; i < lint->model->n_functions; i++) {
        const struct function *function = lint->model->functions[i];

        if (function->is_repeat)
            lint_report(lint,
                        (struct place){.span = function->span, .subject.graph = function->body},
                        "%s is defined twice", scope_label(lint->arena, function->body));
    }
}

const struct rule rule_duplicate_function = {
    .name = "duplicate-function",
    .severity = SEVERITY_ERROR,
    .summary = "Two functions have the same domain, name and overload.",
    .why = "A call cannot say which it means. It happens when two models are merged.",
    .help = "Keep one. If they differ, rename one and update its calls.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21, \"local\" : 1]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    y = local.f(x)\n"
               "}\n"
               "<domain: \"local\", opset_import: [\"\" : 21]>\n"
               "f (a) => (b) { b = Relu(a) }\n"
               "<domain: \"local\", opset_import: [\"\" : 21]>\n"
               "f (a) => (b) { b = Neg(a) }\n",
    .check_model = check_model,
    .repair = &repair_duplicate_function,
};
