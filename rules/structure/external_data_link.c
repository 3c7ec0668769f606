#include "base/files.h"
#include "lint/rule.h"
#include "os/links.h"

static void report(struct lint *lint, enum linkage linkage, const struct data_file *first,
                   size_t count)
{
    static const char *const problems[] = {
        [LINKAGE_HARD] = "has several hard links, which onnx.load refuses and ONNX Runtime allows",
        [LINKAGE_SYMBOLIC] = "is a symbolic link, which onnx.load refuses and ONNX Runtime allows",
        [LINKAGE_OUTSIDE] = "is linked to a place outside the model's directory, which onnx.load "
                            "and ONNX Runtime refuse",
    };
    struct finding *finding = lint_report(lint, AT_MODEL, "external data file '%s' %s",
                                          first->location->text, problems[linkage]);

    if (count > 1)
        finding_note(finding, "the same goes for %zu more data file%s", count - 1,
                     plural(count - 1));
    if (linkage != LINKAGE_OUTSIDE)
        finding->severity = SEVERITY_NOTE;
}

static void check_model(struct lint *lint)
{
    const struct model *model = lint->model;
    const char *directory = model->n_data_files ? path_directory(lint->arena, model->path) : NULL;
    const struct data_file *first[LINKAGE_OUTSIDE + 1] = {0};
    size_t counts[LINKAGE_OUTSIDE + 1] = {0};

    for (uint32_t i = 0; i < model->n_data_files; i++) {
        const struct data_file *file = model->data_files[i];
        enum linkage linkage =
            file->path
                ? linkage_of(file->path, strchr(file->location->text, '/'), model->path, directory)
                : LINKAGE_PLAIN;

        if (!counts[linkage]++)
            first[linkage] = file;
    }
    for (enum linkage linkage = LINKAGE_HARD; linkage <= LINKAGE_OUTSIDE; linkage++)
        if (first[linkage])
            report(lint, linkage, first[linkage], counts[linkage]);
}

const struct rule rule_external_data_link = {
    .name = "external-data-link",
    .severity = SEVERITY_ERROR,
    .summary = "A file of external data is reached through a link that loaders refuse.",
    .why = "onnx.load takes no linked data file. ONNX Runtime takes one only if it lies with the "
           "model or with the target of the model's own link, as in a Hugging Face cache; that is "
           "a note.",
    .help = "Copy the model and its data into one directory with `cp -L`, and load that copy.",
    .example_in_words = "A weights.bin made with `ln -s /store/weights.bin .`",
    .check_model = check_model,
};
