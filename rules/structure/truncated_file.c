#include "lint/rule.h"

const struct rule rule_truncated_file = {
    .name = "truncated-file",
    .severity = SEVERITY_ERROR,
    .suggests_unfinished = true,
    .summary = "The file ends before its contents do.",
    .why = "Part of the model is lost, and no runtime can load the rest.",
    .help = "Download or copy the file again. If it was exported here, check that the export "
            "finished and that the disk is not full.",
    .example_in_words = "The first half of a model, left by an interrupted download.",
    .fault = FAULT_TRUNCATED_FILE,
};
