#include "client/manage.h"

#include "base/terminal.h"
#include "service/heap.h"
#include "service/paths.h"

static void close_remote(void *remote)
{
    remote_close(remote);
}

struct remote *manage_connect(struct invocation *call)
{
    struct remote *remote = NEW(call->arena, struct remote);
    bool is_open = remote_open(remote, call->socket, true);

    arena_defer(call->arena, close_remote, remote);
    if (is_open)
        return remote;
    if (remote->is_absent && same_text(call->command->name, "watch"))
        arena_refuse(call->arena, REFUSAL_UNREADABLE,
                     "%s; start one with `onnxlintd &` or `systemctl --user start onnxlintd`",
                     remote->problem);
    arena_refuse(call->arena, REFUSAL_UNREADABLE, "%s", remote->problem);
}

const cJSON *manage_call(struct invocation *call, struct remote *remote, const char *method,
                         const cJSON *params, const char *subject)
{
    const cJSON *reply = json_owned(call->arena, remote_call(remote, method, params));
    const char *refusal = json_get_text(json_get(reply, "error"), "message");

    if (!reply)
        arena_refuse(call->arena, REFUSAL_UNREADABLE, "%s", remote->problem);
    if (refusal)
        complain("%s: %s", subject, refusal);
    return json_get(reply, "result");
}

const char *manage_root(struct invocation *call, const char *directory)
{
    char *root = path_normalised(directory);

    arena_defer(call->arena, free, root);
    return root;
}

cJSON *manage_params(struct invocation *call, const char *directory, const cJSON *options)
{
    cJSON *params = options ? cJSON_Duplicate(options, true) : cJSON_CreateObject();

    json_owned(call->arena, params);
    json_add_path(params, "path", manage_root(call, directory));
    if (options) /* `unwatch` must work on a directory that has gone. */
        remote_expect(params, directory);
    return params;
}

int manage_roots(struct invocation *call, const char *method, const cJSON *options)
{
    struct remote *remote = manage_connect(call);
    const cJSON *latest = NULL;
    int status = STATUS_CLEAN;

    for (size_t i = 0; i < call->operands.count; i++) {
        const char *directory = call->operands.items[i];
        const cJSON *params = manage_params(call, directory, options);
        const cJSON *result = manage_call(call, remote, method, params, directory);

        if (!result) {
            status = STATUS_TROUBLE;
            continue;
        }
        latest = result;
        if (json_get_bool(result, "replaced"))
            complain("%s was watched already; its earlier options and hook no longer apply",
                     directory);
        if (json_get_text(result, "overlaps"))
            complain("%s is watched with other options; a model in both gets the options of the "
                     "inner directory, and the hooks of both",
                     json_get_text(result, "overlaps"));
        if (json_get_text(result, "unsaved"))
            complain("this lasts only until the daemon stops: %s",
                     json_get_text(result, "unsaved"));
        if (same_text(call->format, "text"))
            printf("The daemon is %s watching %s\n", options ? "now" : "no longer",
                   painted(call->arena, call->colour, BOLD, json_get_text(params, "path")));
    }
    if (latest && !same_text(call->format, "text"))
        puts(json_print(call->arena, latest));
    return status;
}
