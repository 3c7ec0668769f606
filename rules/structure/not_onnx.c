#include "lint/rule.h"

const struct rule rule_not_onnx = {
    .name = "not-onnx",
    .severity = SEVERITY_ERROR,
    .suggests_unfinished = true,
    .summary = "The file is not an ONNX model.",
    .why = "A failed download, a Git LFS pointer or another framework's checkpoint can carry the "
           "name, and loaders then say only that protobuf parsing failed.",
    .help = "Check where the file came from, and download or export it again.",
    .example_in_words =
        "A repository cloned without Git LFS, in which model.onnx is three lines of text.",
    .fault = FAULT_NOT_ONNX,
};
