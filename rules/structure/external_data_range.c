#include "lint/rule.h"

const struct rule rule_external_data_range = {
    .name = "external-data-range",
    .severity = SEVERITY_ERROR,
    .suggests_unfinished = true,
    .summary = "A tensor's bytes are not within its external data file.",
    .why = "The file is incomplete, is a pointer to the real one, or belongs to another export.",
    .help =
        "Download the data file again, and check that it came from the same export as the model.",
    .example_in_words =
        "A model.onnx.data cut short by an interrupted download, or left as a Git LFS pointer.",
    .fault = FAULT_EXTERNAL_DATA_RANGE,
};
