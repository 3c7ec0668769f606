#include "lint/rule.h"

const struct rule rule_input_rank = {
    .name = "input-rank",
    .severity = SEVERITY_ERROR,
    .summary = "An input has more or fewer axes than its operator takes.",
    .why = "The node cannot run.",
    .help = "Find where the input gained or lost an axis, such as a batch, and restore it there "
            "with Unsqueeze, Squeeze or Reshape.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[2,3,4] a, float[4,5] b) => (float[2,5] y) {\n"
               "  y = Gemm(a, b)\n"
               "}\n",
    .fault = FAULT_INPUT_RANK,
};
