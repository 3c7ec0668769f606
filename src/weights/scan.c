/* Shares payloads out among threads, a slice at a time. */
#include "weights/scan.h"

#include "format/payload.h"
#include "weights/summary.h"

#include <pthread.h>

enum {
    SLICE_BYTES = 4 << 20,
    BYTES_FOR_A_THREAD = SLICE_BYTES,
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
    atomic_bool has_failed;
};

struct worker {
    struct scan *scan;
    struct arena arena; /* Its own, whose refusal is passed on once all have stopped. */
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

static void scan_by_position(struct worker *worker, struct slice *slice)
{
    const struct tensor *tensor = slice->tensor;
    uint64_t offset = tensor->offset + slice->summary.start;

    for (uint64_t at = 0; at < slice->size; at += SCAN_BUFFER) {
        size_t size = MIN(slice->size - at, SCAN_BUFFER);

        source_read(&worker->arena, tensor->source, offset + at, worker->buffer, size);
        summary_add(&slice->summary, tensor, worker->buffer, size);
    }
    advance(worker, slice->size);
}

/* Numbers written one by one can be found only from the start, and reading them needs an arena. */
static void scan_in_order(struct worker *worker, struct slice *slice)
{
    struct payload_reader *reader = payload_open(&worker->arena, slice->tensor);

    for (size_t size; (size = payload_next(reader, worker->buffer, SCAN_BUFFER));) {
        summary_add(&slice->summary, slice->tensor, worker->buffer, size);
        advance(worker, size);
    }
    arena_reset(&worker->arena);
}

static void scan_slices(struct worker *worker)
{
    struct scan *scan = worker->scan;

    for (size_t index; !scan->has_failed && (index = scan->next++) < scan->n_slices;) {
        arena_poll(&worker->arena);
        if (scan->slices[index].tensor->runs)
            scan_in_order(worker, &scan->slices[index]);
        else
            scan_by_position(worker, &scan->slices[index]);
    }
}

/* Nothing here may leave through the job's arena: other threads are using its memory. */
static void *work(void *data)
{
    struct worker *worker = data;
    jmp_buf escape;

    worker->arena.escape = &escape;
    if (setjmp(escape))
        worker->scan->has_failed = true;
    else
        scan_slices(worker);
    arena_free(&worker->arena);
    return NULL;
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
        workers[i] = (struct worker){.scan = scan,
                                     .arena.cancel = scan->arena->cancel,
                                     .buffer = buffers + i * SCAN_BUFFER,
                                     .is_caller = !i};
    workers[0].arena.poller = scan->arena->poller;
    while (started < wanted &&
           pthread_create(&workers[started].thread, NULL, work, &workers[started]) == 0)
        started++;
    work(&workers[0]);
    while (--started)
        pthread_join(workers[started].thread, NULL);
    arena_poll(scan->arena);
    for (size_t i = 0; i < wanted; i++)
        if (workers[i].arena.refusal)
            arena_refuse(scan->arena, workers[i].arena.refusal, "%s", workers[i].arena.reason);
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
