/* What the parameters and the configuration come to. No model is read. */
#include "api/job.h"
#include "config/request.h"
#include "lint/lint.h"

static void add_rules_off(struct job *job)
{
    cJSON *names = json_add_array(job->result, "rules_off");

    for (const struct rule *const *rule = rule_table; *rule; rule++)
        if (lint_is_off(&job->settings, *rule))
            json_add_text(names, NULL, (*rule)->name);
}

static void run(struct job *job)
{
    const char *path = job_text(job, "path");

    /* With no path there is nowhere to search from, but a file that is named can be read. */
    job->path = path ? path : json_get_text(job->params, "config");
    if (job->path)
        job_read_config(job);
    request_apply(&job->settings, &(struct entry){.arena = job->arena, .item = job->params},
                  rule_table);
    json_add_bool(job->result, "configured", job->config.root.item);
    json_add_bool(job->result, "excluded", path && job->settings.is_excluded);
    if (job_flag(job, "list_rules"))
        add_rules_off(job);
}

const struct method method_settings = {
    .name = "settings",
    .run = run,
    .params = WORDS("list_rules"),
    .needs = NEEDS_PARAMS,
};
