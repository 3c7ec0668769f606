#include "diff/elements.h"

#include "format/compare.h"
#include "format/payload.h"

#include <math.h>

enum { COMPARED_NUMBERS = 2048 };

struct stream {
    struct payload_reader *reader;
    enum dtype dtype;
    size_t size; /* Of one reading, in bytes. */
    uint8_t *bytes;
    double *values;
};

struct comparison {
    struct element_changes changes;
    double difference, norm; /* Sums of squares. */
};

static bool is_real(enum dtype dtype)
{
    return dtype != DTYPE_STRING && dtype_table[dtype].class != CLASS_COMPLEX;
}

bool elements_are_comparable(const struct tensor *a, const struct tensor *b)
{
    return a->is_readable && b->is_readable && tensors_have_one_shape(a, b) &&
           (a->dtype == b->dtype || (is_real(a->dtype) && is_real(b->dtype)));
}

static struct stream open_stream(struct arena *scratch, const struct tensor *tensor)
{
    enum dtype dtype = dtype_of_parts(tensor->dtype);
    size_t size = (size_t)dtype_bytes(dtype, COMPARED_NUMBERS);

    return (struct stream){payload_open(scratch, tensor), dtype, size, arena_take(scratch, size),
                           arena_take(scratch, COMPARED_NUMBERS * sizeof(double))};
}

static void read_numbers(struct stream *stream, size_t count)
{
    payload_next(stream->reader, stream->bytes, stream->size);
    elements_as_reals(stream->dtype, stream->bytes, count, stream->values);
}

static void compare_non_finite(struct element_changes *changes, double a, double b)
{
    if (a == b || (isnan(a) && isnan(b)))
        return;
    changes->changed++;
    changes->new_nans += isnan(b) != 0;
    changes->new_infinities += isinf(b) != 0;
}

/* Doubles cannot tell neighbouring 64-bit integers apart. */
static double integer_gap(const struct stream *a, const struct stream *b, size_t i)
{
    uint64_t gap =
        (uint64_t)element_int(a->dtype, a->bytes, i) - (uint64_t)element_int(b->dtype, b->bytes, i);

    return (double)MIN(gap, -gap);
}

static void compare_stretch(struct comparison *comparison, const struct stream *a,
                            const struct stream *b, uint64_t start, size_t count)
{
    struct element_changes changes = comparison->changes;
    bool are_integers = dtype_is_integer(a->dtype) && dtype_is_integer(b->dtype);
    double difference = 0, norm = 0;

    for (size_t i = 0; i < count; i++) {
        double x = a->values[i], y = b->values[i], gap = fabs(x - y);

        if (!isfinite(x) || !isfinite(y)) {
            compare_non_finite(&changes, x, y);
            continue;
        }
        if (are_integers && gap < 0x1p53 && fabs(x) >= 0x1p53)
            gap = integer_gap(a, b, i);
        changes.changed += gap != 0;
        difference += gap * gap;
        norm += x * x;
        if (gap > changes.largest) {
            changes.largest = gap;
            changes.largest_at = start + i;
        }
    }
    comparison->changes = changes;
    comparison->difference += difference;
    comparison->norm += norm;
}

static void dequantise(const struct quantisation *q, double *values, uint64_t start, size_t count)
{
    for (uint64_t i = start; i < start + count; i++) {
        uint64_t along = i / q->run % q->size, at = along;

        if (q->block)
            at = (i / q->run / q->size * ((q->size - 1) / q->block + 1) + along / q->block) *
                     q->run +
                 i % q->run;
        values[i - start] = (values[i - start] - (q->zeros ? q->zeros[at] : 0)) * q->scales[at];
    }
}

struct element_changes compare_quantised(struct arena *scratch, const struct tensor *a,
                                         const struct tensor *b, const struct quantisation *q)
{
    struct stream first = open_stream(scratch, a), second = open_stream(scratch, b);
    uint64_t total = tensor_part_count(a);
    struct comparison comparison = {0};

    for (uint64_t start = 0; start < total; start += COMPARED_NUMBERS) {
        size_t count = MIN(total - start, COMPARED_NUMBERS);

        read_numbers(&first, count);
        read_numbers(&second, count);
        if (q)
            dequantise(q, second.values, start, count);
        compare_stretch(&comparison, &first, &second, start, count);
    }
    if (comparison.difference > 0)
        comparison.changes.relative =
            comparison.norm > 0 ? sqrt(comparison.difference / comparison.norm) : INFINITY;
    return comparison.changes;
}

struct element_changes compare_numbers(struct arena *scratch, const struct tensor *a,
                                       const struct tensor *b)
{
    struct element_changes changes = {0};

    if (!payload_equal(scratch, a, b))
        changes = compare_quantised(scratch, a, b, NULL);
    arena_reset(scratch);
    return changes;
}

struct element_changes compare_strings(struct model *model_a, const struct tensor *a,
                                       struct model *model_b, const struct tensor *b)
{
    const struct name *const *first = payload_strings(model_a, a, INT64_MAX);
    const struct name *const *second = payload_strings(model_b, b, INT64_MAX);
    struct element_changes changes = {0};

    for (int64_t i = 0; first && second && i < a->count; i++)
        changes.changed += !names_agree(first[i], second[i]);
    return changes;
}
