#include "api/job.h"
#include "api/values_json.h"

/* What the configuration kept from the reader, so that "no findings" is not taken for more. */
static void add_omissions(struct job *job)
{
    size_t n_rules_off = job->settings.select.count ? 0 : job->n_rules_off;
    bool skips_weights = job->settings.skip_weights && !job_flag(job, "skip_weights");

    json_add_text(job->result, "foreign_config", job->config.foreign);
    if (!n_rules_off && !job->n_suppressed && !skips_weights)
        return;

    cJSON *config = json_add_object(job->result, "config");
    json_add_text(config, "path", job->config.file);
    json_add_int(config, "rules_off", (int64_t)n_rules_off);
    json_add_int(config, "suppressed", (int64_t)job->n_suppressed);
    json_add_bool(config, "skips_weights", skips_weights);
}

static void run(struct job *job)
{
    struct model *model = job->model;
    struct findings findings = job_lint(job, model, NULL);

    json_add_text(job->result, "path", job->path);
    job_add_findings(job, job->result, model, &findings);
    if (job->precision)
        json_add_precision(job->result, model, job->precision);
    add_omissions(job);
}

const struct method method_check = {
    .name = "check",
    .run = run,
    .needs = NEEDS_FILE,
};
