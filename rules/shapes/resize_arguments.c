#include "fix/repairs.h"
#include "lint/rule.h"

const struct rule rule_resize_arguments = {
    .name = "resize-arguments",
    .severity = SEVERITY_ERROR,
    .summary =
        "Resize has both or neither of scales and sizes, or values in them that it cannot use.",
    .why = "The output's size is not defined, so the node cannot run.",
    .help = "Give either scales or sizes, with a positive entry for each axis. An empty tensor "
            "counts as absent.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[1,1,4,4] x) => (float[1,1,8,8] y)\n"
               "<float[4] scales = {1, 1, 2, 2}, int64[4] sizes = {1, 1, 8, 8}> {\n"
               "  y = Resize(x, \"\", scales, sizes)\n"
               "}\n",
    .fault = FAULT_RESIZE_ARGUMENTS,
    .repair = &repair_resize_arguments,
};
