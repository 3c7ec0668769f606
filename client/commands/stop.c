#include "base/stamp.h"
#include "client/manage.h"
#include "service/address.h"

/* Connecting would have systemd start a daemon, and run its hooks, only to stop it. */
static void refuse_if_idle(struct invocation *call)
{
    char usual[PATH_MAX];
    const char *socket = call->socket ? call->socket : socket_default_path(usual);

    if (stamp_of_path(arena_printf(call->arena, "%s" SOCKET_IDLE_SUFFIX, socket)).inode)
        arena_refuse(call->arena, REFUSAL_UNREADABLE,
                     "no daemon is running; systemd would start one at the next request on %s",
                     socket);
}

static int run(struct invocation *call)
{
    refuse_if_idle(call);

    struct remote *remote = manage_connect(call);
    const cJSON *result = manage_call(call, remote, "shutdown", NULL, "stop");

    if (!result)
        return STATUS_TROUBLE;
    /* By then the socket is free for another daemon. */
    if (!remote_await_end(remote))
        arena_refuse(call->arena, REFUSAL_UNREADABLE, "%s", remote->problem);
    if (same_text(call->format, "json"))
        puts(json_print(call->arena, result));
    else
        printf("Stopped the daemon (pid %" PRId64 ")\n", json_get_int(result, "pid", 0));
    return STATUS_CLEAN;
}

const struct command command_stop = {
    .name = "stop",
    .operands = "",
    .summary = "Stop the daemon",
    .description = "Its watch list is kept for the next start.",
    .groups = OPTIONS_SOCKET,
    .formats = WORDS("text", "json"),
    .run = run,
};
