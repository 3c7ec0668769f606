#include "lint/rule.h"

const struct rule rule_einsum_equation = {
    .name = "einsum-equation",
    .severity = SEVERITY_ERROR,
    .summary = "An Einsum equation is malformed or does not fit the inputs.",
    .why = "The equation alone says what the node computes, so it cannot run.",
    .help = "Write one term for each input, and use only their letters after the arrow.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[2,3] a, float[3,4] b) => (float[2,4] y) {\n"
               "  y = Einsum<equation = \"ij->ik\">(a, b)\n"
               "}\n",
    .fault = FAULT_EINSUM_EQUATION,
};
