#include "weights/weights.h"

#include "format/payload.h"
#include "weights/scan.h"
#include "weights/state.h"
#include "weights/summary.h"

#include <math.h>

static bool is_numeric(const struct tensor *tensor)
{
    return tensor->is_readable && tensor->dtype != DTYPE_STRING;
}

struct weights *weights_open(struct arena *arena, const struct model *model,
                             struct scan_options options, bool skips_large)
{
    struct weights *weights = NEW(arena, struct weights);

    *weights = (struct weights){.arena = arena,
                                .model = model,
                                .options = options,
                                .skips_large = skips_large,
                                .channel_keys.arena = arena};
    return weights;
}

void weights_scan(struct weights *weights, struct errand meanwhile)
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
    weights->stats = scan_tensors(arena, &weights->options, tensors, count, meanwhile);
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
        weights_scan(weights, (struct errand){0});

    uint32_t entry = weights->entry_of_tensor[tensor->id];
    return entry ? weights->stats[entry - 1] : (struct tensor_stats){0};
}

bool weights_were_missed(const struct weights *weights)
{
    return weights->has_missed;
}

struct arena *weights_scratch(struct weights *weights)
{
    if (!weights->scratch)
        weights->scratch = arena_scratch(weights->arena);
    arena_reset(weights->scratch);
    return weights->scratch;
}

void weights_read(struct weights *weights, const struct tensor *tensor, uint64_t first,
                  size_t count, float *out)
{
    struct arena *scratch = weights_scratch(weights);
    size_t width = dtype_table[tensor->dtype].bits / 8;
    uint8_t *bytes = arena_take(scratch, MAX(count * width, SCAN_BUFFER));

    if (tensor->runs || tensor->bytes) {
        struct payload_reader *reader = payload_open(scratch, tensor);

        for (uint64_t left = first * width; left;)
            left -= payload_next(reader, bytes, MIN(left, SCAN_BUFFER));
        payload_next(reader, bytes, count * width);
    } else {
        source_read(scratch, tensor->source, tensor->offset + first * width, bytes, count * width);
    }
    for (size_t i = 0; i < count; i++)
        out[i] = (float)element_real(tensor->dtype, bytes, i);
}

struct tally weights_find(struct weights *weights, const struct tensor *tensor,
                          struct interval interval, double *first_value)
{
    struct arena *scratch = weights_scratch(weights);
    struct payload_reader *reader = payload_open(scratch, tensor);
    uint8_t *buffer = arena_take(scratch, SCAN_BUFFER / 8);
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
    return tally;
}
