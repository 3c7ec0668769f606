#include "client/ask.h"

#include "base/files.h"
#include "client/piped.h"
#include "service/delegate.h"

/* Once the daemon has failed one thread, the others need not each wait to learn it. */
static atomic_bool is_daemon_useless;

static void ask_engine(struct asker *asker, const char *method, const char *path,
                       struct api_reply *reply)
{
    cJSON *params = cJSON_Duplicate(asker->call->params, true);
    struct api_request request = {.method = method,
                                  .params = params,
                                  .heeds_exclusion = asker->heeds_exclusion,
                                  .scan = asker->scan,
                                  .held = piped_files(),
                                  .out = asker->out};

    cJSON_AddStringToObject(params, "path", path);
    api_call(&asker->arena, &request, reply);
    cJSON_Delete(params);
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
        asker->remote.scan = &asker->scan;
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
    cJSON_AddStringToObject(params, "path", path_for_daemon(&asker->arena, path));
    json_add_members(params, asker->call->params);
    if (!asker->call->socket)
        json_add_bool(params, "wait", false);
    delegate_expect(params, path, !asker->call->socket);
    return params;
}

/* False if the work is to be done here. With --socket, the daemon's failure is ours. */
static bool ask_daemon(struct asker *asker, const char *method, const char *path,
                       struct api_reply *reply)
{
    *reply = (struct api_reply){.error = API_UNREADABLE, .message = asker->remote.problem};
    if (!reach_daemon(asker))
        return asker->call->socket;
    /* A daemon checks whatever it is given. */
    if (asker->heeds_exclusion && api_is_excluded(&asker->arena, asker->call->params, path))
        return false;
    arena_reset(&asker->arena);

    cJSON *answer = remote_call(&asker->remote, method, params_for_daemon(asker, path));
    const cJSON *error = json_get(json_owned(&asker->arena, answer), "error");
    if (!answer) {
        lose_daemon(asker);
    } else if ((reply->result = delegate_take_result(answer))) {
        reply->error = API_OK;
        remote_respell(reply->result, path);
        return true;
    } else {
        reply->error = (enum api_error)json_get_int(error, "code", API_INTERNAL_ERROR);
        reply->message = json_get_text(error, "message");
    }
    return asker->call->socket && !delegate_is_doubtful(answer);
}

/* Among many files, a small one is checked in less time than the trip to the daemon takes. */
static bool is_worth_the_trip(struct asker *asker, const char *path)
{
    enum { FEW_FILES = 16, SMALL_FILE = 256 << 10 };

    return asker->call->socket || asker->daemon != DAEMON_CONNECTED ||
           asker->remote.last_id < FEW_FILES || stamp_of_path(path).size > SMALL_FILE;
}

void ask(struct asker *asker, const char *method, const char *path, struct api_reply *reply)
{
    /* One that a directory walk came upon may never be written to. */
    bool is_piped = !asker->heeds_exclusion && path_is_piped(path);
    const char *failure = is_piped ? piped_read(path) : NULL;
    bool may_delegate = !asker->call->no_daemon && !is_piped && !asker->out &&
                        api_is_served(method) && is_worth_the_trip(asker, path);

    if (failure)
        *reply = (struct api_reply){.error = API_UNREADABLE, .message = failure};
    else if (!may_delegate || !ask_daemon(asker, method, path, reply))
        ask_engine(asker, method, path, reply);
}

void asker_close(struct asker *asker)
{
    if (asker->daemon == DAEMON_CONNECTED)
        remote_close(&asker->remote);
    arena_free(&asker->arena);
}

const cJSON *ask_catalogue(const struct invocation *call, const char *method, const cJSON *params)
{
    struct arena arena = {0};
    struct api_reply reply;

    api_call(&arena, &(struct api_request){.method = method, .params = params}, &reply);
    arena_free(&arena);
    if (reply.error)
        usage_error(call, "%s", reply.message);
    return json_owned(call->arena, reply.result);
}
