#include "weights/weights.h"

#include "format/payload.h"
#include "weights/scan.h"
#include "weights/summary.h"

#include <math.h>

struct weights {
    struct arena *arena;
    const struct model *model;
    struct scan_options options;
    bool skips_large, has_missed;
    struct tensor_stats *stats;
    uint32_t *entry_of_tensor; /* By tensor id: an index into `stats` plus one, or 0. */
    struct arena *scratch;
};

static bool is_numeric(const struct tensor *tensor)
{
    return tensor->is_readable && tensor->dtype != DTYPE_STRING;
}

struct weights *weights_open(struct arena *arena, const struct model *model,
                             struct scan_options options, bool skips_large)
{
    struct weights *weights = NEW(arena, struct weights);

    *weights = (struct weights){
        .arena = arena, .model = model, .options = options, .skips_large = skips_large};
    return weights;
}

static void scan_model(struct weights *weights)
{
    struct arena *arena = weights->arena;
    const struct model *model = weights->model;
    const struct tensor **tensors = NULL;
    uint32_t count = 0;

    weights->entry_of_tensor = NEW_ARRAY(arena, uint32_t, model->n_tensors);
    for (uint32_t i = 0; i < model->n_tensors; i++) {
        const struct tensor *tensor = model->tensors[i];

        if (tensor->bytes || !is_numeric(tensor) ||
            (weights->skips_large && !payload_is_small(tensor)))
            continue;
        *PUSH(arena, tensors, count) = tensor;
        weights->entry_of_tensor[i] = count;
    }
    if (count)
        weights->stats = scan_tensors(arena, &weights->options, tensors, count);
}

struct tensor_stats weights_stats(struct weights *weights, const struct tensor *tensor)
{
    weights->has_missed |= !tensor->is_readable;
    if (!is_numeric(tensor))
        return (struct tensor_stats){0};
    if (tensor->bytes) {
        struct summary summary = {0};

        summary_add(&summary, tensor, tensor->bytes,
                    (size_t)dtype_bytes(tensor->dtype, tensor->count));
        return summary_finish(summary);
    }

    if (!weights->entry_of_tensor)
        scan_model(weights);

    uint32_t entry = weights->entry_of_tensor[tensor->id];
    return entry ? weights->stats[entry - 1] : (struct tensor_stats){0};
}

bool weights_were_missed(const struct weights *weights)
{
    return weights->has_missed;
}

struct tally weights_find(struct weights *weights, const struct tensor *tensor,
                          struct interval interval, double *first_value)
{
    if (!weights->scratch)
        weights->scratch = arena_scratch(weights->arena);

    struct payload_reader *reader = payload_open(weights->scratch, tensor);
    uint8_t *buffer = arena_take(weights->scratch, SCAN_BUFFER / 8);
    enum dtype dtype = dtype_of_parts(tensor->dtype);
    uint64_t index = 0, end = tensor_part_count(tensor);
    struct tally tally = {0};

    for (size_t size; (size = payload_next(reader, buffer, SCAN_BUFFER / 8));) {
        for (size_t i = 0; i < size * 8 / dtype_table[dtype].bits && index < end; i++, index++) {
            double value = element_real(dtype, buffer, i);
            double measure = interval.by_magnitude ? fabs(value) : value;

            if (!(measure >= interval.from && measure <= interval.to) || tally.count++)
                continue;
            tally.first = index;
            if (first_value)
                *first_value = value;
        }
    }
    arena_reset(weights->scratch);
    return tally;
}
