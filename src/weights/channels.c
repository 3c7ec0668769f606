#include "weights/channels.h"

#include "format/payload.h"
#include "weights/state.h"

#include <math.h>

enum { LANES = 8, BLOCK = 8192 };

/* Written for the vectoriser, which may not reorder a sum itself. */
static void add_run(struct channel_sums *sums, const float *elements, size_t count)
{
    float above[LANES] = {0}, below[LANES] = {0};
    size_t at = 0;

    for (; at + LANES <= count; at += LANES) {
        for (size_t lane = 0; lane < LANES; lane++) {
            float element = elements[at + lane], size = fabsf(element);

            above[lane] += (element + size) * 0.5f;
            below[lane] += (element - size) * 0.5f;
        }
    }
    for (; at < count; at++)
        *(elements[at] > 0 ? above : below) += elements[at];
    for (size_t lane = 0; lane < LANES; lane++) {
        sums->above += above[lane];
        sums->below += below[lane];
    }
}

static void add_across(struct channel_sums *restrict sums, const float *restrict elements,
                       size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sums[i].above += (elements[i] + fabsf(elements[i])) * 0.5f;
        sums[i].below += (elements[i] - fabsf(elements[i])) * 0.5f;
    }
}

/* Returns `bytes` itself if that holds floats already. */
static const float *as_floats(enum dtype dtype, const void *bytes, size_t count, float offset,
                              float *room)
{
    if (dtype == DTYPE_FLOAT && offset == 0)
        return bytes;
    if (dtype == DTYPE_INT8)
        for (size_t i = 0; i < count; i++)
            room[i] = (float)((const int8_t *)bytes)[i] - offset;
    else if (dtype == DTYPE_UINT8)
        for (size_t i = 0; i < count; i++)
            room[i] = (float)((const uint8_t *)bytes)[i] - offset;
    else
        for (size_t i = 0; i < count; i++)
            room[i] = (float)element_real(dtype, bytes, i) - offset;
    return room;
}

static void sum_channels(struct arena *scratch, const struct tensor *tensor,
                         const struct channel_key *key, struct channel_sums *sums)
{
    struct payload_reader *reader = payload_open(scratch, tensor);
    size_t bits = dtype_table[tensor->dtype].bits, block = BLOCK * (bits == 32 ? 4 : 1);
    void *bytes = arena_take(scratch, block * bits / 8);
    float *room = arena_take(scratch, block * sizeof *room);
    uint64_t channels = (uint64_t)key->channels, inner = (uint64_t)key->inner, index = 0;

    for (size_t size; (size = payload_next(reader, bytes, block * bits / 8));) {
        size_t count = MIN(size * 8 / bits, (uint64_t)tensor->count - index);
        const float *elements = as_floats(tensor->dtype, bytes, count, key->offset, room);

        for (size_t at = 0, run; at < count; at += run, index += run) {
            uint64_t channel = index / inner % channels;

            run = MIN(count - at, inner == 1 ? channels - channel : inner - index % inner);
            (inner == 1 ? add_across : add_run)(&sums[channel], elements + at, run);
        }
    }
}

const struct channel_sums *weights_channels(struct weights *weights, const struct tensor *tensor,
                                            int64_t channels, int64_t inner, float offset)
{
    struct tensor_stats stats = weights_stats(weights, tensor);
    struct channel_key key = {(uintptr_t)tensor, channels, inner, offset, 0};

    if (!stats.has_range || stats.nans.count || stats.infinities.count || channels < 1 ||
        inner < 1 || channels > tensor->count || MAX(-stats.lowest, stats.highest) > 1e25 ||
        dtype_table[tensor->dtype].class == CLASS_COMPLEX)
        return NULL;

    uint32_t id = names_intern(&weights->channel_keys, &key, sizeof key)->id;
    struct channel_sums **sums =
        ITEM_FOR_ID(weights->arena, weights->channel_sums, weights->n_channel_sums, id);
    if (!*sums) {
        *sums = NEW_ARRAY(weights->arena, struct channel_sums, channels);
        sum_channels(weights_scratch(weights), tensor, &key, *sums);
    }
    return *sums;
}
