#include "fix/repairs.h"
#include "lint/rule.h"

const struct rule rule_attribute_value = {
    .name = "attribute-value",
    .severity = SEVERITY_ERROR,
    .summary = "An attribute has a value that its operator does not define.",
    .why = "Runtimes refuse the node, or each guesses differently at what it means.",
    .help = "Set the attribute to an expected value, in the node or in the script that builds it.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[1,1,4,4] x, float[1,1,3,3] w) => (float[1,1,4,4] y) {\n"
               "  y = Conv<auto_pad = \"SAME\">(x, w)\n"
               "}\n",
    .fault = FAULT_ATTRIBUTE_VALUE,
    .repair = &repair_attribute,
};
