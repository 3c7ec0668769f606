#include "client/check/batch.h"

#include "base/machine.h"
#include "client/ask.h"
#include "client/progress.h"
#include "os/threads.h"

#include <pthread.h>
#include <stdlib.h>

/* How far the checks may run ahead of one that is slow. */
enum { WINDOW = 256 };

struct outcome {
    bool is_ready;
    char *path;
    cJSON *file; /* NULL for an excluded file. */
};

struct batch {
    const struct invocation *call;
    bool (*deliver)(void *data, const char *path, cJSON *file);
    void *data;
    atomic_bool is_stopped;

    /* Taking a path may wait for input, and must not hold up the output meanwhile. */
    pthread_mutex_t input_lock;
    struct paths *paths;
    size_t n_taken;
    struct thread *threads;
    int n_threads, most_threads, n_processors;

    pthread_mutex_t output_lock;
    pthread_cond_t has_room;
    size_t n_delivered;
    struct outcome outcomes[WINDOW];
    struct progress progress; /* Of the file that is next to be delivered. */
};

struct worker {
    struct batch *batch;
    size_t number;   /* Of its file. */
    bool is_crowded; /* Each processor has a file, and more wait: more threads would slow them. */
};

static cJSON *check_file(struct asker *asker, const struct path *path)
{
    asker->skips_excluded = path->is_found;
    asker->has_no_pipe =
        path->is_found || path->is_regular; /* A found one may never be written to. */

    const char *failure = path->failure ? path->failure : ask(asker, "check", path->text);
    cJSON *file = failure ? NULL : engine_result(asker->lint);
    if (!file)
        return failed_check(path->text, failure ? failure : onnxlint_error(asker->lint));
    if (asker->daemon != DAEMON_UNTRIED)
        remote_respell(file, path->text);
    if (!json_get(file, "excluded"))
        return file;
    cJSON_Delete(file);
    return NULL;
}

static void hand_in(struct batch *batch, size_t number, struct outcome outcome)
{
    pthread_mutex_lock(&batch->output_lock);
    while (number - batch->n_delivered >= WINDOW)
        pthread_cond_wait(&batch->has_room, &batch->output_lock);
    batch->outcomes[number % WINDOW] = outcome;

    for (struct outcome *next; (next = &batch->outcomes[batch->n_delivered % WINDOW])->is_ready;) {
        progress_clear(&batch->progress);
        if (next->file && !batch->is_stopped &&
            !batch->deliver(batch->data, next->path, next->file))
            batch->is_stopped = true;
        cJSON_Delete(next->file);
        free(next->path);
        next->is_ready = false;
        batch->n_delivered++;
    }
    pthread_cond_broadcast(&batch->has_room);
    pthread_mutex_unlock(&batch->output_lock);
}

static void show_progress(void *data, uint64_t done, uint64_t total)
{
    struct worker *worker = data;

    pthread_mutex_lock(&worker->batch->output_lock);
    if (worker->number == worker->batch->n_delivered)
        progress_draw(&worker->batch->progress, done, total);
    pthread_mutex_unlock(&worker->batch->output_lock);
}

static void *work(void *data);

/* Each file taken starts one more thread while others wait, so a single file starts none. */
static bool take_file(struct worker *worker, struct path *path)
{
    struct batch *batch = worker->batch;

    pthread_mutex_lock(&batch->input_lock);

    bool found = !batch->is_stopped && paths_next(batch->paths, path);
    if (found)
        worker->number = batch->n_taken++;
    else
        batch->most_threads = 0;
    if (batch->n_threads + 1 < batch->most_threads && paths_may_go_on(batch->paths) &&
        thread_start(&batch->threads[batch->n_threads], work, batch))
        batch->n_threads++;
    worker->is_crowded =
        batch->n_threads + 1 >= batch->n_processors && paths_may_go_on(batch->paths);
    pthread_mutex_unlock(&batch->input_lock);
    return found;
}

static void *work(void *data)
{
    struct batch *batch = data;
    struct worker worker = {.batch = batch};
    struct asker asker = {batch->call, engine_new(), .progress = {show_progress, &worker}};

    for (struct path path; take_file(&worker, &path);) {
        onnxlint_set_threads(asker.lint, worker.is_crowded ? 1 : batch->n_processors);
        hand_in(batch, worker.number, (struct outcome){true, path.text, check_file(&asker, &path)});
    }
    asker_close(&asker);
    onnxlint_free(asker.lint);
    return NULL;
}

void batch_run(const struct invocation *call, struct paths *paths, int n_threads,
               bool (*deliver)(void *data, const char *path, cJSON *file), void *data)
{
    int n_processors = processor_count(), most_threads = n_threads ? n_threads : n_processors;
    struct batch batch = {
        .call = call,
        .deliver = deliver,
        .data = data,
        .input_lock = PTHREAD_MUTEX_INITIALIZER,
        .paths = paths,
        .threads = NEW_ARRAY(call->arena, struct thread, most_threads),
        .most_threads = most_threads,
        .n_processors = n_processors,
        .output_lock = PTHREAD_MUTEX_INITIALIZER,
        .has_room = PTHREAD_COND_INITIALIZER,
    };

    work(&batch);
    for (int i = 0; i < batch.n_threads; i++)
        thread_join(&batch.threads[i]);
}
