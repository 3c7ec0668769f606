#include "api/catalogue.h"
#include "lint/lint.h"

static void run(struct job *job)
{
    const char *name = job_text(job, "rule");
    const struct rule *rule = name ? rule_named(rule_table, name) : NULL;

    if (!rule) {
        const char *mistake = name ? rule_unknown_text(job->arena, rule_table, name) : NULL;

        arena_refuse(job->arena, REFUSAL_BAD_REQUEST, "%s",
                     mistake ? mistake : "explain takes one rule's name, and no glob");
    }
    json_add_int(job->result, "version", 1);
    json_fill_rule(job->result, rule);
}

const struct method method_explain = {
    .name = "explain",
    .run = run,
    .params = WORDS("rule"),
    .needs = NEEDS_NOTHING,
};
