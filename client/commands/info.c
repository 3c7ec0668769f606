#include "client/report.h"

static int run(struct invocation *call)
{
    return report(call, "info");
}

const struct command command_info = {
    .name = "info",
    .operands = "MODEL",
    .summary = "Show a model's versions, interface, operators and parameters",
    .min_operands = 1,
    .max_operands = 1,
    .groups = OPTIONS_SIZES | OPTIONS_DAEMON,
    .formats = WORDS("text", "json", "contract"),
    .run = run,
};
