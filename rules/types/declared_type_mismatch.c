#include "fix/repairs.h"
#include "lint/rule.h"

const struct rule rule_declared_type_mismatch = {
    .name = "declared-type-mismatch",
    .severity = SEVERITY_ERROR,
    .summary =
        "An output or a value_info entry declares a type other than the one that is computed.",
    .why = "Runtimes refuse the model. Either the entry was left behind by an edit, or the edit "
           "missed a node.",
    .help = "If the computed type is right, correct the declaration. A value_info entry only "
            "records what a tool once inferred, and can be dropped.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[2] x) => (float16[2] y) {\n"
               "  y = Relu(x)\n"
               "}\n",
    .fault = FAULT_DECLARED_TYPE_MISMATCH,
    .repair = &repair_declared_type_mismatch,
};
