#include "lint/rule.h"

const struct rule rule_squeeze_not_one = {
    .name = "squeeze-not-one",
    .severity = SEVERITY_ERROR,
    .summary = "Squeeze names an axis whose size is not 1.",
    .why = "The node cannot run: unlike PyTorch, ONNX does not pass over such an axis.",
    .help = "Squeeze only axes of size 1.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[1,3] x) => (float[1] y)\n"
               "<int64[1] axes = {1}> {\n"
               "  y = Squeeze(x, axes)\n"
               "}\n",
    .fault = FAULT_SQUEEZE_NOT_ONE,
};
