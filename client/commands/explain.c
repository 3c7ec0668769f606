#include "client/ask.h"
#include "client/report.h"

static int run(struct invocation *call)
{
    struct page page = report_page(call);

    json_add_text(call->params, "rule", call->operands.items[0]);
    return report_result(call, &page, "explain", ask_catalogue(call, "explain", call->params));
}

const struct command command_explain = {
    .name = "explain",
    .operands = "RULE",
    .summary = "Tell what a rule finds and why, with an example and the remedy",
    .min_operands = 1,
    .max_operands = 1,
    .formats = WORDS("text", "json"),
    .run = run,
};
