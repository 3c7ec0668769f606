#include "lint/rule.h"

const struct rule rule_broadcast = {
    .name = "broadcast",
    .severity = SEVERITY_ERROR,
    .summary = "Two shapes cannot be broadcast together.",
    .why = "The node cannot run.",
    .help = "Aligned at their last axes, each pair of sizes must be equal or include a 1.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[1,8,4,4] x, float[8] bias) => (float[1,8,4,4] y) {\n"
               "  y = Add(x, bias)\n"
               "}\n",
    .fault = FAULT_BROADCAST,
};
