/* Shares payloads out among threads, a slice at a time. */
#include "weights/scan.h"

#include "format/payload.h"
#include "weights/summary.h"

enum {
    SLICE_BYTES = 4 << 20,
    WIDEST_GAP = 4 << 10, /* Reading this much in vain costs less than another system call. */
};

struct slice {
    const struct tensor *tensor;
    uint64_t size;
    struct summary summary;
};

/* One slice, or several short ones that lie so near each other that one read serves. */
struct batch {
    size_t first, count;
    uint64_t start, end; /* In their source. */
};

struct scan {
    struct arena *arena;
    const struct scan_options *options;
    struct slice *slices;
    struct batch *batches;
    size_t n_slices, n_batches, buffer_size;
    uint64_t total;
    _Atomic uint64_t done;
};

static uint64_t payload_size(const struct tensor *tensor)
{
    return (uint64_t)dtype_bytes(tensor->dtype, tensor->count);
}

static uint64_t slice_offset(const struct slice *slice)
{
    return slice->tensor->offset + slice->summary.start;
}

static void advance(struct scan *scan, bool is_caller, uint64_t bytes)
{
    uint64_t done = atomic_fetch_add(&scan->done, bytes) + bytes;

    if (is_caller && scan->options->progress)
        scan->options->progress(scan->options->progress_data, done, scan->total);
}

static void scan_by_position(struct scan *scan, struct worker *worker, struct slice *slice)
{
    const struct tensor *tensor = slice->tensor;
    uint64_t offset = slice_offset(slice);

    for (uint64_t at = 0; at < slice->size; at += scan->buffer_size) {
        size_t size = MIN(slice->size - at, scan->buffer_size);

        source_read(&worker->arena, tensor->source, offset + at, worker->buffer, size);
        summary_add(&slice->summary, tensor, worker->buffer, size);
    }
    advance(scan, worker->is_caller, slice->size);
}

/* Numbers written one by one can be found only from the start, and reading them needs an arena. */
static void scan_in_order(struct scan *scan, struct worker *worker, struct slice *slice)
{
    struct payload_reader *reader = payload_open(&worker->arena, slice->tensor);

    for (size_t size; (size = payload_next(reader, worker->buffer, scan->buffer_size));) {
        summary_add(&slice->summary, slice->tensor, worker->buffer, size);
        advance(scan, worker->is_caller, size);
    }
    arena_reset(&worker->arena);
}

static void scan_together(struct scan *scan, struct worker *worker, const struct batch *batch)
{
    struct slice *slices = &scan->slices[batch->first];
    uint64_t done = 0;

    source_read(&worker->arena, slices->tensor->source, batch->start, worker->buffer,
                batch->end - batch->start);
    for (struct slice *slice = slices; slice < slices + batch->count; slice++) {
        summary_add(&slice->summary, slice->tensor,
                    worker->buffer + (slice_offset(slice) - batch->start), slice->size);
        done += slice->size;
    }
    advance(scan, worker->is_caller, done);
}

static void scan_batch(struct worker *worker, size_t index, void *data)
{
    struct scan *scan = data;
    const struct batch *batch = &scan->batches[index];
    struct slice *slice = &scan->slices[batch->first];

    if (batch->count > 1)
        scan_together(scan, worker, batch);
    else if (slice->tensor->runs)
        scan_in_order(scan, worker, slice);
    else
        scan_by_position(scan, worker, slice);
}

static bool can_join(const struct scan *scan, const struct batch *batch, const struct slice *slice)
{
    const struct tensor *first = scan->slices[batch->first].tensor;

    return !first->runs && !slice->tensor->runs && slice->tensor->source == first->source &&
           slice_offset(slice) - batch->end <= WIDEST_GAP &&
           slice_offset(slice) + slice->size - batch->start <= SCAN_BUFFER / 2;
}

static void form_batches(struct scan *scan)
{
    struct batch *batch = NULL;

    for (size_t i = 0; i < scan->n_slices; i++) {
        const struct slice *slice = &scan->slices[i];

        if (!batch || !can_join(scan, batch, slice)) {
            batch = PUSH_ALONE(scan->arena, scan->batches, scan->n_batches);
            *batch = (struct batch){.first = i, .start = slice_offset(slice)};
        }
        batch->count++;
        batch->end = slice_offset(slice) + slice->size;

        uint64_t room = (batch->end - batch->start + 63) / 64 * 64;
        scan->buffer_size = MAX(scan->buffer_size, MIN(room, SCAN_BUFFER));
    }
}

static void cut_slices(struct scan *scan, const struct tensor *const *tensors, size_t count)
{
    size_t most = 0;

    for (size_t i = 0; i < count; i++)
        most += payload_size(tensors[i]) / SLICE_BYTES + 1;
    scan->slices = NEW_ARRAY(scan->arena, struct slice, most);
    for (size_t i = 0; i < count; i++) {
        uint64_t size = payload_size(tensors[i]), step = tensors[i]->runs ? size : SLICE_BYTES;

        for (uint64_t at = 0; at < size; at += step)
            scan->slices[scan->n_slices++] =
                (struct slice){tensors[i], MIN(size - at, step), {.start = at}};
        scan->total += size;
    }
}

struct tensor_stats *scan_tensors(struct arena *arena, const struct scan_options *options,
                                  const struct tensor *const *tensors, size_t count,
                                  struct errand meanwhile)
{
    struct scan scan = {.arena = arena, .options = options};
    struct tensor_stats *stats = NEW_ARRAY(arena, struct tensor_stats, count);

    cut_slices(&scan, tensors, count);
    form_batches(&scan);
    workers_run(arena, &(struct work_list){scan_batch, &scan, scan.n_batches, scan.total,
                                           scan.buffer_size, options->threads, meanwhile});
    advance(&scan, true, 0);
    for (size_t i = 0, slice = 0; i < count; i++) {
        struct summary whole = {0};

        for (; slice < scan.n_slices && scan.slices[slice].tensor == tensors[i]; slice++)
            summary_join(&whole, &scan.slices[slice].summary);
        stats[i] = summary_finish(whole);
    }
    return stats;
}
