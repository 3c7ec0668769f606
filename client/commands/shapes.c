#include "client/report.h"

static int run(struct invocation *call)
{
    option_pass_values(call, "tensor", "tensors");
    if (option_given(call, "values"))
        json_add_bool(call->params, "values", true);
    return report(call, "shapes");
}

static const struct option_spec options[] = {
    {"tensor", "PATTERN", "Show only tensors whose names contain or match PATTERN; repeatable",
     't'},
    {"values", NULL, "Also show what is known of the elements", 0},
    {"all", NULL, "List the stored tensors too: initializers and constants", 0},
    {0},
};

const struct command command_shapes = {
    .name = "shapes",
    .operands = "MODEL",
    .summary = "Show the type and shape of every tensor",
    .description =
        "Sizes that follow a dynamic input are given as expressions, and ? is a size that "
        "is not known. If the model has errors, they follow what could be worked out, "
        "and the exit status is 1.",
    .min_operands = 1,
    .max_operands = 1,
    .groups = OPTIONS_SIZES | OPTIONS_VALUES | OPTIONS_DAEMON,
    .formats = WORDS("text", "json"),
    .options = options,
    .run = run,
};
