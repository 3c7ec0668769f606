#include "base/workers.h"

#include "os/threads.h"

enum { BYTES_FOR_A_THREAD = 2 << 20, MOST_THREADS = 16, CACHE_LINE = 64 };

struct progress {
    const struct work_list *list;
    atomic_size_t next;
    atomic_bool has_failed;
};

struct runner {
    struct worker worker;
    struct progress *progress;
    struct thread thread;
};

static void take_turns(struct worker *worker, struct progress *progress)
{
    const struct work_list *list = progress->list;

    for (size_t index; !progress->has_failed && (index = progress->next++) < list->count;) {
        arena_poll(&worker->arena);
        list->run(worker, index, list->data);
    }
}

/* Nothing here may leave through the job's arena: other threads are using its memory. */
static void *work(void *data)
{
    struct runner *runner = data;
    jmp_buf escape;

    runner->worker.arena.escape = &escape;
    if (setjmp(escape))
        runner->progress->has_failed = true;
    else
        take_turns(&runner->worker, runner->progress);
    arena_free(&runner->worker.arena);
    return NULL;
}

/* False if it refused the job, which must not be left while other threads use its memory. */
static bool run_errand(struct arena *arena, struct errand errand)
{
    jmp_buf escape, *outer = arena->escape;

    arena->escape = &escape;
    if (setjmp(escape)) {
        arena->escape = outer;
        return false;
    }
    errand.run(errand.data);
    arena->escape = outer;
    return true;
}

void workers_run(struct arena *arena, const struct work_list *list)
{
    struct runner runners[MOST_THREADS];
    struct progress progress = {.list = list};
    size_t allowed = (size_t)MAX(MIN(list->threads, MOST_THREADS), 1);
    size_t earned = list->bytes / BYTES_FOR_A_THREAD + (list->first.run ? 1 : 0);
    size_t wanted = MAX(MIN(earned, allowed), 1), started = 1;
    size_t room = wanted * list->buffer_size + CACHE_LINE;
    uint8_t *block = arena_take(arena, room), *buffers = block + -(uintptr_t)block % CACHE_LINE;

    for (size_t i = 0; i < wanted; i++)
        runners[i] = (struct runner){.worker = {.arena.cancel = arena->cancel,
                                                .buffer = buffers + i * list->buffer_size,
                                                .is_caller = !i},
                                     .progress = &progress};
    runners[0].worker.arena.poller = arena->poller;
    while (started < wanted && thread_start(&runners[started].thread, work, &runners[started]))
        started++;

    bool is_refused = list->first.run && !run_errand(arena, list->first);
    if (is_refused)
        progress.has_failed = true;
    work(&runners[0]);
    while (--started)
        thread_join(&runners[started].thread);
    if (is_refused)
        arena_leave(arena);
    arena_give_back(arena, block, room);
    arena_poll(arena);
    for (size_t i = 0; i < wanted; i++)
        if (runners[i].worker.arena.refusal)
            arena_refuse(arena, runners[i].worker.arena.refusal, "%s",
                         runners[i].worker.arena.reason);
}
