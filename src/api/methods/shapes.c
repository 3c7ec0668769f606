/* The type and shape of every tensor. */
#include "api/diagnostic.h"
#include "api/job.h"
#include "api/values_json.h"
#include "base/rows.h"
#include "base/suggest.h"
#include "lint/ranges.h"

#include <fnmatch.h>

struct listing {
    const struct inference *inference;
    struct dim_printer *printer;
    struct ranges *ranges; /* NULL unless values were asked for. */
    struct word_list patterns;
    bool *has_matched; /* For each pattern. */
    bool with_sources, is_lazy;
};

struct counts {
    int64_t n_tensors, n_dynamic, n_unknown;
};

/*
 * A pattern with a wildcard must match the whole name. Any other may match a part, unless it is a
 * tensor's name: most of PyTorch's names contain "output".
 */
static bool matches(const struct model *model, const char *pattern, const char *name)
{
    if (model_find_value(model, pattern))
        return same_text(name, pattern);
    return strstr(name, pattern) || fnmatch(pattern, name, 0) == 0;
}

static bool is_wanted(struct listing *listing, const struct value *value)
{
    bool is_wanted = !listing->patterns.count;

    for (size_t i = 0; i < listing->patterns.count; i++)
        if (matches(listing->inference->model, listing->patterns.items[i], value->name->text))
            is_wanted = listing->has_matched[i] = true;
    return is_wanted;
}

static void count_tensor(struct counts *counts, const struct fact *fact)
{
    bool is_dynamic = false;

    for (; fact->container; fact = &fact->container->element)
        is_dynamic |= fact->kind == TYPE_SEQUENCE && !dim_is_const(fact->container->length);

    bool is_unknown = !fact->kind;
    if (fact->kind == TYPE_TENSOR)
        is_unknown = fact->rank < 0 || !fact->dtype;
    for (int i = 0; i < fact->rank; i++) {
        is_unknown |= !dim_is_known(fact->dims[i]);
        is_dynamic |= !dim_is_const(fact->dims[i]);
    }
    counts->n_tensors++;
    counts->n_unknown += is_unknown;
    counts->n_dynamic += is_dynamic && !is_unknown;
}

static void add_counts(cJSON *object, const struct inference *inference)
{
    const struct graph *graph = inference->model->graph;
    struct counts counts = {0};

    for (uint32_t i = 0; i < graph->n_values; i++)
        if (!graph->values[i]->is_undefined)
            count_tensor(&counts, inference_fact(inference, graph->values[i]));
    json_add_int(object, "tensors", counts.n_tensors);
    json_add_int(object, "dynamic", counts.n_dynamic);
    json_add_int(object, "unknown", counts.n_unknown);
}

static void add_tensor(struct listing *listing, cJSON *array, const struct value *value)
{
    cJSON *object = json_add_value(array, listing->printer, listing->inference, value);
    struct origin origin;

    if (value->producer)
        json_add_text(object, "op", value->producer->op->type->text);
    else
        json_add_text(object, "origin", value_is_stored(value) ? "initializer" : "input");
    if (value->extra->output)
        json_add_bool(object, "output", true);
    if (listing->with_sources && !rows_are_only_counted(array) && value->producer &&
        node_origin(listing->inference->model, value->producer, &origin))
        json_add_source(object, &origin);
    if (listing->ranges)
        json_add_values(object, listing->printer, listing->ranges, value);
}

struct graph_listing {
    struct listing *listing;
    const struct graph *graph;
};

static bool make_row(void *state, size_t step, cJSON *array)
{
    const struct graph_listing *of = state;
    const struct value *value = step < of->graph->n_values ? of->graph->values[step] : NULL;

    if (value && !value->is_undefined && is_wanted(of->listing, value))
        add_tensor(of->listing, array, value);
    return value;
}

static void add_tensors(struct listing *listing, cJSON *object, const struct graph *graph)
{
    struct arena *arena = listing->inference->arena;
    struct graph_listing of = {listing, graph};

    rows_add(arena, object, "tensors", make_row, arena_copy(arena, &of, 1, sizeof of),
             listing->is_lazy);
}

static void add_subgraphs(struct job *job, struct listing *listing)
{
    cJSON *subgraphs = NULL;

    for (uint32_t id = 1; id < job->model->n_graphs; id++) {
        const struct graph *graph = job->model->graphs[id];

        if (!subgraphs)
            subgraphs = json_add_array(job->result, "subgraphs");

        cJSON *object = json_add_object(subgraphs, NULL);
        json_add_text(object, "graph", graph_path(job->arena, graph));
        add_tensors(listing, object, graph);
        if (!rows_count(json_get(object, "tensors")))
            cJSON_Delete(cJSON_DetachItemViaPointer(subgraphs, object));
    }
}

static void refuse_unmatched(struct job *job, const char *pattern)
{
    const struct graph *graph = job->model->graph;
    struct suggestion nearest = {.word = pattern};

    for (uint32_t i = 0; i < graph->n_values; i++)
        suggest_offer(&nearest, graph->values[i]->name->text);
    arena_refuse(job->arena, REFUSAL_BAD_REQUEST, "no tensor's name matches '%s'%s", pattern,
                 suggestion_text(job->arena, &nearest));
}

static void run_shapes(struct job *job)
{
    const struct inference *inference = job_infer(job, job->model);
    struct listing *listing = NEW(job->arena, struct listing);

    *listing = (struct listing){
        .inference = inference,
        .printer = dim_printer_new(inference->pool),
        .patterns = job_words(job, "tensors"),
        .with_sources = job_flag(job, "sources"),
        .is_lazy = job->request->is_lazy,
    };

    if (job_flag(job, "values")) {
        listing->ranges = settings_open_ranges(
            &job->settings, inference,
            weights_open(job->arena, job->model, job->request->scan, job->settings.skip_weights),
            true);
        json_add_bool(job->result, "values", true);
    }
    listing->has_matched = NEW_ARRAY(job->arena, bool, listing->patterns.count);
    json_add_int(job->result, "version", 1);
    json_add_inputs(job->result, listing->printer, inference);

    cJSON *symbols = json_add_array(job->result, "symbols");
    add_tensors(listing, job->result, job->model->graph);
    add_subgraphs(job, listing);
    json_fill_symbols(symbols, listing->printer, inference);
    for (size_t i = 0; i < listing->patterns.count; i++)
        if (!listing->has_matched[i])
            refuse_unmatched(job, listing->patterns.items[i]);
    add_counts(json_add_object(job->result, "counts"), inference);
    job_add_faults(job, inference);
}

const struct method method_shapes = {
    .name = "shapes",
    .run = run_shapes,
    .params = WORDS("tensors", "sources", "values"),
};
