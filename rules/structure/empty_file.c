#include "lint/rule.h"

const struct rule rule_empty_file = {
    .name = "empty-file",
    .severity = SEVERITY_ERROR,
    .suggests_unfinished = true,
    .summary = "The file has no bytes, or no graph.",
    .why = "Protobuf reads an empty file as a valid model with nothing in it, so the failure comes "
           "later and names something else.",
    .help = "The download or the export wrote nothing. Run it again, and check that the disk is "
            "not full.",
    .example_in_words = "A model.onnx of 0 bytes.",
    .fault = FAULT_EMPTY_FILE,
};
