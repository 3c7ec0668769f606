#include "lint/rule.h"

const struct rule rule_unknown_input = {
    .name = "unknown-input",
    .severity = SEVERITY_ERROR,
    .summary = "--input-shape or --dim names something that the model does not have.",
    .why =
        "The size would be ignored, and the check would say nothing about the case that was meant.",
    .help = "Use the name of an input for --input-shape, and of a dynamic dimension for --dim. The "
            "shapes command lists both.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[N,3] images) => (float[N,3] y) {\n"
               "  y = Relu(images)\n"
               "}\n",
    .example_options = "--input-shape images:0=1,3",
    .fault = FAULT_UNKNOWN_INPUT,
};
