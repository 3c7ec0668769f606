#include "lint/rule.h"

const struct rule rule_index_out_of_range = {
    .name = "index-out-of-range",
    .severity = SEVERITY_ERROR,
    .summary = "A known index lies outside what it indexes.",
    .why = "The node cannot run. With a table of positions, the input is longer than the model "
           "supports.",
    .help = "Correct the index, or use a size that the table covers.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[3,4] x) => (float[4] y)\n"
               "<int64 index = {3}> {\n"
               "  y = Gather(x, index)\n"
               "}\n",
    .fault = FAULT_INDEX_OUT_OF_RANGE,
};
