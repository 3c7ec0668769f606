#include "daemon/subscriptions.h"

#include "base/files.h"
#include "service/heap.h"

#define OPENING(method) LITERAL_PART("{\"jsonrpc\":\"2.0\",\"method\":\"" method "\",\"params\":")

struct newcomer {
    struct session *session;
    const char *path;
};

static bool is_subscribed(const struct session *session, const char *path)
{
    for (size_t i = 0; i < session->n_subscriptions; i++)
        if (path_within(session->subscriptions[i], path))
            return true;
    return false;
}

static void send_current(void *data, const struct watched *model)
{
    const struct newcomer *newcomer = data;

    if (!model->verdict || !path_within(newcomer->path, model->path))
        return;

    const uv_buf_t parts[] = {OPENING("diagnostics"),
                              part_of(model->verdict->json, model->verdict->length),
                              LITERAL_PART("}\n")};
    session_send(newcomer->session, parts, ARRAY_LEN(parts));
}

void subscription_start(struct call *call, const char *path)
{
    struct session *session = call->session;
    cJSON *result;

    if (!is_subscribed(session, path)) {
        if (session->n_subscriptions == LIMIT_SUBSCRIPTIONS) {
            call_fail(call, ONNXLINT_LIMIT, "a connection may have at most %d subscriptions",
                      LIMIT_SUBSCRIPTIONS);
            return;
        }
        session->subscriptions[session->n_subscriptions++] = must(strdup(path));
    }
    result = cJSON_CreateObject();
    roots_list(&session->service->roots, result);
    call_return(call, result);
    watcher_each(session->service->roots.watcher, send_current, &(struct newcomer){session, path});
}

static void broadcast(struct service *service, const char *path, uv_buf_t opening, uv_buf_t params)
{
    const uv_buf_t parts[] = {opening, params, LITERAL_PART("}\n")};

    for (struct session *session = LIST_FIRST(&service->sessions); session;
         session = LIST_NEXT(session, link))
        if (is_subscribed(session, path))
            session_notify(session, parts, ARRAY_LEN(parts));
}

void subscribers_tell_verdict(struct service *service, const struct watched *model)
{
    broadcast(service, model->path, OPENING("diagnostics"),
              part_of(model->verdict->json, model->verdict->length));
}

void subscribers_tell_removal(struct service *service, const char *path)
{
    struct arena arena = {0};
    cJSON *params = json_owned(&arena, cJSON_CreateObject());

    json_add_text(params, "path", path);

    const char *text = json_print(&arena, params);
    broadcast(service, path, OPENING("removed"), part_of(text, strlen(text)));
    arena_free(&arena);
}
