#include "fix/repairs.h"
#include "lint/rule.h"

const struct rule rule_declared_shape_mismatch = {
    .name = "declared-shape-mismatch",
    .severity = SEVERITY_ERROR,
    .summary =
        "An output or a value_info entry declares a shape other than the one that is computed.",
    .why = "The ONNX checker refuses the model, and runtimes that trust the entry allocate or fold "
           "the wrong size.",
    .help = "If the computed shape is right, correct the declaration. A value_info entry only "
            "records what a tool once inferred, and can be dropped.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[2,3] x) => (float[2,3] y) {\n"
               "  y = Transpose(x)\n"
               "}\n",
    .fault = FAULT_DECLARED_SHAPE_MISMATCH,
    .repair = &repair_declared_shape_mismatch,
};
