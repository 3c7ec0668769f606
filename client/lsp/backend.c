#include "client/lsp/backend.h"

#include "client/lsp/link.h"
#include "service/address.h"
#include "service/delegate.h"
#include "service/heap.h"
#include "service/watch/watcher.h"

struct question {
    struct task task;
    struct backend *backend;
    const char *method;
    cJSON *params;
    void (*on_answer)(void *data, const struct outcome *outcome); /* NULL once cancelled. */
    void *data;
    struct outcome outcome;
    int remote_id; /* While it is with the daemon, and so in the list. */
    LIST_ENTRY(question) entry;
};

struct backend {
    uv_loop_t *loop;
    const struct lsp_options *options;
    struct backend_events events;
    struct pool *pool;
    cJSON *roots;
    struct watcher *watcher; /* While we work alone. */

    struct link *link;
    bool is_link_ready;
    LIST_HEAD(, question) with_daemon;
    const char *socket;
    char usual_socket[PATH_MAX];
    /* Connecting again would be refused again, or have systemd undo the user's `stop`. */
    struct stamp tried_socket;
};

static void notice(const struct backend *backend, char *text)
{
    backend->events.on_notice(backend->events.data, text);
    free(text);
}

/* Questions */

static void conclude(struct task *task)
{
    struct question *question = CONTAINER_OF(task, struct question, task);

    if (question->on_answer)
        question->on_answer(question->data, &question->outcome);
    else
        cJSON_Delete(question->outcome.result);
    answer_release(question->outcome.answer);
    cJSON_Delete(question->params);
    free(question);
}

static void work(struct task *task, onnxlint *lint)
{
    struct question *question = CONTAINER_OF(task, struct question, task);
    struct outcome *outcome = &question->outcome;

    outcome->is_excluded =
        engine_excludes(lint, question->params, json_get_text(question->params, "path"));
    outcome->answer = answer_compute(lint, question->method, question->params, task, false);
    outcome->result = json_parse(outcome->answer->json, outcome->answer->length, NULL);
}

static void leave_daemon(struct question *question)
{
    LIST_REMOVE(question, entry);
    question->remote_id = 0;
}

static void ask_daemon(struct backend *backend, struct question *question)
{
    cJSON *params = cJSON_Duplicate(question->params, true);

    delegate_expect(params, json_get_text(params, "path"), true);
    question->remote_id = link_send(backend->link, question->method, params);
    LIST_INSERT_HEAD(&backend->with_daemon, question, entry);
    cJSON_Delete(params);
}

struct question *backend_ask(struct backend *backend, const char *method, cJSON *params,
                             void (*on_answer)(void *data, const struct outcome *outcome),
                             void *data)
{
    struct question *question = HEAP_NEW(struct question);

    *question = (struct question){.task = {.run = work, .done = conclude},
                                  .backend = backend,
                                  .method = method,
                                  .params = params,
                                  .on_answer = on_answer,
                                  .data = data};
    json_add_members(params, backend->options->params);
    if (backend->is_link_ready && !json_get(params, "text"))
        ask_daemon(backend, question);
    else
        pool_submit(backend->pool, &question->task);
    return question;
}

void question_cancel(struct question **holder)
{
    struct question *question = *holder;

    if (!question)
        return;
    *holder = NULL;
    question->on_answer = NULL;
    if (question->remote_id) {
        cJSON *params = cJSON_CreateObject();

        json_add_int(params, "id", question->remote_id);
        link_send(question->backend->link, "cancel", params);
        cJSON_Delete(params);
        leave_daemon(question);
    } else if (!pool_cancel(question->backend->pool, &question->task)) {
        return;
    }
    conclude(&question->task);
}

static void on_reply(void *data, int id, cJSON *result)
{
    struct backend *backend = data;
    struct question *question = LIST_FIRST(&backend->with_daemon);

    while (question && question->remote_id != id)
        question = LIST_NEXT(question, entry);
    if (!question) {
        cJSON_Delete(result);
        return;
    }
    leave_daemon(question);
    question->outcome.result = result;
    if (result)
        conclude(&question->task);
    else
        pool_submit(backend->pool, &question->task);
}

/* Working alone */

static void on_own_verdict(void *data, const struct watched *model)
{
    const struct backend_events *events = data;
    cJSON *verdict = json_parse(model->verdict->json, model->verdict->length, NULL);

    events->on_verdict(events->data, model->path, verdict);
    cJSON_Delete(verdict);
}

static void on_own_removal(void *data, const char *path)
{
    const struct backend_events *events = data;

    events->on_removed(events->data, path);
}

static void on_own_notice(void *data, const char *text)
{
    const struct backend_events *events = data;

    events->on_notice(events->data, text);
}

static void start_watcher(struct backend *backend)
{
    const cJSON *root;

    if (backend->watcher || backend->options->never_watches)
        return;
    backend->watcher = watcher_new(backend->loop, backend->pool,
                                   &(struct watcher_options){.settle_ms = WATCH_SETTLE_MS,
                                                             .on_verdict = on_own_verdict,
                                                             .on_removed = on_own_removal,
                                                             .on_notice = on_own_notice,
                                                             .data = &backend->events});
    backend->events.on_handover(backend->events.data);
    cJSON_ArrayForEach (root, backend->roots)
        watcher_add(backend->watcher, root->valuestring, backend->options->params);
}

static void stop_watcher(struct backend *backend)
{
    if (backend->watcher)
        watcher_close(backend->watcher);
    backend->watcher = NULL;
}

/* Working with a daemon */

static void on_ready(void *data)
{
    struct backend *backend = data;

    stop_watcher(backend);
    backend->is_link_ready = true;
    backend->events.on_handover(backend->events.data);
    notice(backend, heap_printf("using the daemon on %s", backend->socket));
}

static void on_notification(void *data, const char *method, const cJSON *params)
{
    const struct backend_events *events = &((struct backend *)data)->events;
    const char *path = json_get_text(params, "path");

    if (path && same_text(method, "removed"))
        events->on_removed(events->data, path);
    else if (path && same_text(method, "diagnostics"))
        events->on_verdict(events->data, path, params);
}

static void drop_link(struct backend *backend)
{
    if (backend->link)
        link_close(backend->link);
    backend->link = NULL;
    backend->is_link_ready = false;
    for (struct question *question; (question = LIST_FIRST(&backend->with_daemon));) {
        leave_daemon(question);
        pool_submit(backend->pool, &question->task);
    }
}

static void on_lost(void *backend, const char *why)
{
    drop_link(backend);
    start_watcher(backend);
    notice(backend, heap_printf("working alone: %s", why));
}

static void try_daemon(struct backend *backend)
{
    if (backend->options->no_daemon)
        return;

    struct stamp socket = stamp_of_path(backend->socket);
    if (stamp_equal(socket, backend->tried_socket))
        return;
    backend->link =
        link_open(backend->loop, backend->socket, backend->roots, backend->options->params,
                  &(struct link_events){on_ready, on_notification, on_reply, on_lost, backend});
    if (backend->link)
        backend->tried_socket = socket;
}

/* The interface */

struct backend *backend_new(uv_loop_t *loop, const struct lsp_options *options,
                            const struct backend_events *events)
{
    struct backend *backend = HEAP_NEW(struct backend);

    backend->loop = loop;
    backend->options = options;
    backend->events = *events;
    backend->pool = pool_new(loop);
    backend->socket =
        options->socket ? options->socket : socket_default_path(backend->usual_socket);
    return backend;
}

void backend_close(struct backend *backend)
{
    drop_link(backend);
    stop_watcher(backend);
    cJSON_Delete(backend->roots);
    backend->roots = NULL;
}

void backend_free(struct backend *backend)
{
    pool_free(backend->pool);
    free(backend);
}

/* A temporary watch ends only with its connection, so other roots mean starting afresh. */
void backend_follow(struct backend *backend, const cJSON *roots)
{
    if (backend->link)
        backend->tried_socket = (struct stamp){0};
    backend_close(backend);
    backend->roots = must(cJSON_Duplicate(roots, true));
    try_daemon(backend);
    if (!backend->link)
        start_watcher(backend);
}

void backend_tick(struct backend *backend)
{
    if (backend->link)
        link_tick(backend->link);
    else if (backend->roots)
        try_daemon(backend);
}
