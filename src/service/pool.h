/* Work off the loop thread, by priority, on libuv's threads. */
#pragma once

#include "base/util.h"
#include "onnxlint.h"

#include <sys/queue.h>
#include <uv.h>

/* One worker is always left for requests. */
enum priority { PRIORITY_REQUEST, PRIORITY_CHANGE, PRIORITY_SCAN, N_PRIORITIES };

struct task {
    /* On a worker. The handle is reset afterwards. */
    void (*run)(struct task *task, onnxlint *lint);
    /* On the loop, after `run`. It may free the task. */
    void (*done)(struct task *task);
    /* Optional, on the loop, when the task's turn comes. If true, the pool forgets the task. */
    bool (*finish_early)(struct task *task);
    enum priority priority;
    _Atomic uint64_t bytes_read, bytes_to_read; /* Of weights, as the worker last told. */

    onnxlint *lint; /* Its worker's, once it runs. */
    TAILQ_ENTRY(task) link;
};

struct pool_load {
    size_t workers, running;
    size_t waiting[N_PRIORITIES];
};

/* Call it before anything else uses libuv's threads, whose number it sets. */
struct pool *pool_new(uv_loop_t *loop);
/* After the loop has run dry. */
void pool_free(struct pool *pool);

void pool_submit(struct pool *pool, struct task *task);
/* True if the task was still waiting and is forgotten. Otherwise `done` follows soon. */
bool pool_cancel(struct pool *pool, struct task *task);
const struct pool_load *pool_load(const struct pool *pool);
