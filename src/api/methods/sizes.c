/* Which input sizes the model accepts. */
#include "api/job.h"
#include "api/shape_json.h"
#include "sizes/search.h"
#include "sizes/simple.h"
#include "sizes/trial.h"
#include "sizes/words.h"

static void add_because(cJSON *object, const struct demand *const *demands, size_t count)
{
    cJSON *names = json_add_array(object, "because");

    for (size_t i = 0; i < count; i++)
        if (i == 0 || demands[i]->origin->node != demands[i - 1]->origin->node)
            json_add_text(names, NULL, node_name_or_output(demands[i]->origin->node)->text);
}

static void add_highest(cJSON *object, int64_t highest)
{
    json_add(object, "max", highest == INT64_MAX ? cJSON_CreateNull() : json_int(highest));
}

static void add_stretch(cJSON *allowed, const struct stretch *stretch)
{
    cJSON *object = json_add_object(allowed, NULL);

    json_add_int(object, "min", stretch->range.lowest);
    add_highest(object, stretch->range.highest);
    if (stretch->period == 1)
        return;
    json_add_int(object, "period", stretch->period);

    cJSON *residues = json_add_array(object, "residues");
    for (int64_t i = 0; i < stretch->period; i++)
        if (stretch->has[i])
            json_add_int(residues, NULL, i);
}

static void add_simple_rule(cJSON *object, struct sizes *sizes, uint32_t index)
{
    struct simple_rule rule = sizes_simple_rules(sizes)[index];
    cJSON *enough = json_add_object(object, "enough");

    json_add_int(enough, "multiple_of", rule.step);
    json_add_int(enough, "min", rule.range.lowest);
    add_highest(enough, rule.range.highest);
    json_add_text(enough, "rule", symbol_words(sizes, index).rule);
}

static void add_set(cJSON *object, struct sizes *sizes, uint32_t index, bool may_be_zero)
{
    const struct size_symbol *symbol = &sizes->symbols[index];
    const struct size_set *set = &symbol->set;
    struct set_words words = symbol_words(sizes, index);
    int64_t step = set_multiple(set);

    bool is_open = symbol->domain.lowest == 1 && symbol->domain.highest == INT64_MAX;
    if (!symbol->because.count && is_open)
        return;

    cJSON *allowed = json_add_array(object, "allowed");
    if (may_be_zero && is_open)
        add_stretch(allowed, &(struct stretch){.period = 1});
    for (size_t i = 0; i < set->count; i++)
        add_stretch(allowed, &set->stretches[i]);
    if (step)
        json_add_int(object, "multiple_of", step);
    if (step && set_multiple_from(set, step) > step)
        json_add_int(object, "multiple_from", set_multiple_from(set, step));
    json_add_text(object, "rule", words.rule);
    json_add_text(object, "exactly", words.exactly);
    if (symbol->because.count)
        add_because(object, symbol->because.items, symbol->because.count);
}

static void add_example(cJSON *object, struct sizes *sizes)
{
    const struct inference *inference = sizes->inference;
    const struct graph *graph = inference->model->graph;
    const int64_t *values = inference_first_failure(inference) ? NULL : sizes_example(sizes);
    cJSON *example = values ? json_add_object(object, "example") : NULL;

    for (uint32_t i = 0; example && i < graph->n_inputs; i++) {
        const struct value *value = graph->inputs[i].value;
        const struct fact *fact = inference_fact(inference, value);

        if (fact->rank < 0 || value_is_stored(value) || value->extra->input != &graph->inputs[i])
            continue;

        cJSON *shape = json_add_named(example, value->name->text, cJSON_CreateArray());
        for (int axis = 0; axis < fact->rank; axis++) {
            int symbol = dim_as_symbol(inference->pool, fact->dims[axis]);

            json_add_int(shape, NULL, symbol < 0 ? fact->dims[axis].constant : values[symbol]);
        }
    }
}

static bool has_empty_output(const struct inference *inference)
{
    const struct graph *graph = inference->model->graph;

    for (uint32_t i = 0; i < graph->n_outputs; i++)
        if (dim_is(fact_count(inference->pool, inference_fact(inference, graph->outputs[i].value)),
                   0))
            return true;
    return false;
}

static const char *print_constraint(struct dim_printer *printer, const struct sizes *sizes,
                                    const struct demand *tie)
{
    const char *whole = dim_whole_text(sizes->pool, tie->holds);

    return whole ? whole : dim_print(printer, tie->holds);
}

/* Adds `symbols`, `constraints` and `example`. `zeros` is NULL for the rules at a 0. */
static void add_solution(cJSON *object, struct sizes *sizes, const struct zero_trial *zeros)
{
    struct dim_printer *printer = dim_printer_new(sizes->pool);
    cJSON *symbols = json_add_array(object, "symbols");
    cJSON *constraints = json_add_array(object, "constraints");

    for (size_t i = 0; i < sizes->constraints.count; i++) {
        cJSON *constraint = json_add_object(constraints, NULL);
        const struct demand *tie = sizes->constraints.items[i],
                            *usual = demand_usual(sizes->pool, tie);

        json_add_text(constraint, "expr", print_constraint(printer, sizes, tie));
        json_add_text(constraint, "rule",
                      usual == tie ? NULL : print_constraint(printer, sizes, usual));
        if (!dim_whole_text(sizes->pool, tie->holds))
            json_add_bool(constraint, "long", true);
        add_because(constraint, &sizes->constraints.items[i], 1);
    }
    json_fill_symbols(symbols, printer, &(struct inference){.pool = sizes->pool});

    cJSON *symbol = symbols->child;
    const struct simple_rule *simple = sizes_simple_rules(sizes);
    for (uint32_t i = 0; i < sizes->n_symbols; i++, symbol = symbol->next) {
        add_set(symbol, sizes, i, zeros && zeros[i].verdict != ZERO_FAILS);
        if (simple && simple[i].step)
            add_simple_rule(symbol, sizes, i);
        if (sizes->symbols[i].constraints.count)
            json_add_bool(symbol, "constrained", true);
        if (zeros && zeros[i].verdict)
            json_add_bool(symbol, "zero", zeros[i].verdict == ZERO_WORKS);
        if (zeros && zeros[i].own_rules)
            add_solution(json_add_object(symbol, "at_zero"), zeros[i].own_rules, NULL);
    }
    add_example(object, sizes);
    if (!zeros && has_empty_output(sizes->inference))
        json_add_bool(object, "empty_output", true);
}

static void add_conflict(cJSON *result, const struct sizes *sizes)
{
    cJSON *conflict = json_add_array(result, "conflict");

    for (size_t i = 0; i < sizes->conflict.count; i++) {
        cJSON *demand = json_add_object(conflict, NULL);

        json_add_text(demand, "expr", dim_text(sizes->pool, sizes->conflict.items[i]->holds));
        add_because(demand, &sizes->conflict.items[i], 1);
    }
}

/* Whether a conflict is an error is the rule's to judge. */
static void add_conflict_finding(struct job *job, const struct inference *inference)
{
    job->settings.select = (struct word_list){0};
    *PUSH(job->arena, job->settings.select.items, job->settings.select.count) = "no-working-size";
    job->settings.skip_weights = true;

    struct findings findings = job_lint(job, job->model, inference);
    job_add_findings(job, job->result, job->model, &findings);
}

static void run_sizes(struct job *job)
{
    const struct inference *inference = job_infer(job, job->model);
    struct sizes *sizes = sizes_solve(inference);

    json_add_int(job->result, "version", 1);
    json_add_bool(job->result, "complete", !sizes->incomplete_at);
    if (sizes->incomplete_at)
        json_add_text(job->result, "incomplete_at", node_label(job->arena, sizes->incomplete_at));
    json_add_bool(job->result, "satisfiable",
                  !sizes->conflict.count && !inference_first_failure(inference));
    json_add_inputs(job->result, dim_printer_new(inference->pool), inference);
    add_solution(job->result, sizes, sizes_try_zeros(sizes, &job->settings.sizes));
    if (sizes->conflict.count)
        add_conflict(job->result, sizes);
    if (sizes->conflict.count && !inference_first_failure(inference))
        add_conflict_finding(job, inference);
    else
        job_add_faults(job, inference);
}

const struct method method_sizes = {
    .name = "sizes",
    .run = run_sizes,
};
