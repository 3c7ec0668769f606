#include "format/payload.h"
#include "lint/rule.h"

#include <stdlib.h>

static int compare_places(const void *left, const void *right)
{
    const struct tensor *a = *(const struct tensor *const *)left,
                        *b = *(const struct tensor *const *)right;

    if (a->data_file != b->data_file)
        return a->data_file->index < b->data_file->index ? -1 : 1;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

static const char *bytes_text(struct arena *arena, const struct tensor *tensor)
{
    return arena_printf(arena, "%s (bytes %" PRIu64 " to %" PRIu64 ")", tensor_label(arena, tensor),
                        tensor->offset, tensor->offset + tensor->length);
}

/* One finding for each file. Tied weights have just the same bytes, and are left alone. */
static void check_model(struct lint *lint)
{
    const struct model *model = lint->model;
    const struct tensor **tensors = NULL;
    const struct data_file *told = NULL;
    size_t count = 0;

    for (uint32_t i = 0; model->n_data_files && i < model->n_tensors; i++)
        if (model->tensors[i]->data_file && model->tensors[i]->is_readable &&
            model->tensors[i]->length)
            *PUSH(lint->arena, tensors, count) = model->tensors[i];
    if (count)
        qsort(tensors, count, sizeof *tensors, compare_places);
    for (size_t i = 1; i < count; i++) {
        const struct tensor *a = tensors[i - 1], *b = tensors[i];

        if (a->data_file != b->data_file || b->data_file == told ||
            a->offset + a->length <= b->offset ||
            (a->offset == b->offset && a->length == b->length))
            continue;
        told = b->data_file;
        finding_tensor(lint_report(lint, at_tensor(b), "%s overlaps %s in '%s'",
                                   bytes_text(lint->arena, b), bytes_text(lint->arena, a),
                                   told->location->text),
                       a->name);
    }
}

const struct rule rule_external_data_overlap = {
    .name = "external-data-overlap",
    .severity = SEVERITY_WARNING,
    .summary = "Two tensors share some, but not all, of their bytes in an external data file.",
    .why = "The model loads, with one tensor's elements in place of another's. An offset was left "
           "out, or was not moved when a tensor changed its size.",
    .help = "Save the model again from its source, so that the offsets and the data are written "
            "together.",
    .example_in_words = "Two initializers of different sizes in one file, neither with an offset.",
    .check_model = check_model,
};
