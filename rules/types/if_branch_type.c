#include "fix/repairs.h"
#include "lint/rule.h"

const struct rule rule_if_branch_type = {
    .name = "if-branch-type",
    .severity = SEVERITY_ERROR,
    .summary = "The branches of an If give results of different types.",
    .why = "An output has one type whichever branch runs, so runtimes refuse the model.",
    .help = "Add a Cast to one branch.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (bool c, float[2] x) => (float[2] y) {\n"
               "  y = If(c) <\n"
               "    then_branch = a () => (float[2] p) { p = Relu(x) },\n"
               "    else_branch = b () => (int64[2] q) { q = Cast<to = 7>(x) }>\n"
               "}\n",
    .fault = FAULT_IF_BRANCH_TYPE,
    .repair = &repair_if_branch_type,
};
