#include "lint/rule.h"

const struct rule rule_quant_param_shape = {
    .name = "quant-param-shape",
    .severity = SEVERITY_ERROR,
    .summary = "A scale or zero point does not fit the quantised axis, or the two differ in shape.",
    .why = "The node cannot run, although an optimiser that fuses it away can hide that.",
    .help = "Give scale and zero point one shape, and set axis to the one that they run along. Its "
            "default is 1.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (int8[4,3] x, float[4] scale) => (float[4,3] y) {\n"
               "  y = DequantizeLinear(x, scale)\n"
               "}\n",
    .fault = FAULT_QUANT_PARAM_SHAPE,
};
