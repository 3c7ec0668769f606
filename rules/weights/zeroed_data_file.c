#include "rules/common/constants.h"

/* One weight at the end may be a layer that starts from zero and was never trained. */
enum { FEWEST_WEIGHTS = 2 };

struct tail {
    uint64_t start; /* Past the last byte known not to be zero. */
    const struct tensor *first;
    size_t n_weights;
    bool is_unknown;
};

static void find_start(struct lint *lint, const struct tensor *tensor, struct tail *tail)
{
    struct tensor_stats stats = weights_stats(lint->weights, tensor);
    bool is_blank =
        stats.lowest == 0 && stats.highest == 0 && !stats.nans.count && !stats.infinities.count;
    bool ends_in_run = stats.zeros.offset + stats.zeros.length == tensor->length;

    tail->is_unknown |= !stats.is_known;
    if (!is_blank)
        tail->start =
            MAX(tail->start, tensor->offset + (ends_in_run ? stats.zeros.offset : tensor->length));
}

static void count_weight(const struct tensor *tensor, struct tail *tail)
{
    if (tensor->offset < tail->start || tensor->rank < 2 || tensor->length < ZERO_RUN_BYTES)
        return;
    if (!tail->n_weights++ || tensor->offset < tail->first->offset)
        tail->first = tensor;
}

static void check_model(struct lint *lint)
{
    const struct model *model = lint->model;

    if (!model->n_data_files)
        return;

    struct tail *tails = NEW_ARRAY(lint->arena, struct tail, model->n_data_files);
    for (uint32_t i = 0; i < model->n_tensors; i++)
        if (model->tensors[i]->data_file)
            find_start(lint, model->tensors[i], &tails[model->tensors[i]->data_file->index]);
    for (uint32_t i = 0; i < model->n_tensors; i++)
        if (model->tensors[i]->data_file)
            count_weight(model->tensors[i], &tails[model->tensors[i]->data_file->index]);
    for (uint32_t i = 0; i < model->n_data_files; i++)
        if (!tails[i].is_unknown && tails[i].n_weights >= FEWEST_WEIGHTS)
            lint_report(lint, at_tensor(tails[i].first),
                        "external data file '%s' holds only zeros from byte %s on, which covers "
                        "%zu weights",
                        model->data_files[i]->location->text,
                        text_of_count(lint->arena, tails[i].start), tails[i].n_weights);
}

const struct rule rule_zeroed_data_file = {
    .name = "zeroed-data-file",
    .severity = SEVERITY_WARNING,
    .summary = "An external data file ends in weights that are all zero.",
    .why = "A download that reserves the whole file first leaves this when it is interrupted. The "
           "size is right, so the model loads and gives nonsense.",
    .help = "Download the data file again, and compare its checksum with its source's.",
    .example_in_words = "A model.onnx.data of the right size whose second half was never written.",
    .check_model = check_model,
};
