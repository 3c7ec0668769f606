#include "lint/rule.h"

const struct rule rule_if_branch_rank = {
    .name = "if-branch-rank",
    .severity = SEVERITY_WARNING,
    .summary = "The branches of an If give results of different ranks.",
    .why =
        "This is legal, but compilers such as TensorRT refuse it, and no shape is known after it.",
    .help = "Give both results one rank. If this is an exported squeeze(dim) of a dynamic axis, "
            "index or reshape there in the source model.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (bool c, float[1,2] x) => (float[2] y) {\n"
               "  r = If(c) <\n"
               "    then_branch = a () => (float[2] p) { p = Squeeze(x) },\n"
               "    else_branch = b () => (float[1,2] q) { q = Identity(x) }>\n"
               "  shape = Constant<value_ints = [2]>()\n"
               "  y = Reshape(r, shape)\n"
               "}\n",
    .fault = FAULT_IF_BRANCH_RANK,
};
