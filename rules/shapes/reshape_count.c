#include "lint/rule.h"

const struct rule rule_reshape_count = {
    .name = "reshape-count",
    .severity = SEVERITY_ERROR,
    .summary = "A Reshape asks for a different number of elements than its input has.",
    .why = "The node cannot run. A size traced at export is the usual cause.",
    .help = "If the input's shape is right, correct the target: -1 takes whatever is left, and 0 "
            "copies the input's size. If not, `onnxlint-client shapes` shows where it goes wrong.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[2,6] x) => (float[5,2] y)\n"
               "<int64[2] shape = {5, 2}> {\n"
               "  y = Reshape(x, shape)\n"
               "}\n",
    .fault = FAULT_RESHAPE_COUNT,
};
