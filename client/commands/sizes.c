#include "client/report.h"

static int run(struct invocation *call)
{
    return report(call, "sizes");
}

const struct command command_sizes = {
    .name = "sizes",
    .operands = "MODEL",
    .summary = "Tell which input sizes a model accepts",
    .description =
        "Gives the rule for each dynamic dimension, the nodes that impose it, and input "
        "shapes that work. With --dim or --input-shape, it solves for the other dimensions.",
    .min_operands = 1,
    .max_operands = 1,
    .groups = OPTIONS_SIZES | OPTIONS_DAEMON,
    .formats = WORDS("text", "json"),
    .run = run,
};
