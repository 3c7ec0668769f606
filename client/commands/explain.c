#include "client/report.h"
#include "lint/lint.h"
#include "render/rules.h"
#include "rules/table.h"

static int run(struct invocation *call)
{
    const char *name = call->operands.items[0];
    const struct rule *rule = rule_named(rule_table, name);

    if (!rule) {
        const char *mistake = rule_unknown_text(call->arena, rule_table, name);

        usage_error(call, "%s", mistake ? mistake : "explain takes one rule's name, and no glob");
    }
    if (same_text(call->format, "text")) {
        struct page page = report_page(call);

        rule_print_text(&page, rule);
        return STATUS_CLEAN;
    }

    cJSON *result = json_owned(call->arena, cJSON_CreateObject());
    json_add_int(result, "version", 1);
    rule_fill_json(result, rule);
    puts(json_print(call->arena, result));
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
