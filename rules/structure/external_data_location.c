#include "lint/rule.h"

const struct rule rule_external_data_location = {
    .name = "external-data-location",
    .severity = SEVERITY_ERROR,
    .summary = "An external data location is absent, malformed, absolute, or outside the model's "
               "directory.",
    .why = "Runtimes refuse it, since a model could otherwise read any file on the machine. "
           "onnxlint does not open it either.",
    .help = "Put the data beside the model or in a folder below it, and give a relative location.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float[4] x) => (float[4] y)\n"
               "<float[4] w = [\"location\": \"../weights.bin\"]> {\n"
               "    y = Add(x, w)\n"
               "}\n",
    .fault = FAULT_EXTERNAL_DATA_LOCATION,
};
