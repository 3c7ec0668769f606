#include "service/pool.h"

#include "base/machine.h"
#include "service/engine.h"
#include "service/heap.h"

#include <malloc.h>

enum { FEWEST_WORKERS = 4, MOST_WORKERS = 16, LARGE_JOB_MS = 3 };

struct worker {
    uv_work_t work;
    struct pool *pool;
    struct task *task; /* NULL when free. */
    onnxlint *lint;    /* Made for its first task. */
};

struct pool {
    uv_loop_t *loop;
    TAILQ_HEAD(, task) queues[N_PRIORITIES];
    struct pool_load load;
    size_t in_background;
    bool is_dispatching;
    struct worker workers[MOST_WORKERS];
};

struct pool *pool_new(uv_loop_t *loop)
{
    struct pool *pool = HEAP_NEW(struct pool);
    int cores = processor_count();

    /* Under another allocator this sets glibc's up, which two workers must not do at once. */
    malloc_trim(0);
    pool->loop = loop;
    pool->load.workers = (size_t)MIN(MAX(cores, FEWEST_WORKERS), MOST_WORKERS);
    for (int i = 0; i < N_PRIORITIES; i++)
        TAILQ_INIT(&pool->queues[i]);

    char *count = heap_printf("%zu", pool->load.workers);
    setenv("UV_THREADPOOL_SIZE", count, 1);
    free(count);
    return pool;
}

void pool_free(struct pool *pool)
{
    for (size_t i = 0; i < pool->load.workers; i++)
        onnxlint_free(pool->workers[i].lint);
    free(pool);
}

static void dequeue(struct pool *pool, struct task *task)
{
    TAILQ_REMOVE(&pool->queues[task->priority], task, link);
    pool->load.waiting[task->priority]--;
}

static struct task *next_task(struct pool *pool)
{
    if (pool->load.running == pool->load.workers)
        return NULL;
    for (int i = 0; i < N_PRIORITIES; i++) {
        /* Each lower priority leaves one more worker to those above it. */
        if (!TAILQ_EMPTY(&pool->queues[i]) && pool->in_background + (size_t)i < pool->load.workers)
            return TAILQ_FIRST(&pool->queues[i]);
    }
    return NULL;
}

static void work(uv_work_t *request)
{
    struct worker *worker = request->data;
    int64_t started_ms = now_ms();

    worker->task->run(worker->task, worker->lint);
    onnxlint_reset(worker->lint);
    /* Or each worker's heap would stay at its peak for as long as the daemon runs. */
    if (now_ms() - started_ms >= LARGE_JOB_MS)
        malloc_trim(0);
}

static void dispatch(struct pool *pool);

static void after_work(uv_work_t *request, int status)
{
    struct worker *worker = request->data;
    struct pool *pool = worker->pool;
    struct task *task = worker->task;

    (void)status;
    worker->task = NULL;
    pool->load.running--;
    pool->in_background -= task->priority != PRIORITY_REQUEST;
    task->done(task);
    dispatch(pool);
}

/* The first free worker, so that a quiet daemon keeps few handles warm. */
static void start(struct pool *pool, struct task *task)
{
    struct worker *worker = pool->workers;

    while (worker->task)
        worker++;
    worker->pool = pool;
    worker->task = task;
    worker->work.data = worker;
    worker->lint = task->lint = worker->lint ? worker->lint : engine_new();
    onnxlint_reset(task->lint); /* Its last task may have been cancelled as it ended. */
    pool->load.running++;
    pool->in_background += task->priority != PRIORITY_REQUEST;
    uv_queue_work(pool->loop, &worker->work, work, after_work);
}

static void dispatch(struct pool *pool)
{
    /* `finish_early` may submit more. */
    if (pool->is_dispatching)
        return;
    pool->is_dispatching = true;
    for (struct task *task; (task = next_task(pool));) {
        dequeue(pool, task);
        if (!task->finish_early || !task->finish_early(task))
            start(pool, task);
    }
    pool->is_dispatching = false;
}

void pool_submit(struct pool *pool, struct task *task)
{
    TAILQ_INSERT_TAIL(&pool->queues[task->priority], task, link);
    pool->load.waiting[task->priority]++;
    dispatch(pool);
}

bool pool_cancel(struct pool *pool, struct task *task)
{
    if (task->lint) {
        onnxlint_cancel(task->lint);
        return false;
    }
    dequeue(pool, task);
    return true;
}

const struct pool_load *pool_load(const struct pool *pool)
{
    return &pool->load;
}
