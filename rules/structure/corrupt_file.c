#include "lint/rule.h"

const struct rule rule_corrupt_file = {
    .name = "corrupt-file",
    .severity = SEVERITY_ERROR,
    .suggests_unfinished = true,
    .summary = "The file starts as an ONNX model, but is not valid protobuf.",
    .why = "No runtime can load it.",
    .help = "Get a fresh copy, and compare checksums. A transfer in text mode, or a checkout that "
            "converts line endings, does this.",
    .example_in_words = "A model with a stretch of its graph overwritten by other bytes.",
    .fault = FAULT_CORRUPT_FILE,
};
