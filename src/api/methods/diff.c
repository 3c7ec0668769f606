/* What differs between the model and another. */
#include "diff/diff.h"
#include "api/job.h"
#include "format/load.h"
#include "format/payload.h"

static const char *const section_names[SECTION_COUNT] = {"model",  "opset",     "metadata", "input",
                                                         "output", "function",  "operator", "node",
                                                         "weight", "value_info"};
static const char *const kind_names[] = {"added", "removed", "changed"};

static void add_elements(struct arena *arena, cJSON *object, const struct change *change)
{
    const struct element_changes *elements = &change->elements;

    json_add_int(object, "elements", (int64_t)tensor_part_count(change->tensor));
    json_add_int(object, "changed", (int64_t)elements->changed);
    if (elements->largest > 0) {
        const int64_t *position = tensor_position(arena, change->tensor, elements->largest_at);

        json_add_real(object, "largest", elements->largest);

        cJSON *at = json_add_array(object, "largest_at");
        for (int i = 0; i < change->tensor->rank; i++)
            json_add_int(at, NULL, position[i]);
        json_add_real(object, "relative", elements->relative);
    }
    if (elements->new_nans)
        json_add_int(object, "new_nans", (int64_t)elements->new_nans);
    if (elements->new_infinities)
        json_add_int(object, "new_infinities", (int64_t)elements->new_infinities);
}

static void add_change(struct arena *arena, cJSON *array, enum section section,
                       const struct change *change)
{
    cJSON *object = json_add_object(array, NULL);
    const char *graph = change->graph ? graph_path(arena, change->graph) : "";

    json_add_text(object, "section", section_names[section]);
    json_add_text(object, "change", kind_names[change->kind]);
    json_add_text(object, "name", change->name);
    json_add_text(object, "op", change->op);
    json_add_text(object, "graph", *graph ? graph : NULL);
    json_add_text(object, "what", change->what);
    json_add_text(object, "before", change->before);
    json_add_text(object, "after", change->after);
    if (change->is_of_precision)
        json_add_bool(object, "of_precision", true);
    if (change->tensor)
        add_elements(arena, object, change);
}

/* The loader's reason where it has one, since that names the cause. */
static void add_unreadable(struct job *job, const struct model *other,
                           const struct difference *difference)
{
    const struct tensor *tensor = difference->first_unreadable;
    bool is_first = tensor->id < job->model->n_tensors && job->model->tensors[tensor->id] == tensor;
    const struct findings *faults = is_first ? &job->model->faults : &other->faults;

    json_add_text(job->result, "failure",
                  arena_printf(job->arena,
                               "%zu tensor%s could not be compared; in the %s model, %s",
                               difference->n_unreadable, plural(difference->n_unreadable),
                               is_first ? "first" : "second",
                               faults->count ? faults->items[0]->message
                                             : arena_printf(job->arena, "%s cannot be read",
                                                            tensor_label(job->arena, tensor))));
}

static struct model *with_graph(struct model *model)
{
    if (!model->graph)
        arena_refuse(model->arena, REFUSAL_UNREADABLE, "%s", model->faults.items[0]->message);
    return model;
}

/* A refusal is taken to be about the first model, so one about this starts with its path. */
static struct model *load_other(struct job *job, const char *path)
{
    struct arena *arena = job->arena;
    jmp_buf escape, *outer = arena->escape;

    arena->escape = &escape;
    if (setjmp(escape)) {
        char reason[sizeof arena->reason];

        arena->escape = outer;
        memcpy(reason, arena->reason, sizeof reason);
        arena_refuse(arena, arena->refusal, "%s: %s", path, reason);
    }

    struct model *model = with_graph(model_load(arena, path, NULL, 0, job->dependencies));
    arena->escape = outer;
    return model;
}

static void run_diff(struct job *job)
{
    const char *path = job_text(job, "other");

    if (!path)
        arena_refuse(job->arena, REFUSAL_BAD_REQUEST, "'other' must name the second model");
    with_graph(job->model);

    struct model *other = load_other(job, path);
    /* Not the configuration's, with which changed weights would pass for equal unasked. */
    bool skips_weights = job_flag(job, "skip_weights");
    if (!skips_weights) {
        model_count_payloads(job->model);
        model_count_payloads(other);
    }

    struct difference *difference =
        diff_models(job->model, other, skips_weights, job->request->scan.threads);
    if (job->settings.sizes.n_inputs || job->settings.sizes.n_dims)
        diff_inferred(difference, job_infer(job, job->model), job_infer(job, other));
    json_add_int(job->result, "version", 1);

    if (difference->is_conversion)
        json_add_bool(job->result, "conversion", true);

    cJSON *changes = json_add_array(job->result, "changes");
    for (enum section section = 0; section < SECTION_COUNT; section++)
        for (size_t i = 0; i < difference->sections[section].count; i++)
            add_change(job->arena, changes, section, &difference->sections[section].items[i]);

    cJSON *tensors = json_add_object(job->result, "tensors");
    json_add_int(tensors, "compared", (int64_t)difference->n_compared);
    json_add_int(tensors, "skipped", (int64_t)difference->n_skipped);
    json_add_int(tensors, "unreadable", (int64_t)difference->n_unreadable);
    if (difference->n_unreadable)
        add_unreadable(job, other, difference);
}

const struct method method_diff = {
    .name = "diff",
    .run = run_diff,
    .params = WORDS("other"),
    .needs = NEEDS_FILE,
};
