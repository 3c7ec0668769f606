#include "service/answer.h"

#include "base/machine.h"
#include "base/rows.h"
#include "os/memory_stream.h"
#include "service/heap.h"

#include <fcntl.h>

struct probe {
    struct answer *answer;
    atomic_bool *cancel_on_writer;
};

char *answer_key(const char *method, const cJSON *params)
{
    if (json_get(params, "text"))
        return NULL;

    char *text = must(cJSON_PrintUnformatted(params));
    char *key = heap_printf("%s %s", method, text);
    free(text);
    return key;
}

/* A long write, or one through a mapping, goes on changing a file after it has set the times. */
static void probe_file(void *data, int fd)
{
    const struct probe *probe = data;
    bool is_remote = fd_is_remote(fd);
    enum writers writers = is_remote ? WRITERS_UNKNOWN : fd_writers(fd);

    probe->answer->is_remote |= is_remote;
    probe->answer->writers = MAX(probe->answer->writers, writers);
    if (writers == WRITERS_SOME && probe->cancel_on_writer)
        atomic_store(probe->cancel_on_writer, true);
}

static void keep_dependencies(struct answer *answer, const struct dependencies *list,
                              int64_t started_ns)
{
    answer->dependencies = must(calloc(list->count + 1, sizeof *answer->dependencies));
    answer->n_dependencies = list->count;
    answer->is_provable = answer->writers != WRITERS_SOME && answer->error != API_CANCELLED;
    for (size_t i = 0; i < list->count; i++) {
        answer->dependencies[i] = list->items[i];
        answer->dependencies[i].path = must(strdup(list->items[i].path));
        if (stamp_is_racy(list->items[i].stamp, started_ns))
            answer->is_provable = false;
    }
}

/* NULL if it is too large. */
static char *printed(struct arena *arena, const cJSON *tree)
{
    char *volatile text = NULL;
    struct memory_stream *stream = HEAP_NEW(struct memory_stream);
    jmp_buf escape;

    arena->escape = &escape;
    if (!setjmp(escape)) {
        json_write(arena, memory_stream_open(arena, stream), tree);
        memory_stream_finish(arena, stream);
        text = must(realloc(stream->bytes, stream->length + 1));
        stream->bytes = NULL;
    }
    arena->escape = NULL;
    memory_stream_free(stream);
    free(stream);
    return text;
}

static void keep_result(struct answer *answer, struct arena *arena, const cJSON *result)
{
    answer->errors = json_get_int(result, "errors", 0);
    answer->warnings = json_get_int(result, "warnings", 0);
    answer->notes = json_get_int(result, "notes", 0);
    answer->looks_unfinished = api_looks_unfinished(result);
    answer->json = printed(arena, result);
}

static void keep_failure(struct answer *answer, struct arena *arena, const char *path,
                         const char *message)
{
    cJSON *report = api_failed_file(path, message);

    answer->message = must(strdup(message));
    answer->json = must(printed(arena, report));
    answer->looks_unfinished = true;
    cJSON_Delete(report);
}

static void note_progress(void *data, uint64_t done, uint64_t total)
{
    struct task *task = data;

    task->bytes_read = done;
    task->bytes_to_read = total;
}

struct answer *answer_compute(struct arena *arena, const char *method, const cJSON *params,
                              struct task *task, bool yields_to_writers)
{
    struct answer *answer = HEAP_NEW(struct answer);
    struct probe probe = {answer, yields_to_writers ? &task->cancel : NULL};
    const struct api_request request = {.method = method,
                                        .params = params,
                                        .cancel = &task->cancel,
                                        .scan = {processor_count(), note_progress, task},
                                        .opened = probe_file,
                                        .opened_data = &probe};
    struct api_reply reply;
    int64_t started_ns = wall_clock_ns();

    api_call(arena, &request, &reply);
    answer->references = 1;
    answer->key = answer_key(method, params);
    answer->error = reply.error;
    if (reply.is_unstable)
        answer->writers = WRITERS_SOME;
    keep_dependencies(answer, &reply.dependencies, started_ns);
    if (!reply.error)
        keep_result(answer, arena, reply.result);
    cJSON_Delete(reply.result);
    if (!answer->json) {
        answer->error = reply.error ? reply.error : API_LIMIT;
        keep_failure(answer, arena, json_get_text(params, "path"),
                     reply.error ? reply.message : "the result is too large to send");
    }
    answer->length = strlen(answer->json);
    return answer;
}

struct answer *answer_hold(struct answer *answer)
{
    if (answer)
        answer->references++;
    return answer;
}

void answer_release(struct answer *answer)
{
    if (!answer || --answer->references > 0)
        return;
    for (size_t i = 0; i < answer->n_dependencies; i++)
        free((char *)answer->dependencies[i].path);
    free(answer->dependencies);
    free(answer->key);
    free(answer->message);
    free(answer->json);
    free(answer);
}

bool answer_is_current(const struct answer *answer)
{
    if (!answer->is_provable)
        return false;
    for (size_t i = 0; i < answer->n_dependencies; i++) {
        const struct dependency *file = &answer->dependencies[i];
        struct statx unused;

        /* A network file system would answer from what it remembers, for up to a minute. */
        if (answer->is_remote)
            statx(AT_FDCWD, file->path, AT_STATX_FORCE_SYNC, STATX_BASIC_STATS, &unused);
        if (!stamp_equal(stamp_of_path(file->path), file->stamp))
            return false;
    }
    return true;
}

bool answer_lacks_data(const struct answer *answer)
{
    for (size_t i = 0; i < answer->n_dependencies; i++)
        if (answer->dependencies[i].role == DEPENDENCY_DATA && !answer->dependencies[i].stamp.inode)
            return true;
    return false;
}

struct stamp answer_model_stamp(const struct answer *answer)
{
    for (size_t i = 0; i < answer->n_dependencies; i++)
        if (answer->dependencies[i].role == DEPENDENCY_MODEL)
            return answer->dependencies[i].stamp;
    return (struct stamp){0};
}

size_t answer_bytes(const struct answer *answer)
{
    enum { BLOCK_OVERHEAD = 24 };
    size_t bytes = sizeof *answer + answer->length + (answer->key ? strlen(answer->key) : 0);

    for (size_t i = 0; i < answer->n_dependencies; i++)
        bytes += sizeof(struct dependency) + strlen(answer->dependencies[i].path) + BLOCK_OVERHEAD;
    return bytes + 6 * BLOCK_OVERHEAD;
}
