#include "lint/rule.h"

const struct rule rule_matmul_inner_dim = {
    .name = "matmul-inner-dim",
    .severity = SEVERITY_ERROR,
    .summary = "The inner sizes of a matrix product differ.",
    .why = "The node cannot run.",
    .help = "The first operand needs as many columns as the second has rows. Check for a lost "
            "transpose.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[2,3] a, float[4,3] b) => (float[2,4] y) {\n"
               "  y = MatMul(a, b)\n"
               "}\n",
    .fault = FAULT_MATMUL_INNER_DIM,
};
