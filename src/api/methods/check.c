#include "api/job.h"

static void run(struct job *job)
{
    struct model *model = job->model;
    struct findings findings = job_lint(job, model, model->graph ? job_infer(job, model) : NULL);

    json_add_text(job->result, "path", job->path);
    job_add_findings(job, job->result, model, &findings);
}

const struct method method_check = {
    .name = "check",
    .run = run,
    .is_served = true,
    .accepts_damage = true,
};
