#include "fix/repairs.h"
#include "rules/common/causes.h"

/* An output that stopped following its input is reported where that happened. */
static bool has_known_cause(struct lint *lint, const struct finding *finding)
{
    const struct value *value =
        finding->n_tensors ? model_find_value(lint->model, finding->tensors[0]->text) : NULL;
    const struct type *type = value && value->extra->output ? value->extra->output->type : NULL;

    for (int i = 0; type && i < type->rank; i++)
        if (lint_has_cause(lint, type->dims[i].param->text))
            return true;
    return false;
}

const struct rule rule_dim_name_conflict = {
    .name = "dim-name-conflict",
    .severity = SEVERITY_WARNING,
    .summary = "One dimension name covers sizes that differ.",
    .why = "Compilers and memory planners take axes of one name to be equal, and then refuse the "
           "model or reuse a buffer of the wrong size.",
    .help = "Give each size its own name. If the sizes were meant to be equal, `onnxlint-client "
            "shapes` shows the node at which they part.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[N,3] x) => (float[N,3] y) {\n"
               "  y = Concat<axis = 0>(x, x)\n"
               "}\n",
    .is_explained = has_known_cause,
    .fault = FAULT_DIM_NAME_CONFLICT,
    .repair = &repair_dim_name_conflict,
};
