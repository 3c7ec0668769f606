/* Shares payloads out among threads, a slice at a time. */
#include "weights/scan.h"

#include "format/payload.h"
#include "weights/summary.h"

#include <pthread.h>

enum {
    SLICE_BYTES = 4 << 20,
    BYTES_FOR_A_THREAD = 16 << 20,
    MOST_THREADS = 16,
    CACHE_LINE = 64,
};

struct slice {
    const struct tensor *tensor;
    uint64_t size;
    struct summary summary;
};

struct scan {
    struct arena *arena;
    const struct scan_options *options;
    struct slice *slices;
    size_t n_slices;
    uint64_t total;
    atomic_size_t next;
    _Atomic uint64_t done;
    atomic_int error;
};

struct worker {
    struct scan *scan;
    uint8_t *buffer;
    bool is_caller; /* It alone reports progress. */
    pthread_t thread;
};

static uint64_t payload_size(const struct tensor *tensor)
{
    return (uint64_t)dtype_bytes(tensor->dtype, tensor->count);
}

static void advance(const struct worker *worker, uint64_t bytes)
{
    struct scan *scan = worker->scan;
    uint64_t done = atomic_fetch_add(&scan->done, bytes) + bytes;

    if (worker->is_caller && scan->options->progress)
        scan->options->progress(scan->options->progress_data, done, scan->total);
}

static int scan_slice(struct slice *slice, uint8_t *buffer)
{
    const struct tensor *tensor = slice->tensor;
    uint64_t offset = tensor->offset + slice->summary.start;

    for (uint64_t at = 0; at < slice->size; at += SCAN_BUFFER) {
        size_t size = MIN(slice->size - at, SCAN_BUFFER);
        int error = source_try_read(tensor->source, offset + at, buffer, size);

        if (error)
            return error;
        summary_add(&slice->summary, tensor, buffer, size);
    }
    return 0;
}

/* Nothing here may leave through the arena: other threads are using its memory. */
static void *work(void *data)
{
    const struct worker *worker = data;
    struct scan *scan = worker->scan;
    const atomic_bool *cancel = scan->arena->cancel;

    while (!scan->error && !(cancel && *cancel)) {
        size_t index = atomic_fetch_add(&scan->next, 1);

        if (index >= scan->n_slices)
            break;
        if (scan->slices[index].tensor->runs)
            continue;

        int error = scan_slice(&scan->slices[index], worker->buffer);
        if (error)
            scan->error = error;
        advance(worker, scan->slices[index].size);
    }
    return NULL;
}

/* Numbers written one by one can be found only from the start, through the arena. */
static void scan_in_order(const struct worker *worker, struct slice *slice, struct arena *scratch)
{
    struct payload_reader *reader = payload_open(scratch, slice->tensor);

    for (size_t size; (size = payload_next(reader, worker->buffer, SCAN_BUFFER));) {
        summary_add(&slice->summary, slice->tensor, worker->buffer, size);
        advance(worker, size);
    }
    arena_reset(scratch);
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

static void run_workers(struct scan *scan)
{
    struct worker workers[MOST_THREADS];
    size_t allowed = (size_t)MAX(MIN(scan->options->threads, MOST_THREADS), 1);
    size_t wanted = MAX(MIN(scan->total / BYTES_FOR_A_THREAD, allowed), 1), started = 1;
    uint8_t *buffers = arena_take(scan->arena, wanted * SCAN_BUFFER + CACHE_LINE);

    buffers += -(uintptr_t)buffers % CACHE_LINE;
    for (size_t i = 0; i < wanted; i++)
        workers[i] =
            (struct worker){.scan = scan, .buffer = buffers + i * SCAN_BUFFER, .is_caller = !i};
    while (started < wanted &&
           pthread_create(&workers[started].thread, NULL, work, &workers[started]) == 0)
        started++;
    work(&workers[0]);
    while (--started)
        pthread_join(workers[started].thread, NULL);
    arena_poll(scan->arena);
    if (scan->error)
        source_refuse(scan->arena, scan->error);

    struct arena *scratch = arena_scratch(scan->arena);
    for (size_t i = 0; i < scan->n_slices; i++)
        if (scan->slices[i].tensor->runs)
            scan_in_order(&workers[0], &scan->slices[i], scratch);
    advance(&workers[0], 0);
}

struct tensor_stats *scan_tensors(struct arena *arena, const struct scan_options *options,
                                  const struct tensor *const *tensors, size_t count)
{
    struct scan scan = {.arena = arena, .options = options};
    struct tensor_stats *stats = NEW_ARRAY(arena, struct tensor_stats, count);

    cut_slices(&scan, tensors, count);
    run_workers(&scan);
    for (size_t i = 0, slice = 0; i < count; i++) {
        struct summary whole = {0};

        for (; slice < scan.n_slices && scan.slices[slice].tensor == tensors[i]; slice++)
            summary_join(&whole, &scan.slices[slice].summary);
        stats[i] = summary_finish(whole);
    }
    return stats;
}
