#include "client/ask.h"
#include "client/report.h"

static int run(struct invocation *call)
{
    json_add_bool(call->params, "list_targets", option_given(call, "targets"));
    ask_catalogue(call, "rules", call->params);
    report_result(call);
    return STATUS_CLEAN;
}

static const struct option_spec options[] = {
    {"targets", NULL, "List the deployment targets and their versions instead", 0},
    {0},
};

const struct command command_rules = {
    .name = "rules",
    .summary = "List the rules, or the deployment targets",
    .formats = WORDS("text", "json", "markdown"),
    .options = options,
    .run = run,
};
