#include "lint/rule.h"

const struct rule rule_parameter_shape = {
    .name = "parameter-shape",
    .severity = SEVERITY_ERROR,
    .summary = "A bias, normalisation or recurrent parameter has the wrong shape.",
    .why = "Some runtimes refuse the node, and others read past the parameter's end and give wrong "
           "results.",
    .help = "Give the parameter the expected shape. It may belong to another layer, or predate "
            "pruning.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[1,3,8,8] x, float[8,3,3,3] w, float[4] b) => (float[1,8,6,6] y) {\n"
               "  y = Conv(x, w, b)\n"
               "}\n",
    .fault = FAULT_PARAMETER_SHAPE,
};
