#include "lint/rule.h"

const struct rule rule_input_shape_mismatch = {
    .name = "input-shape-mismatch",
    .severity = SEVERITY_ERROR,
    .summary = "The shape asked for contradicts the input's declaration.",
    .why = "Runtimes refuse a tensor whose rank or fixed sizes differ from the declared ones.",
    .help = "Feed the declared size, or export the model again with that axis dynamic.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[1,3] x) => (float[1,3] y) {\n"
               "  y = Relu(x)\n"
               "}\n",
    .example_options = "--input-shape x=4,3",
    .fault = FAULT_INPUT_SHAPE_MISMATCH,
};
