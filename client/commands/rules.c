#include "render/rules.h"
#include "client/report.h"

static int run(struct invocation *call)
{
    bool lists_targets = option_given(call, "targets");
    struct page page = report_page(call);

    if (same_text(call->format, "json")) {
        cJSON *result = json_owned(call->arena, cJSON_CreateObject());

        json_add_int(result, "version", 1);
        if (lists_targets)
            targets_fill_json(call->arena, result);
        else
            rules_fill_json(call->arena, result);
        puts(json_print(call->arena, result));
    } else if (lists_targets) {
        render_targets(&page);
    } else if (same_text(call->format, "markdown")) {
        render_rules_markdown(&page);
    } else {
        render_rules(&page);
    }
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
