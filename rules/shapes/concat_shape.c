#include "lint/rule.h"

const struct rule rule_concat_shape = {
    .name = "concat-shape",
    .severity = SEVERITY_ERROR,
    .summary = "Tensors to be joined differ in rank, or in size off the joining axis.",
    .why = "The node cannot run. In a network with skip connections, an input size that the "
           "strides do not divide is the usual cause.",
    .help = "Pad, crop or resize the inputs to one size, or join along another axis.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[1,2,8] a, float[1,2,7] b) => (float[1,4,8] y) {\n"
               "  y = Concat<axis = 1>(a, b)\n"
               "}\n",
    .fault = FAULT_CONCAT_SHAPE,
};
