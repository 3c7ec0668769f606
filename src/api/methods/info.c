/* A model's header, interface, operators and weights at a glance. */
#include "api/job.h"
#include "api/shape_json.h"
#include "ranges/fingerprint.h"
#include "ranges/ranges.h"
#include "sizes/held.h"
#include "targets/registry.h"

#include <stdlib.h>

static void add_if_set(cJSON *object, const char *key, const struct name *name)
{
    json_add_text(object, key, name->length ? name->text : NULL);
}

static const char *domain_text(const struct name *domain)
{
    return domain->length ? domain->text : op_domain_name(DOMAIN_ONNX);
}

static void add_header(cJSON *result, const struct model *model)
{
    json_add_int(result, "bytes", (int64_t)model->source->size);
    if (model->has_ir_version)
        json_add_int(result, "ir_version", model->ir_version);

    cJSON *opsets = json_add_array(result, "opsets");
    for (uint32_t i = 0; i < model->n_opsets; i++) {
        cJSON *opset = json_add_object(opsets, NULL);

        json_add_text(opset, "domain", domain_text(model->opsets[i].domain));
        json_add_int(opset, "version", model->opsets[i].version);
    }
    json_add_text(result, "oldest_onnxruntime", oldest_runtime_version(model));
    add_if_set(result, "producer", model->producer_name);
    add_if_set(result, "producer_version", model->producer_version);
    add_if_set(result, "domain", model->domain);
    if (model->model_version)
        json_add_int(result, "model_version", model->model_version);
    add_if_set(result, "graph", model->graph->name);

    cJSON *metadata = json_add_array(result, "metadata");
    for (uint32_t i = 0; i < model->n_metadata; i++) {
        cJSON *entry = json_add_object(metadata, NULL);

        json_add_text(entry, "key", model->metadata[i].key->text);
        json_add_text(entry, "value", model->metadata[i].value->text);
    }
}

static void add_valid_indices(cJSON *input, const struct value *value, void *ranges)
{
    struct extent valid;

    if (ranges_valid_indices(ranges, value, &valid)) {
        cJSON *range = json_add_array(input, "range");

        json_add_int(range, NULL, (int64_t)valid.lo);
        json_add_int(range, NULL, (int64_t)valid.hi);
    }
}

static void add_held_sizes(cJSON *result, const struct inference *inference)
{
    size_t count;
    const struct dim_request *sizes = sizes_held(inference, &count);
    cJSON *held = count ? json_add_object(result, "held") : NULL;

    for (size_t i = 0; i < count; i++)
        json_add_named(held, sizes[i].name, json_int(sizes[i].lowest));
}

static void add_interface(cJSON *result, const struct inference *inference)
{
    const struct graph *graph = inference->model->graph;
    struct dim_printer *printer = dim_printer_new(inference->pool);

    json_add_inputs_with(result, printer, inference, add_valid_indices,
                         ranges_open(inference, NULL, &(struct stated){0}, false));

    cJSON *defaults = json_add_array(result, "inputs_with_initializers");
    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        const struct value *value = graph->inputs[i].value;

        if (value_is_stored(value))
            json_add_value(defaults, printer, inference, value);
    }

    cJSON *outputs = json_add_array(result, "outputs");
    for (uint32_t i = 0; i < graph->n_outputs; i++)
        json_add_text(json_add_value(outputs, printer, inference, graph->outputs[i].value),
                      "declared", type_text(inference->arena, graph->outputs[i].type));
    json_fill_symbols(json_add_array(result, "symbols"), printer, inference);
}

struct operator_count {
    const char *op, *domain;
    int64_t count;
    bool is_local;
};

static int compare_counts(const void *left, const void *right)
{
    const struct operator_count *a = left, *b = right;
    int by_name = strcmp(a->op, b->op);

    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return by_name ? by_name : strcmp(a->domain, b->domain);
}

static void add_operators(cJSON *result, struct model *model)
{
    struct names kinds = {.arena = model->arena};
    struct operator_count *counts = NULL;
    size_t n_counts = 0;
    const struct name *onnx = names_intern_text(&model->names, "ai.onnx");

    for (uint32_t g = 0; g < model->n_graphs; g++) {
        for (uint32_t i = 0; i < model->graphs[g]->n_nodes; i++) {
            const struct node *node = model->graphs[g]->nodes[i];
            const uint32_t key[] = {node->op->type->id,
                                    node->op->domain->length ? node->op->domain->id : onnx->id};
            uint32_t id = names_intern(&kinds, key, sizeof key)->id;

            if (id == n_counts)
                *PUSH(model->arena, counts, n_counts) =
                    (struct operator_count){node->op->type->text, domain_text(node->op->domain), 0,
                                            node->op->callee != NULL};
            if (counts)
                counts[id].count++;
        }
    }
    if (counts)
        qsort(counts, n_counts, sizeof *counts, compare_counts);

    json_add_int(result, "nodes", model->n_nodes);
    json_add_int(result, "subgraphs", model->n_graphs - 1 - model->n_functions);
    json_add_int(result, "functions", model->n_functions);

    cJSON *operators = json_add_array(result, "operators");
    for (size_t i = 0; i < n_counts; i++) {
        cJSON *entry = json_add_object(operators, NULL);

        json_add_text(entry, "op", counts[i].op);
        json_add_text(entry, "domain", counts[i].domain);
        json_add_int(entry, "count", counts[i].count);
        if (counts[i].is_local)
            json_add_bool(entry, "local", true);
    }
}

struct stock {
    int64_t tensors, elements, bytes;
};

/* A damaged file can claim any size, so sums stop at the largest number. */
static void add_to(int64_t *sum, int64_t amount)
{
    if (!checked_add(*sum, MAX(amount, 0), sum))
        *sum = INT64_MAX;
}

static void count_tensor(struct stock *stock, const struct tensor *tensor)
{
    int64_t bytes = dtype_bytes(tensor->dtype, MAX(tensor->count, 0));

    stock->tensors++;
    add_to(&stock->elements, tensor->count);
    add_to(&stock->bytes, bytes >= 0 ? bytes : (int64_t)MIN(tensor->length, INT64_MAX));
}

static void fill_stock(cJSON *object, const struct stock *stock)
{
    json_add_int(object, "tensors", stock->tensors);
    json_add_int(object, "elements", stock->elements);
    json_add_int(object, "bytes", stock->bytes);
}

/* The operators of ai.onnx.ml keep what they learnt in lists of floats. */
static void count_learnt_lists(struct stock *stock, const struct graph *graph)
{
    for (uint32_t i = 0; i < graph->n_nodes; i++) {
        const struct node *node = graph->nodes[i];

        for (uint32_t k = 0;
             node->op->signature && node->op->signature->domain == DOMAIN_ML && k < node->n_attrs;
             k++)
            if (node->attrs[k].type == ATTR_FLOATS && node->attrs[k].count)
                count_tensor(stock,
                             &(struct tensor){.dtype = DTYPE_FLOAT, .count = node->attrs[k].count});
    }
}

static void add_parameters(cJSON *result, const struct model *model)
{
    struct stock by_type[DTYPE_COUNT] = {{0}}, all = {0};

    for (uint32_t i = 0; i < model->n_tensors; i++) {
        count_tensor(&by_type[model->tensors[i]->dtype], model->tensors[i]);
        count_tensor(&all, model->tensors[i]);
    }
    for (uint32_t i = 0; i < model->n_graphs; i++) {
        count_learnt_lists(&by_type[DTYPE_FLOAT], model->graphs[i]);
        count_learnt_lists(&all, model->graphs[i]);
    }

    cJSON *parameters = json_add_object(result, "parameters");
    fill_stock(parameters, &all);

    cJSON *types = json_add_array(parameters, "by_type");
    for (enum dtype dtype = DTYPE_UNKNOWN; dtype < DTYPE_COUNT; dtype++) {
        if (!by_type[dtype].tensors)
            continue;

        cJSON *entry = json_add_object(types, NULL);
        json_add_text(entry, "dtype", dtype_name(dtype));
        fill_stock(entry, &by_type[dtype]);
    }
}

static void add_external_files(cJSON *result, const struct model *model)
{
    cJSON *files = json_add_array(result, "external_files");
    int64_t *counts = NEW_ARRAY(model->arena, int64_t, model->names.count); /* By location. */

    for (uint32_t i = 0; i < model->n_tensors; i++)
        if (model->tensors[i]->data_file)
            counts[model->tensors[i]->data_file->location->id]++;
    for (uint32_t i = 0; i < model->n_data_files; i++) {
        const struct data_file *file = model->data_files[i];
        cJSON *entry = json_add_object(files, NULL);

        json_add_text(entry, "location", file->location->text);
        json_add_int(entry, "tensors", counts[file->location->id]);
        if (file->source)
            json_add_int(entry, "bytes", (int64_t)file->source->size);
    }
}

static void run(struct job *job)
{
    const struct inference *inference = job_infer(job, job->model);

    json_add_int(job->result, "version", 1);
    add_header(job->result, job->model);
    json_add_text(job->result, "fingerprint", model_fingerprint(job->model));
    add_interface(job->result, inference);
    add_held_sizes(job->result, inference);
    add_operators(job->result, job->model);
    add_parameters(job->result, job->model);
    add_external_files(job->result, job->model);
    job_add_faults(job, inference);
}

const struct method method_info = {
    .name = "info",
    .run = run,
};
