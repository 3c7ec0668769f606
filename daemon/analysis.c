#include "daemon/analysis.h"

#include "service/heap.h"

struct analysis {
    struct task task;
    struct service *service;
    struct call call; /* Zeroed once it has been answered. */
    TAILQ_ENTRY(analysis) link;
    char *method, *key;
    cJSON *params;
    struct expectation expected;
    struct answer *answer;
};

static void reply_with(struct call *call, const struct answer *answer,
                       const struct expectation *expected)
{
    /* A request that was refused before any file was looked at has no stamp to compare. */
    bool has_looked = answer->key && (!answer->error || answer->error == ONNXLINT_UNREADABLE);

    if (has_looked && !call_sees_same_file(call, expected, answer_model_stamp(answer)))
        return;
    if (answer->error)
        call_fail(call, answer->error, "%s", answer->message);
    else if (expected->has_data && answer->misses_data)
        call_fail(call, ONNXLINT_UNREADABLE, "the daemon cannot read the model's external data");
    else
        call_reply(call, answer->json, answer->length);
}

static void leave_session(struct analysis *analysis)
{
    struct session *session = analysis->call.session;

    TAILQ_REMOVE(&session->analyses, analysis, link);
    session->n_analyses--;
    analysis->service->queued_bytes -= analysis->call.size;
}

static void free_analysis(struct analysis *analysis)
{
    answer_release(analysis->answer);
    cJSON_Delete(analysis->params);
    free(analysis->method);
    free(analysis->key);
    free(analysis);
}

static void conclude(struct analysis *analysis, const struct answer *answer)
{
    struct session *session = analysis->call.session;

    if (session) {
        leave_session(analysis);
        reply_with(&analysis->call, answer, &analysis->expected);
        session->on_room(session);
    }
    free_analysis(analysis);
}

static void run(struct task *task, onnxlint *lint)
{
    struct analysis *analysis = CONTAINER_OF(task, struct analysis, task);

    analysis->answer = answer_compute(lint, analysis->method, analysis->params, task, false);
}

static void done(struct task *task)
{
    struct analysis *analysis = CONTAINER_OF(task, struct analysis, task);

    analysis->service->cache.misses++;
    if (!analysis->answer->error)
        cache_offer(&analysis->service->cache, analysis->answer);
    conclude(analysis, analysis->answer);
}

/* When many clients ask the same at once, those that had to wait share the first one's work. */
static bool finish_from_cache(struct task *task)
{
    struct analysis *analysis = CONTAINER_OF(task, struct analysis, task);
    const struct answer *answer = cache_find(&analysis->service->cache, analysis->key);

    if (answer)
        conclude(analysis, answer);
    return answer != NULL;
}

/* False after failing the call. */
static bool has_room(struct call *call, bool may_wait)
{
    const struct service *service = call->session->service;
    const struct pool_load *load = pool_load(service->pool);

    if (load->waiting[PRIORITY_REQUEST] >= LIMIT_QUEUED_REQUESTS ||
        service->queued_bytes + call->size > LIMIT_QUEUED_BYTES)
        call_fail(call, RPC_BUSY, "the daemon's queue is full; try again");
    else if (!may_wait && load->running == load->workers)
        call_fail(call, RPC_BUSY, "every worker is busy");
    else
        return true;
    return false;
}

static struct analysis *enter_session(const struct call *call, const char *method, cJSON *params)
{
    struct analysis *analysis = HEAP_NEW(struct analysis);
    struct session *session = call->session;

    analysis->task.run = run;
    analysis->task.done = done;
    analysis->task.finish_early = finish_from_cache;
    analysis->service = session->service;
    analysis->call = *call;
    analysis->method = must(strdup(method));
    analysis->params = must(cJSON_CreateObject());
    analysis->params->child = params->child;
    params->child = NULL;
    TAILQ_INSERT_TAIL(&session->analyses, analysis, link);
    session->n_analyses++;
    session->service->queued_bytes += call->size;
    return analysis;
}

void analysis_start(struct call *call, const char *method, cJSON *params,
                    const struct expectation *expected)
{
    struct service *service = call->session->service;
    bool may_wait;

    if (!call_take_flag(call, params, "wait", true, &may_wait) || !call_path(call, params))
        return;

    char *key = answer_key(method, params);
    const struct answer *answer = cache_find(&service->cache, key);
    if (answer) {
        reply_with(call, answer, expected);
    } else if (has_room(call, may_wait)) {
        struct analysis *analysis = enter_session(call, method, params);

        analysis->key = key;
        analysis->expected = *expected;
        pool_submit(service->pool, &analysis->task);
        return;
    }
    free(key);
}

void analyses_add_progress(const struct session *session, cJSON *result)
{
    const struct analysis *analysis;
    uint64_t done = 0, total = 0;

    TAILQ_FOREACH(analysis, &session->analyses, link)
    {
        done += analysis->task.bytes_read;
        total += analysis->task.bytes_to_read;
    }
    if (!total)
        return;

    cJSON *reading = json_add_object(result, "reading");
    json_add_int(reading, "done", (int64_t)done);
    json_add_int(reading, "total", (int64_t)total);
}

bool analyses_cancel(struct session *session, const char *id)
{
    bool found = false;

    for (struct analysis *analysis = TAILQ_FIRST(&session->analyses), *next; analysis;
         analysis = next) {
        next = TAILQ_NEXT(analysis, link);
        if (id && !(analysis->call.id && same_text(analysis->call.id, id)))
            continue;
        found = true;
        leave_session(analysis);
        call_fail(&analysis->call, ONNXLINT_CANCELLED, "the request was cancelled");
        if (pool_cancel(analysis->service->pool, &analysis->task))
            free_analysis(analysis);
    }
    return found;
}
