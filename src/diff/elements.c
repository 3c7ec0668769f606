#include "diff/elements.h"

#include "base/workers.h"
#include "diff/gaps.h"
#include "format/compare.h"
#include "format/payload.h"
#include "format/wire.h"

#include <math.h>

/* In numbers: those compared at once, read at once, and given to one thread at once. */
enum { STRETCH = 1 << 9, READING = 1 << 14, SLICE = 1 << 20 };

struct stream {
    struct payload_reader *reader;
    enum dtype dtype;
    uint8_t *bytes; /* Of the latest reading. */
};

struct comparison {
    struct element_changes changes;
    double difference, norm; /* Sums of squares. */
};

/* Some of the numbers of two tensors. */
struct slice {
    const struct tensor *a, *b;
    const struct quantisation *quantisation; /* Of the second; may be NULL. */
    uint64_t start, end;
    bool is_measured; /* Until then, it is known only to hold the same bytes. */
    struct comparison comparison;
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

static void compare_non_finite(struct element_changes *changes, double a, double b)
{
    if (a == b || (isnan(a) && isnan(b)))
        return;
    changes->changed++;
    changes->new_nans += isnan(b) != 0;
    changes->new_infinities += isinf(b) != 0;
}

/* Doubles cannot tell neighbouring 64-bit integers apart. */
static double integer_gap(struct numbers a, struct numbers b, size_t i)
{
    uint64_t gap =
        (uint64_t)element_int(a.dtype, a.bytes, i) - (uint64_t)element_int(b.dtype, b.bytes, i);

    return (double)MIN(gap, -gap);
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

static void unpack(const struct packing *p, double *values, uint64_t start, size_t count)
{
    uint64_t along = start / p->n_rows, row = start % p->n_rows, block = along / p->block;

    for (size_t i = 0; i < count; i++) {
        uint64_t at = row * p->n_blocks + block;
        double zero = p->zeros ? p->zeros[at] : 1 << (p->bits - 1);

        values[i] = (packed_at(p->bytes, row * p->n_blocks * p->block + along, p->bits) - zero) *
                    p->scales[at];
        if (++row == p->n_rows) {
            row = 0;
            block = ++along / p->block;
        }
    }
}

static const struct packing *packing_of(const struct slice *slice)
{
    return slice->quantisation ? slice->quantisation->packing : NULL;
}

static void compare_one_by_one(struct slice *slice, struct numbers a, struct numbers b,
                               uint64_t start, size_t count)
{
    struct comparison *comparison = &slice->comparison;
    struct element_changes changes = comparison->changes;
    bool are_integers = dtype_is_integer(a.dtype) && dtype_is_integer(b.dtype);
    double first[STRETCH], second[STRETCH], difference = 0, norm = 0;

    elements_as_reals(a.dtype, a.bytes, count, first);
    if (packing_of(slice))
        unpack(packing_of(slice), second, start, count);
    else
        elements_as_reals(b.dtype, b.bytes, count, second);
    if (slice->quantisation && !packing_of(slice))
        dequantise(slice->quantisation, second, start, count);
    for (size_t i = 0; i < count; i++) {
        double x = first[i], y = second[i], gap = fabs(x - y);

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

static void compare_stretch(struct slice *slice, struct numbers a, struct numbers b, uint64_t start,
                            size_t count)
{
    struct comparison *comparison = &slice->comparison;
    struct gaps gaps;

    if (slice->quantisation || !sum_gaps(a, b, count, comparison->changes.largest, &gaps)) {
        compare_one_by_one(slice, a, b, start, count);
        return;
    }
    comparison->changes.changed += gaps.changed;
    comparison->difference += gaps.difference;
    comparison->norm += gaps.norm;
}

static struct stream open_stream(struct arena *arena, const struct tensor *tensor, uint64_t start,
                                 uint8_t *room)
{
    struct stream stream = {.reader = payload_open(arena, tensor),
                            .dtype = dtype_of_parts(tensor->dtype)};

    stream.bytes = room;
    payload_seek(stream.reader, (uint64_t)dtype_bytes(stream.dtype, (int64_t)start));
    return stream;
}

static size_t read_on(const struct stream *stream)
{
    return payload_next(stream->reader, stream->bytes, (size_t)dtype_bytes(stream->dtype, READING));
}

static struct numbers numbers_at(const struct stream *stream, size_t index)
{
    return (struct numbers){stream->dtype,
                            stream->bytes + index * dtype_table[stream->dtype].bits / 8};
}

/* Each half of `room` holds one reading. Without `measures`, it stops at the first difference. */
static bool read_slice(struct arena *arena, struct slice *slice, uint8_t *room, size_t half,
                       bool measures)
{
    struct stream a = open_stream(arena, slice->a, slice->start, room);
    struct stream b =
        packing_of(slice) ? a : open_stream(arena, slice->b, slice->start, room + half);

    for (uint64_t start = slice->start; start < slice->end; start += READING) {
        size_t count = MIN(slice->end - start, READING), size = read_on(&a);

        if (!packing_of(slice))
            read_on(&b);
        if (!measures && memcmp(a.bytes, b.bytes, size) != 0)
            return false;
        for (size_t i = 0; measures && i < count; i += STRETCH)
            compare_stretch(slice, numbers_at(&a, i), numbers_at(&b, i), start + i,
                            MIN(count - i, STRETCH));
    }
    slice->is_measured = measures;
    return true;
}

static struct element_changes join_slices(const struct slice *slices, size_t count)
{
    struct element_changes all = {0};
    double difference = 0, norm = 0;

    for (size_t i = 0; slices && i < count; i++) {
        const struct element_changes *part = &slices[i].comparison.changes;

        all.changed += part->changed;
        all.new_nans += part->new_nans;
        all.new_infinities += part->new_infinities;
        if (part->largest > all.largest) {
            all.largest = part->largest;
            all.largest_at = part->largest_at;
        }
        difference += slices[i].comparison.difference;
        norm += slices[i].comparison.norm;
    }
    if (difference > 0)
        all.relative = norm > 0 ? sqrt(difference / norm) : INFINITY;
    return all;
}

struct element_changes compare_quantised(struct arena *scratch, const struct tensor *a,
                                         const struct tensor *b, const struct quantisation *q)
{
    struct slice whole = {a, b, q, .end = tensor_part_count(a)};
    size_t half = MIN(whole.end, READING) * sizeof(double);

    read_slice(scratch, &whole, arena_take(scratch, 2 * half), half, true);
    return join_slices(&whole, 1);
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

enum { HALF_ROOM = READING * sizeof(double) };

static void measure_if_changed(struct worker *worker, size_t index, void *slices)
{
    struct slice *slice = (struct slice *)slices + index;

    if (slice->a->dtype != slice->b->dtype ||
        !read_slice(&worker->arena, slice, worker->buffer, HALF_ROOM, false))
        read_slice(&worker->arena, slice, worker->buffer, HALF_ROOM, true);
    arena_reset(&worker->arena);
}

static void measure(struct worker *worker, size_t index, void *slices)
{
    read_slice(&worker->arena, ((struct slice **)slices)[index], worker->buffer, HALF_ROOM, true);
    arena_reset(&worker->arena);
}

void compare_pairs(struct arena *arena, int threads, struct tensor_pair *pairs, size_t count)
{
    struct work_list list = {measure_if_changed, .buffer_size = (size_t)2 * HALF_ROOM,
                             .threads = threads};
    size_t *firsts = NEW_ARRAY(arena, size_t, count + 1), n_rest = 0;
    struct slice *slices = NULL, **rest = NULL;

    for (size_t i = 0; i < count; firsts[++i] = list.count) {
        const struct tensor *a = pairs[i].a, *b = pairs[i].b;
        uint64_t total = tensor_part_count(a), step = a->runs || b->runs ? total : SLICE;

        for (uint64_t at = 0; at < total; at += step)
            *PUSH_ALONE(arena, slices, list.count) =
                (struct slice){a, b, .start = at, .end = MIN(at + step, total)};
        list.bytes += a->length + b->length;
    }
    list.data = slices;
    workers_run(arena, &list);

    /* The norm of a tensor that has changed takes in the parts that have not. */
    for (size_t i = 0; i < count; i++) {
        bool has_changed = join_slices(slices + firsts[i], firsts[i + 1] - firsts[i]).changed;

        for (size_t k = firsts[i]; has_changed && k < firsts[i + 1]; k++)
            if (!slices[k].is_measured)
                *PUSH(arena, rest, n_rest) = &slices[k];
    }
    workers_run(
        arena,
        &(struct work_list){
            measure, rest, n_rest, (uint64_t)n_rest * SLICE, list.buffer_size, threads, {0}});
    for (size_t i = 0; i < count; i++)
        pairs[i].changes = join_slices(slices + firsts[i], firsts[i + 1] - firsts[i]);
}

struct element_changes compare_strings(struct arena *scratch, const struct tensor *a,
                                       const struct tensor *b)
{
    struct wire first = wire_over_runs(window_open(scratch, a->source), a);
    struct wire second = wire_over_runs(window_open(scratch, b->source), b);
    struct element_changes changes = {0};

    for (struct wire_field x, y; wire_next(&first, &x) && wire_next(&second, &y);)
        changes.changed += x.body.length != y.body.length ||
                           memcmp(window_bytes(first.window, x.body),
                                  window_bytes(second.window, y.body), x.body.length) != 0;
    arena_reset(scratch);
    return changes;
}
