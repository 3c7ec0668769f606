#include "lint/rule.h"

const struct rule rule_type_not_allowed = {
    .name = "type-not-allowed",
    .severity = SEVERITY_ERROR,
    .summary = "An operator is given, or asked for, a type that it does not support.",
    .why = "Runtimes refuse the model. Converters often change inputs that must keep their type, "
           "such as the scales of Resize or the shape of Reshape.",
    .help = "Use one of the allowed types.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[6] x) => (float[2,3] y)\n"
               "<int32[2] shape = {2, 3}> {\n"
               "  y = Reshape(x, shape)\n"
               "}\n",
    .fault = FAULT_TYPE_NOT_ALLOWED,
};
