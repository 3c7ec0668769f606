#include "client/lsp/link.h"

#include "service/delegate.h"
#include "service/heap.h"
#include "service/remote.h"

#include <sys/socket.h>

enum { TICKS_TO_PING = 2, TICKS_TO_GIVE_UP = 5 };

struct link {
    uv_poll_t poll;
    struct remote remote;
    struct link_events events;
    const cJSON *roots;
    int n_greetings, n_unanswered; /* The first requests, which must all succeed. */
    int n_silent_ticks;
};

int link_send(struct link *link, const char *method, const cJSON *params)
{
    /* Half a line may have gone out. This has the loop report the end of the stream. */
    if (!remote_send(&link->remote, method, params))
        shutdown(link->remote.fd, SHUT_RDWR);
    return link->remote.last_id;
}

static void send_for_root(struct link *link, const char *method, const cJSON *root, cJSON *params)
{
    json_add(params, "path", cJSON_Duplicate(root, false));
    delegate_expect(params, root->valuestring, true);
    link_send(link, method, params);
    cJSON_Delete(params);
}

static void greet(struct link *link, const cJSON *check_params)
{
    cJSON *ping = cJSON_CreateObject();
    const cJSON *root;

    json_add_text(json_add_object(ping, "expect"), "version", ONNXLINT_VERSION);
    link_send(link, "ping", ping);
    cJSON_Delete(ping);
    cJSON_ArrayForEach (root, link->roots) {
        cJSON *params = check_params ? cJSON_Duplicate(check_params, true) : cJSON_CreateObject();

        json_add_bool(params, "temporary", true);
        send_for_root(link, "watch", root, params);
    }
    link->n_greetings = link->n_unanswered = link->remote.last_id;
}

static void subscribe(struct link *link)
{
    const cJSON *root;

    cJSON_ArrayForEach (root, link->roots)
        send_for_root(link, "subscribe", root, cJSON_CreateObject());
    link->events.on_ready(link->events.data);
}

/* NULL, or why the daemon is of no use. */
static const char *take_message(struct link *link, cJSON *message)
{
    const char *method = json_get_text(message, "method");
    const char *error = json_get_text(json_get(message, "error"), "message");
    int64_t id = json_get_int(message, "id", 0);

    if (method)
        link->events.on_notification(link->events.data, method, json_get(message, "params"));
    else if (id > link->n_greetings && id <= link->remote.last_id)
        link->events.on_reply(link->events.data, (int)id,
                              cJSON_DetachItemFromObjectCaseSensitive(message, "result"));
    else if (error || !json_get(message, "result"))
        return error ? error : "what answers on the socket is not an onnxlint daemon";
    else if (--link->n_unanswered == 0)
        subscribe(link);
    return NULL;
}

static void on_readable(uv_poll_t *poll, int status, int events)
{
    struct link *link = poll->data;
    struct arena arena = {0};
    const char *problem =
        status == 0 && remote_read(&link->remote) ? NULL : "the daemon closed the connection";

    (void)events;
    link->n_silent_ticks = 0;
    for (const char *line; !problem && (line = remote_take_line(&link->remote));) {
        arena_reset(&arena);
        problem = take_message(link, json_owned(&arena, json_parse(line, strlen(line), NULL)));
    }
    if (problem)
        link->events.on_lost(link->events.data, problem);
    arena_free(&arena);
}

struct link *link_open(uv_loop_t *loop, const char *socket, const cJSON *roots, const cJSON *params,
                       const struct link_events *events)
{
    struct link *link = HEAP_NEW(struct link);

    if (!remote_open(&link->remote, socket, false)) {
        remote_close(&link->remote);
        free(link);
        return NULL;
    }
    link->events = *events;
    link->roots = roots;
    link->poll.data = link;
    uv_poll_init(loop, &link->poll, link->remote.fd);
    uv_poll_start(&link->poll, UV_READABLE, on_readable);
    greet(link, params);
    return link;
}

static void free_link(uv_handle_t *poll)
{
    free(poll->data);
}

void link_close(struct link *link)
{
    uv_close((uv_handle_t *)&link->poll, free_link);
    remote_close(&link->remote);
}

void link_tick(struct link *link)
{
    if (++link->n_silent_ticks == TICKS_TO_PING)
        link_send(link, "ping", NULL);
    else if (link->n_silent_ticks == TICKS_TO_GIVE_UP)
        link->events.on_lost(link->events.data, "the daemon does not answer");
}
