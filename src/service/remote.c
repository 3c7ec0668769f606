#include "service/remote.h"

#include "base/stamp.h"
#include "service/address.h"
#include "service/heap.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

enum {
    PING_AFTER_MS = 250,
    PATIENCE_MS = 1000,
    REQUIRED_PATIENCE_MS = 10000,
    PING_ID = 0,
    READ_BYTES = 16 << 10,
};

PRINTF_LIKE(2) static bool fail(struct remote *remote, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(remote->problem, sizeof remote->problem, format, arguments);
    va_end(arguments);
    return false;
}

/* Until a daemon that it has started takes over, a system socket answers as systemd. */
static bool is_trusted(struct ucred peer)
{
    return peer.uid == geteuid() || (peer.uid == 0 && peer.pid == 1);
}

bool remote_open(struct remote *remote, const char *socket, bool is_required)
{
    char usual[PATH_MAX];
    const char *path = socket ? socket : socket_default_path(usual);

    *remote = (struct remote){.patience_ms = is_required ? REQUIRED_PATIENCE_MS : PATIENCE_MS};
    /* Mostly there is no daemon, and this is the cheapest way to learn it. */
    remote->fd = is_required || access(path, F_OK) == 0 ? socket_connect(path) : -errno;
    remote->is_absent = remote->fd == -ENOENT || remote->fd == -ECONNREFUSED;
    if (remote->is_absent)
        return fail(remote, "no daemon is listening on %s", path);
    if (remote->fd == -EAGAIN)
        return fail(remote, "the daemon on %s is not accepting connections", path);
    if (remote->fd < 0)
        return fail(remote, "cannot connect to %s: %s", path, strerror(-remote->fd));

    struct ucred peer = socket_peer(remote->fd);
    if (!is_trusted(peer))
        return fail(remote, "the daemon on %s belongs to user %u, not to you", path, peer.uid);
    return true;
}

void remote_close(struct remote *remote)
{
    if (remote->fd >= 0)
        close(remote->fd);
    inbox_free(&remote->input);
    remote->fd = -1;
}

static bool becomes_ready(const struct remote *remote, short events, int milliseconds)
{
    struct pollfd socket = {.fd = remote->fd, .events = events};

    return TEMP_FAILURE_RETRY(poll(&socket, 1, milliseconds)) > 0;
}

static bool await(struct remote *remote, short events)
{
    return becomes_ready(remote, events, remote->patience_ms) ||
           fail(remote, "the daemon does not answer");
}

static bool send_request(struct remote *remote, int id, const char *method, const cJSON *params)
{
    char *printed = params ? must(cJSON_PrintUnformatted(params)) : NULL;
    char *line = heap_printf("{\"jsonrpc\":\"2.0\",\"id\":%d,\"method\":\"%s\",\"params\":%s}\n",
                             id, method, printed ? printed : "{}");
    size_t length = strlen(line);
    bool is_alive = true;

    for (size_t sent = 0; is_alive && sent < length;) {
        ssize_t more = send(remote->fd, line + sent, length - sent, MSG_NOSIGNAL);

        if (more >= 0)
            sent += (size_t)more;
        else if (errno == EAGAIN)
            is_alive = await(remote, POLLOUT);
        else
            is_alive = fail(remote, "the daemon closed the connection");
    }
    free(line);
    free(printed);
    return is_alive;
}

bool remote_read(struct remote *remote)
{
    struct inbox *input = &remote->input;
    char *room = inbox_reserve(input, READ_BYTES);
    ssize_t got = read(remote->fd, room, input->capacity - input->end);

    if (got > 0)
        input->end += (size_t)got;
    return got > 0 || (got < 0 && errno == EAGAIN) ||
           fail(remote, "the daemon closed the connection");
}

char *remote_take_line(struct remote *remote)
{
    char *newline = inbox_find_newline(&remote->input);

    if (!newline)
        return NULL;
    *newline = '\0';
    return inbox_take(&remote->input, (size_t)(newline + 1 - inbox_front(&remote->input)));
}

/* A long check is silent too, but then the daemon still answers a ping. */
static char *await_line(struct remote *remote)
{
    char *line;

    while (!(line = remote_take_line(remote))) {
        if (!becomes_ready(remote, POLLIN, PING_AFTER_MS) &&
            !(send_request(remote, PING_ID, "ping", NULL) && await(remote, POLLIN)))
            return NULL;
        if (!remote_read(remote))
            return NULL;
    }
    return line;
}

bool remote_send(struct remote *remote, const char *method, const cJSON *params)
{
    return send_request(remote, ++remote->last_id, method, params);
}

static void relay_progress(struct progress_hearer hearer, const cJSON *reply_to_ping)
{
    const cJSON *reading = json_get(json_get(reply_to_ping, "result"), "reading");
    int64_t done = json_get_int(reading, "done", 0), total = json_get_int(reading, "total", 0);

    if (hearer.tell && total > 0 && done >= 0 && done <= total)
        hearer.tell(hearer.data, (uint64_t)done, (uint64_t)total);
}

/* The result in a reply as the daemon writes them, cut out of the line; or NULL. */
static const char *cut_result(char *line, int id)
{
    char opening[64];
    int length =
        snprintf(opening, sizeof opening, "{\"jsonrpc\":\"2.0\",\"id\":%d,\"result\":", id);

    if (!starts_with(line, opening) || !ends_with(line, "}"))
        return NULL;
    line[strlen(line) - 1] = '\0';
    return line + length;
}

cJSON *remote_call_for_text(struct remote *remote, const char *method, const cJSON *params,
                            const char **result)
{
    if (!remote_send(remote, method, params))
        return NULL;

    int id = remote->last_id;
    for (char *line; (line = await_line(remote));) {
        if (result && (*result = cut_result(line, id)))
            return must(cJSON_CreateObject());

        cJSON *message = json_parse(line, strlen(line), NULL);
        bool is_error = json_get_text(json_get(message, "error"), "message") != NULL;
        bool is_reply = is_error || cJSON_IsObject(json_get(message, "result"));

        /* A request that was refused unread gets an error with no id. */
        if (is_reply && json_get_int(message, "id", is_error ? id : PING_ID) == id)
            return message;

        bool is_known = is_reply || json_get_text(message, "method");
        relay_progress(remote->progress, message);
        cJSON_Delete(message);
        if (!is_known) {
            fail(remote, "what answers on the socket is not an onnxlint daemon");
            break;
        }
    }
    return NULL;
}

cJSON *remote_call(struct remote *remote, const char *method, const cJSON *params)
{
    return remote_call_for_text(remote, method, params, NULL);
}

bool remote_await_end(struct remote *remote)
{
    while (await(remote, POLLIN))
        if (!remote_read(remote))
            return true;
    return false;
}

cJSON *remote_expect(cJSON *params, const char *path)
{
    struct stamp stamp = stamp_of_path(path);
    cJSON *expect = json_add_object(params, "expect");

    json_add_int(expect, "device", (int64_t)stamp.device);
    json_add_int(expect, "inode", (int64_t)stamp.inode);
    return expect;
}

void remote_respell(cJSON *result, const char *path)
{
    if (json_get(result, "path"))
        cJSON_ReplaceItemInObjectCaseSensitive(result, "path", must(json_string(path)));
}
