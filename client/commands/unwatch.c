#include "client/manage.h"

static int run(struct invocation *call)
{
    return manage_roots(call, "unwatch", NULL);
}

const struct command command_unwatch = {
    .name = "unwatch",
    .operands = "DIR...",
    .summary = "Take directories off the daemon's watch list",
    .min_operands = 1,
    .max_operands = -1,
    .groups = OPTIONS_SOCKET,
    .formats = WORDS("text", "json"),
    .run = run,
};
