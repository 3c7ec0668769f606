#include "client/command.h"
#include "client/lsp/streams.h"
#include "service/watch/params.h"

#include <stdlib.h>

/* Editors hold changes back too, so this can be short. */
enum { PAUSE_MS = 20 };

static int run(struct invocation *call)
{
    char *fault = watch_fault(call->params);

    arena_defer(call->arena, free, fault);
    if (fault)
        usage_error(call, "%s", fault);
    return lsp_serve((struct lsp_options){
        .socket = call->socket,
        .no_daemon = call->no_daemon,
        .editor_pid = (int)option_int(call, "clientProcessId", 0, 0, INT32_MAX),
        .params = call->params,
        .pause_ms = PAUSE_MS});
}

static const struct option_spec options[] = {
    {"stdio", NULL, "Has no effect; some editors pass it", 0},
    {"clientProcessId", "PID", "End when that process, the editor, does", 0},
    {0},
};

const struct command command_lsp = {
    .name = "lsp",
    .operands = "",
    .summary = "Run a language server on standard input and output",
    .description = "It shows each finding of the workspace's models on the Python line that made "
                   "the node, gives the shapes on such lines, and checks .onnxtxt files as they "
                   "are typed. While no daemon answers, even at --socket, it works alone.",
    .groups = OPTIONS_RULES | OPTIONS_DAEMON,
    .options = options,
    .run = run,
};
