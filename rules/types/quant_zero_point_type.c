#include "lint/rule.h"

const struct rule rule_quant_zero_point_type = {
    .name = "quant-zero-point-type",
    .severity = SEVERITY_ERROR,
    .summary = "A zero point's type differs from that of the quantised data.",
    .why = "The zero point is a value of the quantised type, so runtimes refuse the model.",
    .help = "Store the zero point in the data's type.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (int8[2] x) => (float[2] y)\n"
               "<float scale = {0.5}, uint8 zero = {128}> {\n"
               "  y = DequantizeLinear(x, scale, zero)\n"
               "}\n",
    .fault = FAULT_QUANT_ZERO_POINT_TYPE,
};
