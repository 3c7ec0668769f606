#include "lint/rule.h"

const struct rule rule_text_syntax = {
    .name = "text-syntax",
    .severity = SEVERITY_ERROR,
    .suggests_unfinished = true,
    .summary = "A model written as text cannot be parsed.",
    .why = "Nothing else can be checked until it can.",
    .help = "Correct the text at that place, or save the model again.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float[4] x) => (float[4] y) {\n"
               "    y = Relu(x\n"
               "}\n",
    .fault = FAULT_TEXT_SYNTAX,
};
