#include "fix/repairs.h"
#include "lint/rule.h"

enum { FIRST_WITH_IMPORTS = 3 };

static void check_model(struct lint *lint)
{
    const struct model *model = lint->model;

    if (!model->has_ir_version)
        lint_report(lint, AT_MODEL, "the model has no ir_version");
    else if (model->ir_version < 1)
        lint_report(lint, AT_MODEL, "ir_version is %" PRId64 "; the versions are 1 to %d",
                    model->ir_version, op_newest_ir_version);
    else if (model->ir_version < FIRST_WITH_IMPORTS && model->n_opsets)
        lint_report(lint, AT_MODEL,
                    "ir_version is %" PRId64 ", but opset imports came with version %d",
                    model->ir_version, FIRST_WITH_IMPORTS);
}

const struct rule rule_ir_version = {
    .name = "ir-version",
    .severity = SEVERITY_ERROR,
    .summary = "The model's IR version is missing, or too old for its opset imports.",
    .why = "It says which rules of the file format apply, and onnx.checker refuses the model "
           "without a valid one.",
    .help = "Set ir_version. 7 goes with opsets 12 to 14, 8 with 15 to 18, 9 with 19 and 20, 10 "
            "with 21 and 22, 11 with 23, 12 with 24, and 13 with later ones.",
    .example = "<opset_import: [\"\" : 21]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    y = Relu(x)\n"
               "}\n",
    .check_model = check_model,
    .repair = &repair_ir_version,
};
