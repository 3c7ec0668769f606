#include "weights/summary.h"

#include "format/payload.h"
#include "weights/extremes.h"

#include <math.h>

enum {
    CLOSE_LOOK_BYTES = 2048, /* Around a NaN or an infinity, elements are taken one by one. */
    FEW_BYTES = 32,
};

void stats_widen(struct tensor_stats *stats, double real, int64_t integer)
{
    if (!stats->has_range) {
        stats->has_range = true;
        stats->lowest = stats->highest = real;
        stats->int_lowest = stats->int_highest = integer;
    }
    stats->lowest = MIN(stats->lowest, real);
    stats->highest = MAX(stats->highest, real);
    stats->int_lowest = MIN(stats->int_lowest, integer);
    stats->int_highest = MAX(stats->int_highest, integer);
}

static void tally_join(struct tally *tally, struct tally next)
{
    if (!tally->count)
        tally->first = next.first;
    tally->count += next.count;
}

/* Element `i` of `bytes`, which is element `index` of the tensor. */
static void add_element(struct tensor_stats *stats, enum dtype dtype, const void *bytes, size_t i,
                        uint64_t index)
{
    double real = element_real(dtype, bytes, i);
    int64_t integer = dtype_is_float(dtype) ? 0 : element_int(dtype, bytes, i);

    if (isfinite(real)) {
        stats_widen(stats, real, dtype == DTYPE_UINT64 && integer < 0 ? INT64_MAX : integer);
        return;
    }
    tally_join(isnan(real) ? &stats->nans : &stats->infinities, (struct tally){1, index});
    stats->has_positive_infinity |= real > 0;
    stats->has_negative_infinity |= real < 0;
}

/* False, having added nothing, if some element is not finite. */
static bool add_if_finite(struct tensor_stats *stats, enum dtype dtype, const uint8_t *bytes,
                          size_t size)
{
    uint64_t found[EXTREMES];

    find_extremes(bytes, size, dtype_table[dtype].bits, found);
    for (int i = 0; i < EXTREMES; i++)
        if (!isfinite(element_real(dtype, &found[i], 0)))
            return false;
    for (int i = 0; i < EXTREMES; i++)
        add_element(stats, dtype, &found[i], 0, 0);
    return true;
}

static void add_range(struct tensor_stats *stats, const struct tensor *tensor, uint64_t start,
                      const uint8_t *bytes, size_t size)
{
    enum dtype dtype = dtype_of_parts(tensor->dtype);
    unsigned bits = dtype_table[dtype].bits;
    uint64_t first = start * 8 / bits, count = size * 8 / bits;
    bool is_padded = bits < 8 && first + count > (uint64_t)tensor->count;

    if (size > FEW_BYTES && !is_padded && add_if_finite(stats, dtype, bytes, size))
        return;
    if (size > CLOSE_LOOK_BYTES) {
        for (size_t at = 0; at < size; at += CLOSE_LOOK_BYTES)
            add_range(stats, tensor, start + at, bytes + at, MIN(size - at, CLOSE_LOOK_BYTES));
        return;
    }
    if (is_padded)
        count = (uint64_t)tensor->count - first;
    for (size_t i = 0; i < count; i++)
        add_element(stats, dtype, bytes, i, first + i);
}

static void join_runs(struct zero_runs *runs, struct zero_runs next)
{
    runs->count += next.count;
    runs->bytes += next.bytes;
    if (next.length > runs->length) {
        runs->offset = next.offset;
        runs->length = next.length;
    }
}

static void add_run(struct zero_runs *runs, uint64_t offset, uint64_t length)
{
    if (length >= ZERO_RUN_BYTES)
        join_runs(runs, (struct zero_runs){1, length, offset, length});
}

static bool is_zero_word(const uint8_t *bytes)
{
    uint64_t word;

    memcpy(&word, bytes, sizeof word);
    return !word;
}

static size_t zeros_from(const uint8_t *bytes, size_t at, size_t size)
{
    size_t end = at;

    while (end + 8 <= size && is_zero_word(bytes + end))
        end += 8;
    while (end < size && !bytes[end])
        end++;
    return end - at;
}

static size_t zeros_before(const uint8_t *bytes, size_t at)
{
    size_t start = at;

    while (start >= 8 && is_zero_word(bytes + start - 8))
        start -= 8;
    while (start && !bytes[start - 1])
        start--;
    return at - start;
}

/* Every run that counts covers one of the bytes probed, so a dense weight costs next to nothing. */
static void find_zeros(struct summary *summary, const uint8_t *bytes)
{
    size_t size = summary->size;

    summary->leading_zeros = summary->trailing_zeros = zeros_from(bytes, 0, size);
    if (summary->leading_zeros == size)
        return;
    summary->trailing_zeros = zeros_before(bytes, size);
    for (size_t at = summary->leading_zeros; at < size - summary->trailing_zeros;
         at += ZERO_RUN_BYTES) {
        if (bytes[at])
            continue;

        size_t before = zeros_before(bytes, at), after = zeros_from(bytes, at, size);
        add_run(&summary->stats.zeros, summary->start + at - before, before + after);
        at += after;
    }
}

void summary_add(struct summary *summary, const struct tensor *tensor, const uint8_t *bytes,
                 size_t size)
{
    struct summary next = {.start = summary->start + summary->size, .size = size};

    add_range(&next.stats, tensor, next.start, bytes, size);
    find_zeros(&next, bytes);
    summary_join(summary, &next);
}

static void join_zeros(struct summary *summary, const struct summary *next)
{
    bool is_blank = summary->leading_zeros == summary->size;
    bool is_next_blank = next->leading_zeros == next->size;
    uint64_t between = summary->trailing_zeros + next->leading_zeros;

    if (is_blank)
        summary->leading_zeros = between;
    else if (!is_next_blank)
        add_run(&summary->stats.zeros, next->start - summary->trailing_zeros, between);
    summary->trailing_zeros = is_next_blank ? between : next->trailing_zeros;
    join_runs(&summary->stats.zeros, next->stats.zeros);
}

void summary_join(struct summary *summary, const struct summary *next)
{
    struct tensor_stats *stats = &summary->stats;

    if (next->stats.has_range) {
        stats_widen(stats, next->stats.lowest, next->stats.int_lowest);
        stats_widen(stats, next->stats.highest, next->stats.int_highest);
    }
    tally_join(&stats->nans, next->stats.nans);
    tally_join(&stats->infinities, next->stats.infinities);
    stats->has_positive_infinity |= next->stats.has_positive_infinity;
    stats->has_negative_infinity |= next->stats.has_negative_infinity;
    join_zeros(summary, next);
    summary->size += next->size;
}

struct tensor_stats summary_finish(struct summary summary)
{
    add_run(&summary.stats.zeros, 0, summary.leading_zeros);
    if (summary.leading_zeros < summary.size)
        add_run(&summary.stats.zeros, summary.size - summary.trailing_zeros,
                summary.trailing_zeros);
    summary.stats.is_known = true;
    return summary.stats;
}
