#include "fix/repairs.h"
#include "lint/rule.h"

const struct rule rule_topk_too_large = {
    .name = "topk-too-large",
    .severity = SEVERITY_ERROR,
    .summary = "TopK asks for more elements than the axis has.",
    .why = "The node cannot run.",
    .help = "Lower k, or limit it with Min to the length of the axis.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[1,3] x) => (float[1,5] values, int64[1,5] indices)\n"
               "<int64[1] k = {5}> {\n"
               "  values, indices = TopK(x, k)\n"
               "}\n",
    .fault = FAULT_TOPK_TOO_LARGE,
    .repair = &repair_topk,
};
