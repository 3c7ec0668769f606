#include "api/api.h"

#include "api/job.h"
#include "base/limits.h"
#include "config/config.h"
#include "config/observed.h"
#include "config/request.h"
#include "format/load.h"
#include "lint/lint.h"
#include "rules/table.h"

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

bool api_is_served(const char *method)
{
    const struct method *found = method_named(method);

    return found && found->is_served;
}

const char *const *api_row_keys(const char *method)
{
    const struct method *found = method_named(method);

    return found ? found->rows : NULL;
}

bool api_has_output(const char *method, const cJSON *params)
{
    if (same_text(method, "fix"))
        return !json_get(params, "output") && !json_get_bool(params, "in_place") &&
               !json_get_bool(params, "dry_run");
    return same_text(method, "print");
}

/* False if the job was refused. */
static bool guarded(void (*work)(struct job *job), struct job *job)
{
    jmp_buf escape;

    job->arena->refusal = REFUSAL_NONE;
    job->arena->escape = &escape;
    json_limit_size(job->arena, LIMIT_RESULT_BYTES);
    if (!setjmp(escape))
        work(job);
    json_limit_size(NULL, 0);
    job->arena->escape = NULL;
    return !job->arena->refusal;
}

static void read_config(struct job *job)
{
    job->config = config_find(job->dependencies, job->params, job->path);
    config_apply(&job->settings, &job->config, job->request->rules);
    job->n_rules_off = lint_count_off(&job->settings, job->request->rules);
}

static void run_on_model(struct job *job, const struct method *method)
{
    struct entry params = {.arena = job->arena, .item = job->params};

    entry_check_keys(&params, request_keys, method->params);
    job->path = job_text(job, "path");
    if (!job->path || !*job->path)
        arena_refuse(job->arena, REFUSAL_BAD_REQUEST, "'path' is missing or empty");
    read_config(job);
    if (job->settings.is_excluded && job->request->heeds_exclusion) {
        json_add_bool(job->result, "excluded", true);
        return;
    }
    request_apply(&job->settings, &params, job->request->rules);

    struct entry ranges = entry_member(&params, "ranges");
    read_observed(&job->settings.stated, &ranges, job->dependencies);

    const char *text = job_text(job, "text");
    job->model =
        model_load(job->arena, job->path, text, text ? strlen(text) : 0, job->dependencies);
    if (job->model->graph)
        stated_check(&job->settings.stated, job->model);
    if (job->model->graph || method->accepts_damage) {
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

    if (!job->result)
        arena_out_of_memory(job->arena);
    arena_poll(job->arena);
    if (method->needs_no_model) {
        entry_check_keys(&(struct entry){.arena = job->arena, .item = job->params}, method->params,
                         NULL);
        method->run(job);
    } else {
        run_on_model(job, method);
    }
}

enum api_error api_error_of(enum refusal refusal)
{
    static const enum api_error errors[] = {
        [REFUSAL_BAD_REQUEST] = API_INVALID_PARAMS,
        [REFUSAL_UNREADABLE] = API_UNREADABLE,
        [REFUSAL_LIMIT] = API_LIMIT,
        [REFUSAL_CANCELLED] = API_CANCELLED,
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
    if (guarded(run, &job)) {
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
    struct api_request whole = *request;

    whole.rules = whole.rules ? whole.rules : rule_table;
    if (!method) {
        arena_reset(arena);
        *reply = (struct api_reply){.error = API_UNKNOWN_METHOD, .message = "unknown method"};
        return;
    }

    /* What has been streamed cannot be taken back. */
    for (int left = request->out ? 1 : ATTEMPTS; left > 0; left--) {
        attempt(arena, &whole, reply);
        if (method->writes || reply->error == API_CANCELLED ||
            !dependencies_changed(&reply->dependencies))
            return;
        cJSON_Delete(reply->result);
    }
    reply->result = NULL;
    reply->error = API_UNREADABLE;
    reply->message = "the file changed while it was being read";
    reply->is_unstable = true;
}

bool api_is_excluded(struct arena *arena, const cJSON *params, const char *path)
{
    struct job job = {.arena = arena,
                      .params = params,
                      .request = &(struct api_request){.rules = rule_table},
                      .path = path,
                      .dependencies = &(struct dependencies){.arena = arena}};

    arena_reset(arena);
    return guarded(read_config, &job) && job.settings.is_excluded;
}

cJSON *api_failed_file(const char *path, const char *failure)
{
    cJSON *file = cJSON_CreateObject();

    json_add_text(file, "path", path);
    json_add_text(file, "failure", failure);
    json_add_int(file, "errors", 0);
    json_add_int(file, "warnings", 0);
    json_add_int(file, "notes", 0);
    json_add_array(file, "diagnostics");
    return file;
}
