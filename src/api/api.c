#include "api/api.h"

#include "api/job.h"
#include "base/limits.h"
#include "config/observed.h"
#include "config/request.h"
#include "format/load.h"

#define ENTRY(stem) extern const struct method method_##stem;
#include "methods.inc"
#undef ENTRY

static const struct method *const methods[] = {
#define ENTRY(stem) &method_##stem,
#include "methods.inc" // NOLINT(readability-duplicate-include)
};

static const struct method *method_named(const char *name)
{
    for (size_t i = 0; i < ARRAY_LEN(methods); i++)
        if (same_text(methods[i]->name, name))
            return methods[i];
    return NULL;
}

bool api_has_output(const char *method, const cJSON *params)
{
    const struct method *found = method_named(method);

    return found && found->has_output && found->has_output(params);
}

static void run_on_model(struct job *job, const struct method *method)
{
    struct entry params = {.arena = job->arena, .item = job->params};

    job->path = job_text(job, "path");
    if (!job->path || !*job->path)
        arena_refuse(job->arena, REFUSAL_BAD_REQUEST, "'path' is missing or empty");
    job_read_config(job);
    if (job->settings.is_excluded && job_flag(job, "skip_excluded")) {
        json_add_bool(job->result, "excluded", true);
        return;
    }
    request_apply(&job->settings, &params, rule_table);

    struct entry ranges = entry_member(&params, "ranges");
    read_observed(&job->settings.stated, &ranges, job->dependencies);

    const char *text = job_text(job, "text");
    job->model =
        model_load(job->arena, job->path, text, text ? strlen(text) : 0, job->dependencies);
    if (job->model->graph)
        stated_check(&job->settings.stated, job->model);
    if (job->model->graph || method->needs == NEEDS_FILE) {
        method->run(job);
        return;
    }
    json_add_int(job->result, "version", 1);
    json_add_bool(job->result, "damaged", true);
    job_add_faults(job, NULL);
}

static void run(struct job *job)
{
    const struct method *method = method_named(job->request->method);
    struct entry params = {.arena = job->arena, .item = job->params};

    if (!job->result)
        arena_out_of_memory(job->arena);
    arena_poll(job->arena);
    if (method->needs == NEEDS_NOTHING)
        entry_check_keys(&params, method->params, NULL);
    else
        entry_check_keys(&params, request_keys, method->params);
    if (method->needs >= NEEDS_PARAMS)
        method->run(job);
    else
        run_on_model(job, method);
}

/* False if the job was refused. */
static bool run_guarded(struct job *job)
{
    jmp_buf escape;

    job->arena->refusal = REFUSAL_NONE;
    job->arena->escape = &escape;
    json_limit_size(job->arena, LIMIT_RESULT_BYTES);
    if (!setjmp(escape))
        run(job);
    json_limit_size(NULL, 0);
    job->arena->escape = NULL;
    return !job->arena->refusal;
}

enum onnxlint_status api_error_of(enum refusal refusal)
{
    static const enum onnxlint_status errors[] = {
        [REFUSAL_BAD_REQUEST] = ONNXLINT_INVALID_PARAMS,
        [REFUSAL_UNREADABLE] = ONNXLINT_UNREADABLE,
        [REFUSAL_LIMIT] = ONNXLINT_LIMIT,
        [REFUSAL_CANCELLED] = ONNXLINT_CANCELLED,
    };

    return errors[refusal];
}

static void attempt(struct arena *arena, const struct api_request *request, struct api_reply *reply)
{
    struct job job = {.arena = arena,
                      .request = request,
                      .params = request->params,
                      .dependencies = &reply->dependencies,
                      .result = cJSON_CreateObject()};

    arena_reset(arena);
    arena->budget = request->memory ? request->memory : LIMIT_MEMORY;
    arena->cancel = request->cancel;
    *reply = (struct api_reply){.dependencies = {.arena = arena,
                                                 .held = request->held,
                                                 .opened = request->opened,
                                                 .opened_data = request->opened_data}};
    if (run_guarded(&job)) {
        reply->result = job.result;
    } else {
        cJSON_Delete(job.result);
        reply->error = api_error_of(arena->refusal);
        reply->message = arena->reason;
    }
    /* The caller may go on using the arena, with no way out of a refusal. */
    arena->budget = 0;
    arena->cancel = NULL;
}

void api_call(struct arena *arena, const struct api_request *request, struct api_reply *reply)
{
    enum { ATTEMPTS = 3 };
    const struct method *method = method_named(request->method);

    if (!method) {
        arena_reset(arena);
        *reply = (struct api_reply){.error = ONNXLINT_UNKNOWN_METHOD, .message = "unknown method"};
        return;
    }

    /* What has been streamed cannot be taken back. */
    for (int left = request->out ? 1 : ATTEMPTS; left > 0; left--) {
        attempt(arena, request, reply);
        if (method->writes || reply->error == ONNXLINT_CANCELLED ||
            !dependencies_changed(&reply->dependencies))
            return;
        cJSON_Delete(reply->result);
    }
    reply->result = NULL;
    reply->error = ONNXLINT_UNREADABLE;
    reply->message = CHANGED_WHILE_READ;
}
