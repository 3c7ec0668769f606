#include "fix/repairs.h"
#include "lint/rule.h"
#include "model/needs.h"

static void check_model(struct lint *lint)
{
    const struct model *model = lint->model;

    if (model->ir_version < 1 || model->ir_version >= op_newest_ir_version)
        return;

    struct ir_need need = model_ir_need(model);
    if (need.version > model->ir_version)
        finding_help(lint_report(lint, need.place,
                                 "the model has IR version %" PRId64
                                 ", but %s came with version %d",
                                 model->ir_version, need.feature, need.version),
                     "Raise ir_version to %d.", need.version);
}

const struct rule rule_newer_than_ir = {
    .name = "newer-than-ir",
    .severity = SEVERITY_NOTE,
    .summary = "The model uses an element type or a feature that is newer than its IR version.",
    .why = "A runtime of that age accepts the version number, then fails on what it does not know.",
    .help = "Raise ir_version.",
    .example = "<ir_version: 8, opset_import: [\"\" : 19]>\n"
               "g (float8e5m2[2] x) => (float[2] y) {\n"
               "    y = Cast<to = 1>(x)\n"
               "}\n",
    .check_model = check_model,
    .repair = &repair_ir_version,
};
