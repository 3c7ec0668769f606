#include "client/lsp/state.h"

#include "base/files.h"
#include "client/uri.h"
#include "os/directory.h"

#include <signal.h>

enum { MESSAGE_WARNING = 2, MESSAGE_INFO = 3 };

static cJSON *envelope(void)
{
    cJSON *message = cJSON_CreateObject();

    json_add_text(message, "jsonrpc", "2.0");
    return message;
}

static void send_message(struct lsp *lsp, cJSON *message)
{
    struct arena arena = {0};
    const char *body = json_print(&arena, json_owned(&arena, message));
    const char *whole = arena_printf(&arena, "Content-Length: %zu\r\n\r\n%s", strlen(body), body);

    if (!lsp->is_over)
        lsp->options.send(lsp->options.data, whole, strlen(whole));
    arena_free(&arena);
}

static void respond(struct lsp *lsp, const char *id, const char *key, cJSON *value)
{
    cJSON *message = envelope();

    json_add(message, "id", cJSON_CreateRaw(id));
    json_add(message, key, value ? value : cJSON_CreateNull());
    send_message(lsp, message);
}

void lsp_reply(struct lsp *lsp, const char *id, cJSON *result)
{
    respond(lsp, id, "result", result);
}

void lsp_fail(struct lsp *lsp, const char *id, int code, const char *message)
{
    cJSON *error = cJSON_CreateObject();

    json_add_int(error, "code", code);
    json_add_text(error, "message", message);
    respond(lsp, id, "error", error);
}

void lsp_notify(struct lsp *lsp, const char *method, cJSON *params)
{
    cJSON *message = envelope();

    json_add_text(message, "method", method);
    json_add(message, "params", params);
    send_message(lsp, message);
}

void lsp_request(struct lsp *lsp, const char *method)
{
    cJSON *message = envelope();

    json_add_int(message, "id", ++lsp->last_request_id);
    json_add_text(message, "method", method);
    send_message(lsp, message);
}

static void tell(struct lsp *lsp, const char *method, int type, const char *text)
{
    cJSON *params = cJSON_CreateObject();

    json_add_int(params, "type", type);
    json_add_text(params, "message", text);
    lsp_notify(lsp, method, params);
}

void lsp_log(struct lsp *lsp, const char *text)
{
    tell(lsp, "window/logMessage", MESSAGE_INFO, text);
}

void lsp_warn(struct lsp *lsp, const char *text)
{
    tell(lsp, "window/showMessage", MESSAGE_WARNING, text);
}

void lsp_follow_editor(struct lsp *lsp, int64_t pid)
{
    /* From within a container, the editor cannot be seen at all. */
    if (pid > 0 && pid <= INT32_MAX && kill((pid_t)pid, 0) == 0)
        lsp->editor.pid = (int)pid;
}

const char *lsp_path(const struct lsp *lsp, struct arena *arena, const char *uri)
{
    const char *path = uri_to_path(arena, uri);

    return path && lsp->options.mount ? arena_printf(arena, "%s%s", lsp->options.mount, path)
                                      : path;
}

const char *file_key(struct arena *arena, const char *path)
{
    const char *real = path_resolved(arena, path_directory(arena, path));

    return real ? path_join(arena, real, basename(path)) : path;
}

const char *lsp_root_of(const struct lsp *lsp, const char *path)
{
    const char *outermost = NULL;
    const cJSON *root;

    cJSON_ArrayForEach (root, lsp->roots)
        if (path_within(root->valuestring, outermost ? outermost : path))
            outermost = root->valuestring;
    return outermost;
}

const char *lsp_name_of(const struct lsp *lsp, const char *path)
{
    const char *root = lsp_root_of(lsp, path);

    return root ? path_within(root, path) : path;
}
