#include "lint/rule.h"

const struct rule rule_window_too_large = {
    .name = "window-too-large",
    .severity = SEVERITY_ERROR,
    .summary = "A kernel or pooling window is larger than its padded input.",
    .why = "There is no position for the window, so the node cannot run. The input is usually too "
           "small for the network's depth.",
    .help = "Use a larger input, more padding or a smaller window.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[1,1,2,2] x, float[1,1,5,5] w) => (float[1,1,?,?] y) {\n"
               "  y = Conv(x, w)\n"
               "}\n",
    .fault = FAULT_WINDOW_TOO_LARGE,
};
