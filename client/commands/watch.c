#include "client/live.h"
#include "client/manage.h"
#include "findings/finding.h"
#include "service/hook.h"
#include "service/paths.h"
#include "service/watch/params.h"

#include <errno.h>
#include <stdlib.h>

/* The hook as the parameters of `watch` have it. */
static void add_hook(struct invocation *call, cJSON *hook)
{
    const char *command = option_value(call, "exec");

    if (!command)
        return;
    if (!call->fail_on)
        usage_error(call, "with --fail-on never, nothing would run --exec");

    const char *fault = hook_parse(command, hook);
    if (fault)
        usage_error(call, "--exec '%s': %s", command, fault);
    json_add_text(hook, "fail_on", severity_name(call->fail_on));
}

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
    const char *settle = option_value(call, "settle");
    bool detaches = option_given(call, "detach");
    struct watcher_options watching = {.settle_ms = WATCH_SETTLE_MS,
                                       .only_polls = option_given(call, "poll")};

    if (detaches && call->no_daemon)
        usage_error(call, "--detach and --no-daemon exclude each other");
    if ((detaches || call->socket) && (settle || watching.only_polls))
        usage_error(call,
                    "when the daemon does the watching, give --settle and --poll to onnxlintd");
    if (settle && !watcher_parse_settle(settle, &watching.settle_ms))
        usage_error(call, "--settle '%s': " WATCH_SETTLE_RANGE, settle);
    refuse_mistakes(call);
    if (detaches) {
        add_hook(call, call->params);
        return manage_roots(call, "watch", call->params);
    }

    cJSON *hook = json_owned(call->arena, cJSON_CreateObject());
    add_hook(call, hook);
    return live_run(call, &watching, hook);
}

static const struct option_spec options[] = {
    {"detach", NULL, "Leave the directories to the daemon, which keeps them across restarts", 0},
    {"exec", "COMMAND", "Run it on each failing model, with the path added and JSON as input", 0},
    {"fail-on", "SEVERITY", "What is failing, for --exec: error, warning or note", 0},
    {"settle", "SECONDS", "Wait so long before reporting what looks half-written (default 3)", 0},
    {"poll", NULL, "Poll for changes, as on a network file system", 0},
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
