#include "client/live.h"
#include "client/manage.h"
#include "service/paths.h"
#include "service/watch/options.h"
#include "service/watch/params.h"

#include <errno.h>
#include <stdlib.h>

/* Now, rather than once for each model that ever appears. */
static void refuse_mistakes(struct invocation *call)
{
    char *fault = watch_fault(call->params);

    arena_defer(call->arena, free, fault);
    if (fault)
        usage_error(call, "%s", fault);
    for (size_t i = 0; i < call->operands.count; i++) {
        const char *directory = call->operands.items[i];
        int error = directory_error(directory);

        if (error)
            arena_refuse(call->arena, REFUSAL_UNREADABLE, "%s: %s%s", directory, strerror(-error),
                         error == -ENOTDIR ? "; watch the directory that holds it" : "");
    }
}

static int run(struct invocation *call)
{
    bool detaches = option_given(call, "detach");
    struct watcher_options watching = watch_options_read(&call->line);

    if (detaches && call->no_daemon)
        usage_error(call, "--detach and --no-daemon exclude each other");
    if ((detaches || call->socket) && (option_given(call, "settle") || watching.only_polls))
        usage_error(call,
                    "when the daemon does the watching, give --settle and --poll to onnxlintd");
    refuse_mistakes(call);
    if (detaches) {
        watch_options_add_hook(&call->line, call->params);
        return manage_roots(call, "watch", call->params);
    }

    cJSON *hook = json_owned(call->arena, cJSON_CreateObject());
    watch_options_add_hook(&call->line, hook);
    return live_run(call, &watching, hook);
}

static const struct option_spec options[] = {
    {"detach", NULL, "Leave the directories to the daemon, which keeps them across restarts", 0},
    WATCH_OPTIONS,
    {0},
};

const struct command command_watch = {
    .name = "watch",
    .operands = "DIR...",
    .summary = "Check each model in the directories as soon as it is written",
    .description = "A file that is still being written is never reported. It runs until it is "
                   "interrupted, and needs no daemon unless --detach or --socket is given.",
    .min_operands = 1,
    .max_operands = -1,
    .groups = OPTIONS_SIZES | OPTIONS_RULES | OPTIONS_DAEMON,
    .formats = WORDS("text", "jsonl", "json"),
    .options = options,
    .run = run,
};
