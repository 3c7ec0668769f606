#include "fix/fix.h"
#include "api/job.h"
#include "format/load.h"
#include "format/text/text.h"

#define REFUSE(job, ...) arena_refuse((job)->arena, REFUSAL_BAD_REQUEST, __VA_ARGS__)

static bool is_file_at(const struct stat *file, const char *path)
{
    struct stamp other = stamp_of_path(path);

    return other.inode == file->st_ino && other.device == file->st_dev;
}

/* What is at the output now is replaced, so it must be nothing that the model is made of. */
static void check_output(struct job *job, const char *output)
{
    const struct model *model = job->model;
    struct stat status;

    if (path_is_text_model(output) && !model->text)
        REFUSE(job, "the text syntax cannot hold all of a binary model; use `print --weights` to "
                    "convert one");
    if (stat(output, &status) != 0)
        return;
    if (S_ISDIR(status.st_mode))
        REFUSE(job, "the output '%s' is a directory; add the name of the file to write", output);
    if (!S_ISREG(status.st_mode))
        REFUSE(job, "the output '%s' is not a regular file", output);
    if (is_file_at(&status, job->path))
        REFUSE(job, "the output is the model itself; --in-place replaces it");
    for (uint32_t i = 0; i < model->n_data_files; i++)
        if (model->data_files[i]->source && is_file_at(&status, model->data_files[i]->source->path))
            REFUSE(job, "the output '%s' holds the model's weights", output);
}

static void check_sizes(struct job *job)
{
    const struct inference_options *sizes = &job->settings.sizes;

    for (size_t i = 0; i < sizes->n_dims; i++)
        if (sizes->dims[i].lowest != sizes->dims[i].highest)
            REFUSE(job, "dimension '%s' is given a range, and a model can hold only one size",
                   sizes->dims[i].name);
    for (size_t i = 0; i < sizes->n_inputs; i++) {
        const struct value *value = model_find_value(job->model, sizes->inputs[i].name);

        if (value && value->input && value->initializer)
            REFUSE(job, "input '%s' has a default value, which fixes its shape", value->name->text);
    }
}

static struct fix_request read_request(struct job *job)
{
    struct fix_request request = {
        .output = job_text(job, "output"),
        .is_in_place = job_flag(job, "in_place"),
        .is_dry_run = job_flag(job, "dry_run"),
        .pins_sizes = json_get(job->params, "dims") || json_get(job->params, "input_shapes"),
        .writes_shapes = job_flag(job, "infer_shapes"),
        .names_nodes = job_flag(job, "name_nodes"),
        .makes_names_safe = job_flag(job, "safe_names"),
        .strips_docs = job_flag(job, "strip_docs"),
        .exposed = job_words(job, "expose"),
        .dependencies = job->dependencies,
    };

    if (job_text(job, "text"))
        REFUSE(job, "fix works on files, and takes no text");
    if (request.output ? request.is_in_place || !*request.output
                       : !request.is_in_place && !request.is_dry_run)
        REFUSE(job, "say where the result goes, with either -o FILE or --in-place");
    if (request.output)
        check_output(job, request.output);
    if (request.is_in_place)
        request.output = job->path;
    if (request.pins_sizes)
        check_sizes(job);
    for (uint32_t i = 0; job->model->text && i < job->model->n_tensors; i++)
        if (text_is_elided(job->model->text, job->model->tensors[i]->span))
            REFUSE(job, "the model's weights are left out; fix the model that it was printed from");
    return request;
}

/* In the result the sizes are fixed, so only the original can tell which others would work. */
static void advise_on_sizes(struct job *job, const struct findings *added)
{
    const struct finding *failure = inference_first_failure(job_infer(job, job->model));

    for (size_t i = 0; failure && i < added->count; i++) {
        struct finding *finding = added->items[i];

        if (same_text(finding->message, failure->message)) {
            finding->notes = failure->notes;
            finding->n_notes = failure->n_notes;
            finding->help = failure->help;
            return;
        }
    }
}

static void run(struct job *job)
{
    struct fix_request request = read_request(job);
    struct fix_result result = fix_model(job->model, &job->settings, job->request->rules, &request);

    json_add_int(job->result, "version", 1);
    json_add_text(job->result, "output", request.output);
    json_add_bool(job->result, "written", result.is_written);
    json_add_bool(job->result, "refused", result.added.count);

    cJSON *changes = json_add_array(job->result, "changes");
    for (size_t i = 0; i < result.n_changes; i++) {
        cJSON *change = json_add_object(changes, NULL);

        json_add_text(change, "repair", result.changes[i].repair);
        json_add_text(change, "message", result.changes[i].message);
    }

    if (request.pins_sizes && result.added.count)
        advise_on_sizes(job, &result.added);
    /* The sizes are the model's own by now. */
    if (request.pins_sizes)
        job->settings.sizes = (struct inference_options){0};

    struct findings findings = result.added.count
                                   ? result.added
                                   : job_lint(job, result.model, job_infer(job, result.model));
    job_add_findings(job, job->result, result.model, &findings);
}

const struct method method_fix = {
    .name = "fix",
    .run = run,
    .params = WORDS("output", "in_place", "dry_run", "infer_shapes", "name_nodes", "safe_names",
                    "strip_docs", "expose"),
    .writes = true,
};
