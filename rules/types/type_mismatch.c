#include "lint/rule.h"

const struct rule rule_type_mismatch = {
    .name = "type-mismatch",
    .severity = SEVERITY_ERROR,
    .summary = "Inputs that must have one type have different types.",
    .why = "ONNX never converts implicitly, so runtimes refuse the model. A partial float16 "
           "conversion is the usual cause.",
    .help = "Convert the odd input, or put a Cast before it.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float16[2] x, float[2] bias) => (float16[2] y) {\n"
               "  y = Add(x, bias)\n"
               "}\n",
    .fault = FAULT_TYPE_MISMATCH,
};
