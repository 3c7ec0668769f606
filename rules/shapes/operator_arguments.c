#include "fix/repairs.h"
#include "lint/rule.h"

const struct rule rule_operator_arguments = {
    .name = "operator-arguments",
    .severity = SEVERITY_ERROR,
    .summary = "A node's inputs, outputs and attributes exclude each other, or lack one that "
               "another needs.",
    .why = "Each is legal alone, but the operator is not defined for the combination.",
    .help = "Add what is missing, or remove one of those that conflict.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g () => (optional(float[2]) y) {\n"
               "  y = Optional()\n"
               "}\n",
    .fault = FAULT_OPERATOR_ARGUMENTS,
    .repair = &repair_attribute,
};
