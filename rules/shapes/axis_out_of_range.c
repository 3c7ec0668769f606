#include "lint/rule.h"

const struct rule rule_axis_out_of_range = {
    .name = "axis-out-of-range",
    .severity = SEVERITY_ERROR,
    .summary = "An axis or a permutation does not fit the input's rank.",
    .why = "The node cannot run.",
    .help = "Correct the axis, or check whether the input has lost or gained one upstream.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[2,3] x) => (float[2,3] y) {\n"
               "  y = Softmax<axis = 2>(x)\n"
               "}\n",
    .fault = FAULT_AXIS_OUT_OF_RANGE,
};
