#include "lint/rule.h"

const struct rule rule_split_sizes = {
    .name = "split-sizes",
    .severity = SEVERITY_ERROR,
    .summary = "The parts of a split do not add up to the axis.",
    .why = "The node cannot run.",
    .help = "Make the parts add up to the length of the axis.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[6] x) => (float[2] a, float[3] b)\n"
               "<int64[2] parts = {2, 3}> {\n"
               "  a, b = Split(x, parts)\n"
               "}\n",
    .fault = FAULT_SPLIT_SIZES,
};
