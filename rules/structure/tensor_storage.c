#include "lint/rule.h"

const struct rule rule_tensor_storage = {
    .name = "tensor-storage",
    .severity = SEVERITY_ERROR,
    .summary =
        "A stored tensor has no valid type or dimensions, or its data is in the wrong field.",
    .why = "Its elements cannot be read.",
    .help = "Build the tensor with onnx.numpy_helper.from_array, which sets the type, the "
            "dimensions and the data together.",
    .example_in_words = "An int32 initializer whose elements are in float_data.",
    .fault = FAULT_TENSOR_STORAGE,
};
