#include "lint/rule.h"

const struct rule rule_external_data_missing = {
    .name = "external-data-missing",
    .severity = SEVERITY_ERROR,
    .suggests_unfinished = true,
    .summary = "A file of external data does not exist or cannot be read.",
    .why = "The weights are in it, so the model cannot be loaded.",
    .help = "Copy or download the data file along with the model. It must keep the name that the "
            "model holds.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float[4] x) => (float[4] y)\n"
               "<float[4] w = [\"location\": \"absent.onnx.data\"]> {\n"
               "    y = Add(x, w)\n"
               "}\n",
    .fault = FAULT_EXTERNAL_DATA_MISSING,
};
