#include "service/answer.h"

#include "os/memory_stream.h"
#include "service/heap.h"

#include <fcntl.h>

struct probe {
    struct answer *answer;
    onnxlint *cancel_on_writer;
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
        onnxlint_cancel(probe->cancel_on_writer);
}

static void keep_dependencies(struct answer *answer, const onnxlint *lint, int64_t started_ns)
{
    const struct onnxlint_file *files = onnxlint_files(lint, &answer->n_dependencies);
    struct dependency *kept = must(calloc(answer->n_dependencies + 1, sizeof *kept));
    bool is_racy = false;

    for (size_t i = 0; i < answer->n_dependencies; i++) {
        const struct onnxlint_file *file = &files[i];

        kept[i] = (struct dependency){
            must(strdup(file->path)),
            (enum dependency_role)file->role,
            {file->device, file->inode, file->size, file->modified_ns, file->changed_ns}};
        is_racy |= stamp_is_racy(kept[i].stamp, started_ns);
    }
    answer->dependencies = kept;
    if (answer->error == ONNXLINT_UNREADABLE &&
        dependencies_changed(
            &(struct dependencies){.items = kept, .count = answer->n_dependencies}))
        answer->writers = WRITERS_SOME;
    answer->is_provable =
        !is_racy && answer->writers != WRITERS_SOME && answer->error != ONNXLINT_CANCELLED;
}

/* NULL if it is too large. Not by onnxlint_json, whose text would have to be copied. */
static char *printed(onnxlint *lint)
{
    struct memory_stream stream = {0};
    struct arena arena = {0};
    FILE *out = memory_stream_open(&arena, &stream);
    char *text = NULL;

    if (!onnxlint_write(lint, "{\"format\":\"json\"}", out, NULL) && !fflush(out) && !ferror(out)) {
        text = must(realloc(stream.bytes, stream.length));
        text[stream.length - 1] = '\0'; /* In place of the newline. */
        stream.bytes = NULL;
    }
    memory_stream_free(&stream);
    return text;
}

static void keep_result(struct answer *answer, onnxlint *lint)
{
    cJSON *outline = engine_outline(lint);

    answer->errors = json_get_int(outline, "errors", 0);
    answer->warnings = json_get_int(outline, "warnings", 0);
    answer->notes = json_get_int(outline, "notes", 0);
    answer->looks_unfinished = json_get_bool(outline, "looks_unfinished");
    answer->misses_data = json_get_bool(outline, "lacks_data");
    answer->json = outline ? printed(lint) : NULL;
    cJSON_Delete(outline);
}

static void keep_failure(struct answer *answer, const char *path, const char *message)
{
    struct arena arena = {0};

    answer->message = must(strdup(message));
    answer->json =
        must(strdup(json_print(&arena, json_owned(&arena, failed_check(path, message)))));
    answer->looks_unfinished = true;
    arena_free(&arena);
}

static void note_progress(void *data, uint64_t done, uint64_t total)
{
    struct task *task = data;

    task->bytes_read = done;
    task->bytes_to_read = total;
}

struct answer *answer_compute(onnxlint *lint, const char *method, const cJSON *params,
                              struct task *task, bool yields_to_writers)
{
    struct answer *answer = HEAP_NEW(struct answer);
    struct probe probe = {answer, yields_to_writers ? lint : NULL};
    const char *path = json_get_text(params, "path");
    int64_t started_ns = wall_clock_ns();

    onnxlint_on_progress(lint, note_progress, task);
    onnxlint_on_open(lint, probe_file, &probe);
    answer->error = engine_call(lint, method, NULL, params);
    onnxlint_on_open(lint, NULL, NULL);
    answer->references = 1;
    answer->key = answer_key(method, params);
    keep_dependencies(answer, lint, started_ns);
    if (answer->error)
        keep_failure(answer, path, onnxlint_error(lint));
    else
        keep_result(answer, lint);
    if (!answer->json) {
        answer->error = ONNXLINT_LIMIT;
        keep_failure(answer, path, "the result is too large to send");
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
