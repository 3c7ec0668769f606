#include "fix/repairs.h"
#include "lint/rule.h"

const struct rule rule_dim_name_conflict = {
    .name = "dim-name-conflict",
    .severity = SEVERITY_WARNING,
    .summary = "One dimension name covers sizes that differ.",
    .why = "Compilers and memory planners take axes of one name to be equal, and then refuse the "
           "model or reuse a buffer of the wrong size.",
    .help = "Give each size its own name.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[N,3] x) => (float[N,3] y) {\n"
               "  y = Concat<axis = 0>(x, x)\n"
               "}\n",
    .fault = FAULT_DIM_NAME_CONFLICT,
    .repair = &repair_dim_name_conflict,
};
