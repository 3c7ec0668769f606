#include "client/ask.h"
#include "client/report.h"

static int run(struct invocation *call)
{
    json_add_text(call->params, "rule", call->operands.items[0]);
    ask_catalogue(call, "explain", call->params);
    report_result(call);
    return STATUS_CLEAN;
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
