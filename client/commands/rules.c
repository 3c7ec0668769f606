#include "client/ask.h"
#include "client/report.h"

static int run(struct invocation *call)
{
    struct page page = report_page(call);

    json_add_bool(call->params, "list_targets", option_given(call, "targets"));
    return report_result(call, &page, "rules", ask_catalogue(call, "rules", call->params));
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
