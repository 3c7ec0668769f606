#include "fix/fix.h"
#include "api/job.h"
#include "base/entry.h"
#include "format/load.h"
#include "format/source.h"
#include "format/text/text.h"
#include "os/directory.h"

#define REFUSE(job, ...) arena_refuse((job)->arena, REFUSAL_BAD_REQUEST, __VA_ARGS__)

static bool is_file_at(struct stamp file, const char *path)
{
    struct stamp other = stamp_of_path(path);

    return other.inode == file.inode && other.device == file.device;
}

static bool is_model(struct job *job, const char *path)
{
    struct arena *scratch = arena_scratch(job->arena);
    struct dependencies files = {.arena = scratch};
    bool has_graph = model_load(scratch, path, NULL, 0, &files)->graph;

    arena_free(scratch);
    return has_graph;
}

/* What is at the output now is replaced, so it must be nothing that the model is made of. */
static void check_output(struct job *job, const char *output)
{
    const struct model *model = job->model;
    struct file_status status = status_of_target(output);

    if (status.kind == FILE_ABSENT)
        return;
    if (status.kind == FILE_DIRECTORY)
        REFUSE(job, "the output '%s' is a directory; add the name of the file to write", output);
    if (status.kind != FILE_REGULAR)
        REFUSE(job, "the output '%s' is not a regular file", output);
    if (is_file_at(status.stamp, job->path))
        REFUSE(job, "the output is the model itself; --in-place replaces it");
    for (uint32_t i = 0; i < model->n_data_files; i++)
        if (model->data_files[i]->source &&
            is_file_at(status.stamp, model->data_files[i]->source->path))
            REFUSE(job, "the output '%s' holds the model's weights", output);
    /* It may be another model's data. */
    if (status.stamp.size && !path_may_be_model(output) && !is_model(job, output))
        REFUSE(job, "the output '%s' exists and is not a model; remove it, or choose another name",
               output);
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

        if (value && value->extra->input && value->extra->initializer)
            REFUSE(job, "input '%s' has a default value, which fixes its shape", value->name->text);
    }
}

static struct text_pair *read_pairs(struct job *job, const char *key, size_t *count)
{
    struct entry params = {.arena = job->arena, .item = job->params};
    struct entry object = entry_member(&params, key);
    struct text_pair *pairs = NULL;

    FOR_MEMBERS (member, &object)
        *PUSH(job->arena, pairs, *count) = (struct text_pair){member.name, entry_text(&member)};
    return pairs;
}

static struct fix_request read_request(struct job *job)
{
    struct fix_request request = {
        .output = job_text(job, "output"),
        .is_in_place = job_flag(job, "in_place"),
        .is_dry_run = job_flag(job, "dry_run"),
        .keeps_external = job_flag(job, "keep_external"),
        .pins_sizes = json_get(job->params, "dims") || json_get(job->params, "input_shapes"),
        .writes_shapes = job_flag(job, "infer_shapes"),
        .names_nodes = job_flag(job, "name_nodes"),
        .makes_names_safe = job_flag(job, "safe_names"),
        .strips_docs = job_flag(job, "strip_docs"),
        .exposed = job_words(job, "expose"),
        .is_unsafe = job_flag(job, "unsafe"),
        .simplifies = job_flag(job, "simplify"),
        .to_fp16 = job_flag(job, "fp16"),
        .opset = job_int(job, "opset", 0),
        .targets = job_words(job, "targets"),
        .named_axes = job->settings.named_axes,
        .n_named_axes = job->settings.n_named_axes,
        .inputs = job_words(job, "inputs"),
        .outputs = job_words(job, "outputs"),
        .dependencies = job->dependencies,
        .scan = job->request->scan,
    };

    job->settings.n_named_axes = 0;
    request.renames = read_pairs(job, "rename", &request.n_renames);
    request.metadata = read_pairs(job, "metadata", &request.n_metadata);
    if (json_get(job->params, "opset") && request.opset < 1)
        REFUSE(job, "opset: expected a version from 1 on, not %" PRId64, request.opset);
    if (request.is_in_place && held_file_at(job->request->held, job->path))
        REFUSE(job, "the model came from a pipe or from memory, so it has no file to replace");
    if (job_text(job, "text"))
        REFUSE(job, "fix works on files, and takes no text");
    if (request.output ? request.is_in_place || !*request.output
                       : !request.is_in_place && !request.is_dry_run && !job->request->out)
        REFUSE(job, "say where the result goes, with either -o FILE or --in-place");
    if (request.output)
        check_output(job, request.output);
    if (request.is_in_place)
        request.output = job->path;
    /* A link is replaced and not followed, so what it leads to may be read-only. */
    if (request.output && !request.is_dry_run && file_is_read_only(request.output))
        REFUSE(job, "'%s' is read-only", request.output);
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

static void send_model(struct job *job, const struct source *source)
{
    enum { CHUNK = 256 << 10 };
    uint8_t *chunk = arena_take(job->arena, CHUNK);

    for (uint64_t done = 0; done < source->size; done += CHUNK) {
        size_t size = MIN(source->size - done, CHUNK);

        arena_poll(job->arena);
        source_read(job->arena, source, done, chunk, size);
        if (fwrite(chunk, 1, size, job->request->out) != size)
            arena_refuse(job->arena, REFUSAL_LIMIT, "out of memory, or of room for the result");
    }
}

static void run(struct job *job)
{
    struct fix_request request = read_request(job);
    struct fix_result result = fix_model(job->model, &job->settings, rule_table, &request);

    if (!request.output && !request.is_dry_run && !result.added.count)
        send_model(job, result.model->source);
    json_add_int(job->result, "version", 1);
    json_add_text(job->result, "output", request.output);
    json_add_bool(job->result, "written", result.is_written);
    json_add_bool(job->result, "refused", result.added.count);
    if (result.refused_by)
        json_add_text(job->result, "refused_by", result.refused_by);

    cJSON *changes = json_add_array(job->result, "changes");
    for (size_t i = 0; i < result.n_changes; i++) {
        cJSON *change = json_add_object(changes, NULL);

        json_add_text(change, "repair", result.changes[i].repair);
        json_add_text(change, "message", result.changes[i].message);
        json_add_int(change, "kind", result.changes[i].kind);
        if (result.changes[i].assumption)
            json_add_text(change, "assumed", result.changes[i].assumption);
    }

    if (request.pins_sizes && result.added.count)
        advise_on_sizes(job, &result.added);
    /* The sizes are the model's own by now. */
    if (request.pins_sizes)
        job->settings.sizes = (struct inference_options){0};

    struct findings findings =
        result.added.count ? result.added : job_lint(job, result.model, result.inference);
    job_add_findings(job, job->result, result.model, &findings);
}

static bool has_no_place(const cJSON *params)
{
    return !json_get(params, "output") && !json_get_bool(params, "in_place") &&
           !json_get_bool(params, "dry_run");
}

const struct method method_fix = {
    .name = "fix",
    .run = run,
    .params = WORDS("output", "in_place", "dry_run", "infer_shapes", "name_nodes", "safe_names",
                    "strip_docs", "expose", "unsafe", "simplify", "fp16", "opset", "inputs",
                    "outputs", "rename", "metadata", "keep_external"),
    .has_output = has_no_place,
    .writes = true,
};
