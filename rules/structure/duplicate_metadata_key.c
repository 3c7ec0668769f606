#include "fix/repairs.h"
#include "rules/common/repeats.h"

static void check_model(struct lint *lint)
{
    const struct model *model = lint->model;
    struct repeats *repeats = repeats_start(lint);

    for (uint32_t i = 0; i < model->n_metadata; i++) {
        const struct property *entry = &model->metadata[i];
        uint32_t first = repeats_first(repeats, entry->key, i);

        if (first != i)
            lint_report(lint, (struct place){.subject.property = entry},
                        "metadata key '%s' is given twice, with %s", entry->key->text,
                        model->metadata[first].value == entry->value ? "the same value"
                                                                     : "different values");
    }
}

const struct rule rule_duplicate_metadata_key = {
    .name = "duplicate-metadata-key",
    .severity = SEVERITY_ERROR,
    .summary = "A key appears twice in the model's metadata_props.",
    .why =
        "onnx.checker refuses the model, and readers that do not disagree on which value counts.",
    .help = "Keep one entry. A script that adds metadata should replace an existing key, not "
            "append to it.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21], metadata_props: [\"task\" : \"a\", "
               "\"task\" : \"b\"]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    y = Relu(x)\n"
               "}\n",
    .check_model = check_model,
    .repair = &repair_duplicate_metadata_key,
};
