#include "lint/rule.h"

const struct rule rule_input_value = {
    .name = "input-value",
    .severity = SEVERITY_ERROR,
    .summary = "An input has a known value that its operator forbids.",
    .why = "The node cannot run.",
    .help = "Correct the constant, or the nodes that compute it.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g () => (float[?,?] y)\n"
               "<int64[2] shape = {2, -3}> {\n"
               "  y = ConstantOfShape(shape)\n"
               "}\n",
    .fault = FAULT_INPUT_VALUE,
};
