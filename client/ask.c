#include "client/ask.h"

#include "base/files.h"
#include "client/piped.h"
#include "service/delegate.h"
#include "service/heap.h"

/* Once the daemon has failed one thread, the others need not each wait to learn it. */
static atomic_bool is_daemon_useless;

static const char *ask_engine(struct asker *asker, const char *method, const char *path)
{
    cJSON *params = cJSON_Duplicate(asker->call->params, true);

    if (asker->skips_excluded)
        json_add_bool(params, "skip_excluded", true);
    onnxlint_on_progress(asker->lint, asker->progress.tell, asker->progress.data);

    enum onnxlint_status status = engine_call(asker->lint, method, path, params);
    onnxlint_on_progress(asker->lint, NULL, NULL);
    cJSON_Delete(params);
    return status ? onnxlint_error(asker->lint) : NULL;
}

static void lose_daemon(struct asker *asker)
{
    remote_close(&asker->remote);
    asker->daemon = DAEMON_LOST;
    is_daemon_useless = true;
}

static bool reach_daemon(struct asker *asker)
{
    const char *socket = asker->call->socket;

    if (!socket && is_daemon_useless)
        return false;
    if (asker->daemon == DAEMON_UNTRIED) {
        asker->daemon = DAEMON_CONNECTED;
        if (!remote_open(&asker->remote, socket, socket != NULL))
            lose_daemon(asker);
        asker->remote.progress = asker->progress;
    }
    return asker->daemon == DAEMON_CONNECTED;
}

/* Through a link, ".." leads elsewhere than its spelling says, so it is left to the kernel. */
static const char *path_for_daemon(struct arena *arena, const char *path)
{
    if (path[0] == '/' || !*path)
        return path;
    if (strstr(path, "..") || path[strlen(path) - 1] == '/')
        return path_join(arena, path_absolute(arena, "."), path);
    return path_absolute(arena, path);
}

static cJSON *params_for_daemon(struct asker *asker, const char *path)
{
    cJSON *params = json_owned(&asker->arena, cJSON_CreateObject());

    /* In the watcher's order, so that the daemon knows the question for one it has answered. */
    json_add_path(params, "path", path_for_daemon(&asker->arena, path));
    json_add_members(params, asker->call->params);
    if (!asker->call->socket)
        json_add_bool(params, "wait", false);
    delegate_expect(params, path, !asker->call->socket);
    return params;
}

/* Where one file has no configuration, those beside it have none, so a walk asks once for them. */
static bool is_excluded(struct asker *asker, const char *path)
{
    const char *directory = path_directory(&asker->arena, path);

    if (asker->bare_directory && same_text(directory, asker->bare_directory))
        return false;

    cJSON *settings =
        json_owned(&asker->arena, engine_settings(asker->lint, asker->call->params, path));
    if (settings && !json_get_bool(settings, "configured")) {
        free(asker->bare_directory);
        asker->bare_directory = must(strdup(directory));
    }
    return json_get_bool(settings, "excluded");
}

/* False if the work is to be done here. With --socket, the daemon's failure is ours. */
static bool ask_daemon(struct asker *asker, const char *method, const char *path,
                       const char **failure)
{
    const struct invocation *call = asker->call;
    const char *result = NULL;

    *failure = asker->remote.problem;
    if (!reach_daemon(asker))
        return call->socket;
    arena_reset(&asker->arena);
    /* Not left to the daemon, which would no longer know the question for one that it watches. */
    if (asker->skips_excluded && is_excluded(asker, path))
        return false;

    cJSON *reply =
        remote_call_for_text(&asker->remote, method, params_for_daemon(asker, path), &result);
    if (!json_owned(&asker->arena, reply)) {
        lose_daemon(asker);
        return call->socket;
    }
    if (!result) {
        *failure = json_get_text(json_get(reply, "error"), "message");
        return call->socket && *failure && !delegate_is_doubtful(reply);
    }
    *failure = NULL;
    return !onnxlint_restore(asker->lint, method, path, json_print(&asker->arena, call->params),
                             result);
}

const char *ask(struct asker *asker, const char *method, const char *path)
{
    bool is_piped = !asker->has_no_pipe && path_is_piped(path);
    const char *failure = is_piped ? piped_read(path) : NULL;
    bool may_delegate = !asker->call->no_daemon && !is_piped && rpc_is_analysis(method);

    if (failure || (may_delegate && ask_daemon(asker, method, path, &failure)))
        return failure;
    piped_lend(asker->lint);
    return ask_engine(asker, method, path);
}

void asker_close(struct asker *asker)
{
    if (asker->daemon == DAEMON_CONNECTED)
        remote_close(&asker->remote);
    arena_free(&asker->arena);
    free(asker->bare_directory);
}

void ask_catalogue(const struct invocation *call, const char *method, const cJSON *params)
{
    if (engine_call(call->lint, method, NULL, params))
        usage_error(call, "%s", onnxlint_error(call->lint));
}
