#include "client/check/baseline.h"
#include "client/check/batch.h"
#include "client/check/changed.h"
#include "client/check/output.h"
#include "service/paths.h"

#include <errno.h>

struct check {
    struct output output;
    const struct output_format *format;
    struct baseline *baseline;
};

static bool deliver(void *data, const char *path, cJSON *file)
{
    struct check *check = data;
    struct output *output = &check->output;
    const struct word_list *operands = &output->call->operands;
    bool is_the_operand = operands->count == 1 && same_text(path, operands->items[0]);

    output->only_path = is_the_operand && !output->totals.files ? operands->items[0] : NULL;
    if (json_get(file, "failure"))
        complain("%s: %s", path, json_get_text(file, "failure"));
    if (check->baseline)
        output->totals.baselined += baseline_apply(check->baseline, path, file);
    check->format->add(output, path, file);
    totals_add(&output->totals, file);
    arena_reset(&output->arena);
    return !ferror(stdout);
}

static const struct output_format *format_named(const char *name)
{
    static const struct output_format *const formats[] = {&output_json, &output_jsonl,
                                                          &output_sarif, &output_github};

    for (size_t i = 0; i < ARRAY_LEN(formats); i++)
        if (same_text(formats[i]->name, name))
            return formats[i];
    return &output_text;
}

static FILE *open_list(const struct invocation *call, const char *name)
{
    if (name_is_of_text(name) || name_may_be_model(name))
        usage_error(call, "--files-from takes a list of paths, and '%s' is a model", name);
    for (size_t i = 0; same_text(name, "-") && i < call->operands.count; i++)
        if (same_text(call->operands.items[i], "-"))
            usage_error(call, "standard input cannot be both a model and the list of files");

    FILE *list = same_text(name, "-") ? stdin : fopen(name, "re");

    if (!list)
        arena_refuse(call->arena, REFUSAL_UNREADABLE, "%s: %s", name, strerror(errno));
    return list;
}

static int status_of(const struct totals *totals, enum severity fail_on)
{
    if (totals->failures)
        return STATUS_TROUBLE;
    return totals_reach(totals, fail_on) ? STATUS_FINDINGS : STATUS_CLEAN;
}

static void write_baseline(const struct invocation *call, struct baseline *baseline)
{
    size_t n_fewer = baseline_write(baseline, call->lint, call->params);

    if (n_fewer)
        complain("the baseline accepts %zu finding%s fewer than before", n_fewer, plural(n_fewer));
}

static int run(struct invocation *call)
{
    enum { MOST_JOBS = 1024 };
    const char *list = option_value(call, "files-from"), *baseline = option_value(call, "baseline");
    bool writes_baseline = option_given(call, "write-baseline");
    int n_jobs = (int)option_int(call, "jobs", 0, 1, MOST_JOBS);
    bool is_of_changes = option_given(call, "changed");
    struct check check = {.output.call = call, .format = format_named(call->format)};

    if (!call->operands.count && !list)
        usage_error(call, "check needs a model, a directory or --files-from");
    if (is_of_changes && list)
        usage_error(call, "--changed and --files-from exclude each other");
    if (writes_baseline && !baseline)
        usage_error(call, "--write-baseline needs --baseline FILE");
    if (baseline)
        check.baseline = baseline_open(call->arena, baseline, writes_baseline);

    struct paths paths = {.operands = is_of_changes ? changed_models(call) : call->operands,
                          .list.file = list ? open_list(call, list) : NULL,
                          .params = call->params};
    if (check.format->begin)
        check.format->begin(&check.output);
    batch_run(call, &paths, n_jobs, deliver, &check);
    paths_close(&paths);
    if (check.format->end)
        check.format->end(&check.output);
    arena_free(&check.output.arena);

    if (paths.list.fault)
        arena_refuse(call->arena, REFUSAL_UNREADABLE, "%s is no list of paths: %s", list,
                     paths.list.fault);
    if (!check.output.totals.files && !is_of_changes)
        arena_refuse(call->arena, REFUSAL_UNREADABLE, "found no model to check");
    if (writes_baseline)
        write_baseline(call, check.baseline);
    return status_of(&check.output.totals, call->fail_on);
}

static const struct option_spec options[] = {
    {"files-from", "FILE", "Also check the paths in FILE (- is standard input)", 0},
    {"changed", NULL, "The paths are changed files: check just the models that they concern", 0},
    {"baseline", "FILE", "Leave out the findings in FILE", 0},
    {"write-baseline", NULL, "Record the findings in the --baseline file", 0},
    {"all", NULL, "Show each repeat of a finding in full", 0},
    {"jobs", "N", "Check N files at once; by default, one a processor", 'j'},
    {0},
};

const struct command command_check = {
    .name = "check",
    .operands = "PATH...",
    .summary = "Report every fault in models, with its cause and remedy",
    .description = "A directory stands for the models under it. The exit status "
                   "is 0 with no finding at or above --fail-on, 1 with one, and 2 if a file could "
                   "not be checked or there was none.",
    .max_operands = -1,
    .groups = OPTIONS_SIZES | OPTIONS_RULES | OPTIONS_FAIL_ON | OPTIONS_DAEMON,
    .formats = WORDS("text", "json", "jsonl", "sarif", "github"),
    .options = options,
    .run = run,
};
