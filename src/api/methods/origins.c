/* The tensors that each line of Python made. docs/editors.md describes the result. */
#include "api/job.h"
#include "format/origin.h"

/* A line in a layer that is used forty times makes the same tensor forty times. */
struct product {
    const struct value *value;
    const char *type, *module;
    int64_t count;
    bool is_result;
};

enum { MOST_PRODUCTS = 48 };

struct line {
    struct origin origin;
    struct product *products;
    size_t n_products;
    int64_t n_omitted;
};

struct survey {
    const struct model *model;
    const struct inference *inference;
    struct names keys;
    struct line *lines; /* By the key's id. */
    size_t n_lines;
    uint32_t *line_of_node, *purpose_of_node; /* One more than the key's id; 0 for none. */
    const char **module_of_node;
};

static void each_node(struct survey *survey, void (*visit)(struct survey *, const struct node *))
{
    const struct model *model = survey->model;

    for (uint32_t id = 0; id < model->n_graphs; id++) {
        for (uint32_t i = 0; i < model->graphs[id]->n_nodes; i++) {
            arena_poll(model->arena);
            visit(survey, model->graphs[id]->order[i]);
        }
    }
}

static void find_line(struct survey *survey, const struct node *node)
{
    struct arena *arena = survey->keys.arena;
    struct origin origin;

    if (!node_origin(survey->model, node, &origin))
        return;

    const char *key = arena_printf(arena, "%" PRId64 "\n%s\n%s", origin.line, origin.file,
                                   origin.code ? origin.code : "");
    uint32_t id = names_intern_text(&survey->keys, key)->id;
    if (id == survey->n_lines)
        PUSH(arena, survey->lines, survey->n_lines)->origin = origin;
    survey->line_of_node[node->id] = id + 1;
    survey->module_of_node[node->id] = origin.module;
}

/* A node that an optimiser made has no line, and is taken as a step toward its first reader's. */
static void find_purposes(struct survey *survey, const struct graph *graph)
{
    for (uint32_t i = graph->n_nodes; i-- > 0;) {
        const struct node *node = graph->order[i];
        const struct value *output = node_output(node, 0);
        uint32_t line = survey->line_of_node[node->id];

        survey->purpose_of_node[node->id] = line || !output || !output->n_uses
                                                ? line
                                                : survey->purpose_of_node[output->uses[0].node->id];
    }
}

/* Whether it is what the line gives, rather than a step on the way there. */
static bool is_result(const struct survey *survey, const struct value *value)
{
    uint32_t line = survey->line_of_node[value->producer->id];

    for (uint32_t i = 0; i < value->n_uses; i++)
        if (survey->purpose_of_node[value->uses[i].node->id] != line)
            return true;
    return value->is_returned || !value->n_uses;
}

/* Constants and sums over sizes are the exporter's doing, and no tensors in the user's code. */
static bool is_scaffolding(const struct value *value, const struct fact *fact)
{
    bool is_sizes = fact->dtype == DTYPE_INT64 && fact->contents &&
                    (fact->rank == 0 || (fact->rank == 1 && dim_is_const(fact->dims[0])));

    return !value->is_returned && (is_sizes || node_is(value->producer, "Constant"));
}

static void add_product(struct arena *arena, struct line *line, struct product made)
{
    for (size_t i = 0; i < line->n_products; i++) {
        struct product *old = &line->products[i];

        if (old->value->producer->op->type == made.value->producer->op->type &&
            same_text(old->type, made.type)) {
            old->count++;
            old->is_result |= made.is_result;
            return;
        }
    }
    /* The steps on the way to a result must not crowd it out. */
    if (line->n_products < (made.is_result ? MOST_PRODUCTS : MOST_PRODUCTS / 2))
        *PUSH(arena, line->products, line->n_products) = made;
    else
        line->n_omitted++;
}

static void gather_products(struct survey *survey, const struct node *node)
{
    struct arena *arena = survey->keys.arena;
    uint32_t line = survey->line_of_node[node->id];

    for (uint32_t slot = 0; line && slot < node->n_outputs; slot++) {
        const struct value *value = node->outputs[slot];
        const struct fact *fact = inference_fact(survey->inference, value);

        if (!value || is_scaffolding(value, fact))
            continue;
        add_product(arena, &survey->lines[line - 1],
                    (struct product){
                        .value = value,
                        .type = fact_text(arena, survey->inference->pool, fact),
                        .module = survey->module_of_node[node->id],
                        .count = 1,
                        .is_result = is_result(survey, value),
                    });
    }
}

static void add_line(cJSON *object, const struct line *line)
{
    json_add_text(object, "file", line->origin.file);
    json_add_int(object, "line", line->origin.line);
    json_add_text(object, "code", line->origin.code);

    cJSON *tensors = json_add_array(object, "tensors");
    for (size_t i = 0; i < line->n_products; i++) {
        const struct product *product = &line->products[i];
        cJSON *tensor = json_add_object(tensors, NULL);

        json_add_text(tensor, "name", product->value->name->text);
        json_add_text(tensor, "op", product->value->producer->op->type->text);
        json_add_text(tensor, "type", product->type);
        json_add_text(tensor, "module", product->module);
        json_add_int(tensor, "count", product->count);
        if (product->is_result)
            json_add_bool(tensor, "result", true);
    }
    if (line->n_omitted)
        json_add_int(object, "omitted", line->n_omitted);
}

static void run(struct job *job)
{
    struct model *model = job->model;
    struct survey survey = {
        .model = model,
        .keys.arena = job->arena,
        .line_of_node = NEW_ARRAY(job->arena, uint32_t, model->n_nodes),
        .purpose_of_node = NEW_ARRAY(job->arena, uint32_t, model->n_nodes),
        .module_of_node = NEW_ARRAY(job->arena, const char *, model->n_nodes),
    };

    each_node(&survey, find_line);
    if (survey.n_lines) {
        survey.inference = inference_run(model, &job->settings.sizes);
        for (uint32_t id = model->n_graphs; id-- > 0;)
            find_purposes(&survey, model->graphs[id]);
        each_node(&survey, gather_products);
    }
    json_add_int(job->result, "version", 1);

    cJSON *lines = json_add_array(job->result, "lines");
    for (size_t i = 0; i < survey.n_lines; i++)
        if (survey.lines[i].n_products)
            add_line(json_add_object(lines, NULL), &survey.lines[i]);
}

const struct method method_origins = {
    .name = "origins",
    .run = run,
};
