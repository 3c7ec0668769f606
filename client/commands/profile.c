#include "client/report.h"

enum { OVERVIEW_NODES = 10, OVERVIEW_DEPTH = 2 };

enum { BY_NODE, BY_OP, BY_MODULE };

static int run(struct invocation *call)
{
    int by = line_choice(&call->line, "by", WORDS("node", "op", "module"));
    bool is_overview = !option_given(call, "by") && same_text(call->format, "text");
    int64_t top = option_int(call, "top", is_overview ? OVERVIEW_NODES : -1, 0, INT32_MAX);
    int64_t depth = option_int(call, "depth", is_overview ? OVERVIEW_DEPTH : 0, 1, INT32_MAX);

    if (by != BY_NODE && top >= 0)
        usage_error(call, "--top chooses nodes, so it does not go with --by %s",
                    option_value(call, "by"));
    if (by != BY_NODE || top >= 0)
        json_add_int(call->params, "top", MAX(top, 0));
    if (same_text(call->format, "text") && !option_given(call, "formulas"))
        json_add_bool(call->params, "example", true);
    if (!is_overview && by != BY_MODULE && !same_text(call->format, "json"))
        json_add_bool(call->params, "skip_modules", true);
    if (depth)
        json_add_int(call->params, "depth", depth);
    return report(call, "profile");
}

static const struct option_spec options[] = {
    {"by", "node|op|module", "Show one table in full, in place of the overview", 0},
    {"top", "N", "Show only the N nodes with the most MACs", 0},
    {"depth", "N", "Show modules down to N levels", 0},
    {"formulas", NULL, "Give every amount as an expression of the dynamic sizes", 0},
    {0},
};

const struct command command_profile = {
    .name = "profile",
    .operands = "MODEL",
    .summary = "Count multiply-accumulates, parameters and memory",
    .description =
        "Counts for each node, operator type and module, and the peak of live activation "
        "memory. A dynamic model is counted at sizes that work. Nodes "
        "whose work cannot be told are listed.",
    .min_operands = 1,
    .max_operands = 1,
    .groups = OPTIONS_SIZES | OPTIONS_DAEMON,
    .formats = WORDS("text", "csv", "json"),
    .options = options,
    .run = run,
};
