#include "lint/rule.h"

const struct rule rule_conv_channels = {
    .name = "conv-channels",
    .severity = SEVERITY_ERROR,
    .summary = "A convolution's input channels do not match its weights and group.",
    .why = "The node cannot run. The usual causes are a lost group attribute and an input with its "
           "channels last.",
    .help = "Match the input's channels to the kernel's second axis times group, or correct the "
            "weights.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[1,4,8,8] x, float[8,3,3,3] w) => (float[1,8,6,6] y) {\n"
               "  y = Conv(x, w)\n"
               "}\n",
    .fault = FAULT_CONV_CHANNELS,
};
