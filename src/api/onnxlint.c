/* The public functions that ask and tell: api_call and the renderers, made safe to call from any
 * program. */
#include "onnxlint.h"

#include "api/handle.h"
#include "api/text.h"
#include "base/json_text.h"
#include "base/limits.h"
#include "base/machine.h"
#include "base/rows.h"
#include "os/host.h"
#include "render/render.h"

#include <errno.h>

struct step {
    void (*run)(onnxlint *lint, const struct step *step);
    struct arena *arena; /* Its refusals end the step. */
    onnxlint *lint;
    const char *method, *path, *params, *json;
    const void *bytes;
    size_t size;
    FILE *out, *aside;
    int *out_error;
};

/* Lazy rows are made in the arena of the analysis, so its refusals end a step too. */
static void run_step(void *data)
{
    const struct step *step = data;
    onnxlint *lint = step->lint;
    jmp_buf escape;

    step->arena->escape = lint->analysis.escape = &escape;
    step->arena->refusal = REFUSAL_NONE;
    if (setjmp(escape)) {
        const struct arena *refused = step->arena->refusal ? step->arena : &lint->analysis;

        lint->status = api_error_of(refused->refusal);
        lint->error = refused->reason;
        /* A maker that was cut short may have left its state half changed. */
        if (lint->awaited && refused == &lint->analysis)
            lint->result = NULL;
    } else {
        json_limit_size(step->arena, lint->awaited ? LIMIT_RESULT_BYTES : SIZE_MAX);
        step->run(lint, step);
    }
    json_limit_size(NULL, 0);
    step->arena->escape = lint->analysis.escape = NULL;
}

static enum onnxlint_status take_step(onnxlint *lint, struct arena *arena, struct step step)
{
    step.lint = lint;
    step.arena = arena;
    lint->status = ONNXLINT_OK;
    lint->error = "";
    if (!host_run(run_step, &step)) {
        lint->status = ONNXLINT_LIMIT;
        lint->error = "out of memory";
    }
    return lint->status;
}

static void add_buffer(onnxlint *lint, const struct step *step)
{
    if (!step->path || (!step->bytes && step->size))
        arena_refuse(step->arena, REFUSAL_BAD_REQUEST, "a buffer needs a path and its bytes");

    struct held_file file = {arena_strdup(step->arena, step->path), step->bytes ? step->bytes : "",
                             step->size, lint->request.held};
    lint->request.held = arena_copy(step->arena, &file, 1, sizeof file);
}

enum onnxlint_status onnxlint_add_buffer(onnxlint *lint, const char *path, const void *bytes,
                                         size_t size)
{
    return take_step(lint, &lint->lasting,
                     (struct step){add_buffer, .path = path, .bytes = bytes, .size = size});
}

static cJSON *object_from(struct arena *arena, const char *what, const char *text)
{
    size_t offset;
    cJSON *tree = json_parse(text ? text : "{}", text ? strlen(text) : 2, &offset);

    if (!tree)
        arena_refuse(arena, REFUSAL_BAD_REQUEST, "'%s' is not valid JSON at byte %zu", what,
                     offset);
    if (!cJSON_IsObject(json_owned(arena, tree)))
        arena_refuse(arena, REFUSAL_BAD_REQUEST, "'%s' must be a JSON object", what);
    return tree;
}

static void keep_question(onnxlint *lint, const struct step *step)
{
    lint->method = arena_strdup(step->arena, step->method ? step->method : "");
    lint->params = object_from(step->arena, "params", step->params);
    if (step->path) {
        cJSON_DeleteItemFromObjectCaseSensitive(lint->params, "path");
        json_add_path(lint->params, "path", step->path);
    }
    lint->path = json_get_text(lint->params, "path");
}

static void keep_files(onnxlint *lint, const struct dependencies *list)
{
    lint->files = NEW_ARRAY(&lint->answer, struct onnxlint_file, list->count);
    for (size_t i = 0; i < list->count; i++) {
        const struct dependency *file = &list->items[i];
        struct stamp stamp = file->stamp;

        lint->files[i] = (struct onnxlint_file){arena_strdup(&lint->answer, file->path),
                                                (enum onnxlint_role)file->role,
                                                stamp.device,
                                                stamp.inode,
                                                stamp.size,
                                                stamp.modified_ns,
                                                stamp.changed_ns};
    }
    lint->n_files = list->count;
}

static void call(onnxlint *lint, const struct step *step)
{
    struct api_reply reply;

    keep_question(lint, step);
    if (lint->path && !lint->request.scan.threads)
        lint->request.scan.threads = processor_count();

    struct api_request request = lint->request;
    request.method = lint->method;
    request.params = lint->params;
    if (api_has_output(lint->method, lint->params))
        request.out = lint->stream ? lint->stream : memory_stream_open(step->arena, &lint->output);
    lint->polled_ms = 0;
    api_call(&lint->analysis, &request, &reply);
    json_owned(step->arena, reply.result);
    keep_files(lint, &reply.dependencies);
    if (reply.error) {
        lint->status = reply.error;
        lint->error = reply.message;
        return;
    }
    if (lint->output.file)
        memory_stream_finish(step->arena, &lint->output);
    if (request.is_lazy && holds_lazy_rows(reply.result))
        lint->awaited = arena_copy(step->arena, &reply.dependencies, 1, sizeof reply.dependencies);
    lint->result = reply.result;
}

enum onnxlint_status onnxlint_call(onnxlint *lint, const char *method, const char *path,
                                   const char *params)
{
    handle_forget_result(lint);
    if (take_step(lint, &lint->answer,
                  (struct step){call, .method = method, .path = path, .params = params}))
        memory_stream_free(&lint->output);
    if (!lint->awaited)
        arena_reset(&lint->analysis); /* Closes the files. */
    return lint->status;
}

static void restore(onnxlint *lint, const struct step *step)
{
    keep_question(lint, step);

    const char *json = step->json ? step->json : "";
    cJSON *tree =
        json_text_parse(step->arena, arena_strdup(step->arena, json), render_rows_of(lint->method));
    lint->result = cJSON_IsObject(tree) ? tree : object_from(step->arena, "json", json);
}

enum onnxlint_status onnxlint_restore(onnxlint *lint, const char *method, const char *path,
                                      const char *params, const char *json)
{
    handle_forget_result(lint);
    return take_step(
        lint, &lint->answer,
        (struct step){restore, .method = method, .path = path, .params = params, .json = json});
}

static void check_unchanged(onnxlint *lint)
{
    if (lint->awaited && dependencies_changed(lint->awaited))
        arena_refuse(&lint->answer, REFUSAL_UNREADABLE, CHANGED_WHILE_READ);
}

static void print_json(onnxlint *lint, const struct step *step)
{
    if (!holds_rows(lint->result)) {
        lint->json = json_print(step->arena, lint->result);
        return;
    }
    json_write(step->arena, memory_stream_open(step->arena, &lint->printed), lint->result);
    check_unchanged(lint);
    memory_stream_finish(step->arena, &lint->printed);
    lint->json = lint->printed.bytes;
}

const char *onnxlint_json(onnxlint *lint)
{
    if (lint->result && !lint->json)
        take_step(lint, &lint->answer, (struct step){.run = print_json});
    return lint->json;
}

const void *onnxlint_output(const onnxlint *lint, size_t *size)
{
    *size = lint->output.length;
    return lint->output.bytes ? lint->output.bytes : "";
}

const struct onnxlint_file *onnxlint_files(const onnxlint *lint, size_t *count)
{
    *count = lint->n_files;
    return lint->files;
}

const char *onnxlint_error(const onnxlint *lint)
{
    return lint->error;
}

static void write_text(onnxlint *lint, const struct step *step)
{
    struct page page = {.arena = step->arena,
                        .out = step->out,
                        .aside = step->aside,
                        .out_error = step->out_error,
                        .path = lint->path,
                        .held = lint->request.held,
                        .params = lint->params};

    if (!lint->result || !step->out)
        arena_refuse(step->arena, REFUSAL_BAD_REQUEST, "writing needs a result and a stream");
    text_write(page, lint->method, lint->result, object_from(step->arena, "options", step->params));
    check_unchanged(lint);
}

static void print_text(onnxlint *lint, const struct step *step)
{
    struct step to_memory = *step;

    to_memory.out = memory_stream_open(step->arena, &lint->text);
    write_text(lint, &to_memory);
    memory_stream_finish(step->arena, &lint->text);
}

const char *onnxlint_text(onnxlint *lint, const char *options)
{
    if (!lint->result ||
        take_step(lint, &lint->answer, (struct step){print_text, .params = options}))
        return NULL;
    return lint->text.bytes ? lint->text.bytes : "";
}

enum onnxlint_status onnxlint_write(onnxlint *lint, const char *options, FILE *out, FILE *aside)
{
    int error = 0;

    take_step(lint, &lint->answer,
              (struct step){write_text, .params = options, .out = out, .aside = aside,
                            .out_error = &error});
    if (error)
        errno = error;
    return lint->status;
}
