#include "fix/repairs.h"
#include "lint/rule.h"

const struct rule rule_tensor_data_size = {
    .name = "tensor-data-size",
    .severity = SEVERITY_ERROR,
    .summary = "A tensor's data is not the size that its type and dimensions call for.",
    .why = "A runtime refuses the model or reads past the data. onnx.checker lets most such "
           "tensors pass.",
    .help = "Correct the dimensions or the data. A script that edits one must edit the other.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float[4] x) => (float[4] y)\n"
               "<float[4] w = {1, 2, 3}> {\n"
               "    y = Add(x, w)\n"
               "}\n",
    .fault = FAULT_TENSOR_DATA_SIZE,
    .repair = &repair_tensor_data_size,
};
