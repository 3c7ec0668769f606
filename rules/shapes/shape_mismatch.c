#include "lint/rule.h"

const struct rule rule_shape_mismatch = {
    .name = "shape-mismatch",
    .severity = SEVERITY_ERROR,
    .summary = "An input's shape does not fit its operator or the other inputs.",
    .why = "The node cannot run.",
    .help = "Make the named attribute or input fit the shapes shown. A wrong size often starts at "
            "an earlier node; `onnxlint-client shapes` lists them all.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (bool[2] c, float[2] x) => (float[2] y) {\n"
               "  y = If(c) <\n"
               "    then_branch = a () => (float[2] p) { p = Relu(x) },\n"
               "    else_branch = b () => (float[2] q) { q = Neg(x) }>\n"
               "}\n",
    .fault = FAULT_SHAPE_MISMATCH,
};
