#include "fix/repairs.h"
#include "lint/rule.h"

const struct rule rule_output_dim_static = {
    .name = "output-dim-static",
    .severity = SEVERITY_WARNING,
    .summary = "An output declares a number for a size that follows a dynamic input.",
    .why = "At any other size, runtimes warn on every run or allocate too small a buffer.",
    .help = "Declare the axis with a name in place of the number.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[batch,3] x) => (float[1,3] y) {\n"
               "  y = Relu(x)\n"
               "}\n",
    .fault = FAULT_OUTPUT_DIM_STATIC,
    .repair = &repair_output_dim_static,
};
