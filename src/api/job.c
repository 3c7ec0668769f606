#include "api/job.h"

#include "api/diagnostic.h"
#include "base/entry.h"
#include "config/config.h"
#include "fix/fix.h"
#include "format/load.h"
#include "lint/flow.h"
#include "lint/lint.h"
#include "sizes/explain.h"

#define PARAMETER(job, key)                                                                        \
    (&(struct entry){(job)->arena, json_get((job)->params, key), &(struct entry){0}, key, 0})

const char *job_text(struct job *job, const char *key)
{
    return entry_text(PARAMETER(job, key));
}

bool job_flag(struct job *job, const char *key)
{
    return entry_flag(PARAMETER(job, key), false);
}

int64_t job_int(struct job *job, const char *key, int64_t fallback)
{
    return entry_int(PARAMETER(job, key), fallback);
}

struct word_list job_words(struct job *job, const char *key)
{
    return entry_words(PARAMETER(job, key));
}

void job_read_config(struct job *job)
{
    job->config = config_find(job->dependencies, job->params, job->path);
    config_apply(&job->settings, &job->config, rule_table);
    job->n_rules_off = lint_count_off(&job->settings, rule_table);
}

struct inference *job_infer(struct job *job, struct model *model)
{
    if (job->settings.n_named_axes)
        arena_refuse(job->arena, REFUSAL_BAD_REQUEST,
                     "input_shapes.%s: expected sizes; only fix gives an axis a name",
                     job->settings.named_axes[0].input);

    struct inference *inference = inference_run(model, &job->settings.sizes);

    sizes_explain_faults(model, &job->settings.sizes, inference);
    return inference;
}

static struct lint lint_of(struct job *job, struct model *model, const struct inference *inference)
{
    return (struct lint){
        .arena = job->arena,
        .model = model,
        .settings = &job->settings,
        .inference = inference,
        .pool = inference ? inference->pool : NULL,
        .weights = weights_open(job->arena, model, job->request->scan, job->settings.skip_weights)};
}

struct inferring {
    struct job *job;
    struct lint *lint;
};

static void infer_for_lint(void *data)
{
    struct inferring *inferring = data;
    struct lint *lint = inferring->lint;

    lint->inference = job_infer(inferring->job, lint->model);
    lint->pool = lint->inference->pool;
}

static void infer_with_flow(void *data)
{
    infer_for_lint(data);
    lint_flow(((struct inferring *)data)->lint);
}

/* With every rule on, both flow and all the weights will be needed, so they go side by side. */
static void infer_beside_scan(struct job *job, struct lint *lint)
{
    struct inferring inferring = {job, lint};

    if (job->settings.select.count || lint_count_off(&job->settings, rule_table))
        infer_for_lint(&inferring);
    else
        weights_scan(lint->weights, (struct errand){infer_with_flow, &inferring});
}

struct findings job_lint(struct job *job, struct model *model, const struct inference *inference)
{
    struct lint lint = lint_of(job, model, inference);

    if (model->graph && !job->settings.skip_weights)
        model_count_payloads(model);
    if (model->graph && !inference)
        infer_beside_scan(job, &lint);
    lint_run(&lint, rule_table);
    job->n_suppressed = lint.n_suppressed;
    job->precision = lint.precision;
    fix_mark_findings(&lint);
    return lint.findings;
}

void job_add_findings(struct job *job, cJSON *object, const struct model *model,
                      const struct findings *findings)
{
    int64_t counts[SEVERITY_ERROR + 1] = {0};

    for (size_t i = 0; i < findings->count; i++)
        counts[findings->items[i]->severity]++;
    json_add_int(object, "errors", counts[SEVERITY_ERROR]);
    json_add_int(object, "warnings", counts[SEVERITY_WARNING]);
    json_add_int(object, "notes", counts[SEVERITY_NOTE]);
    json_add_diagnostics(job->arena, json_add_array(object, "diagnostics"), model, findings);
}

void job_add_faults(struct job *job, const struct inference *inference)
{
    struct lint lint = lint_of(job, inference ? inference->model : job->model, inference);

    lint_faults(&lint, rule_table);
    fix_mark_findings(&lint);
    if (lint.findings.count)
        job_add_findings(job, job->result, lint.model, &lint.findings);
}
