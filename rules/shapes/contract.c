#include "base/suggest.h"
#include "rules/common/size_range.h"
#include "sizes/explain.h"

static const char *range_text(struct arena *arena, const struct contract_dim *range)
{
    if (range->lowest == range->highest)
        return arena_printf(arena, "%" PRId64, range->lowest);
    return arena_printf(arena, "%" PRId64 " to %" PRId64, range->lowest, range->highest);
}

static bool is_required(const struct declaration *input)
{
    return !input->value->initializer && !input->value->sparse_initializer;
}

static const struct declaration *find_declared(struct lint *lint, bool is_input, const char *name)
{
    const struct graph *graph = lint->model->graph;
    const struct declaration *all = is_input ? graph->inputs : graph->outputs;
    const struct value *value = model_find_value(lint->model, name);
    const struct declaration *found = !value ? NULL : is_input ? value->input : value->output;
    struct suggestion nearest = {.word = name};

    if (found)
        return found;

    struct finding *finding =
        lint_report(lint, AT_MODEL, "the contract has an %s '%s', and the model has none",
                    is_input ? "input" : "output", name);
    for (uint32_t i = 0; i < (is_input ? graph->n_inputs : graph->n_outputs); i++)
        suggest_offer(&nearest, all[i].name->text);
    if (nearest.best)
        finding_note(finding, "the nearest name in the model is '%s'", nearest.best);
    return NULL;
}

/* Returns whether the axes can be compared. */
static bool check_type(struct lint *lint, const struct inference *inference, const char *kind,
                       const struct declaration *declared, const struct contract_tensor *expected)
{
    const struct fact *fact = inference_fact(inference, declared->value);
    struct place place = at_span(declared->span, declared->name);
    const char *actual = fact_text(lint->arena, inference->pool, fact);
    bool is_container = fact->kind != TYPE_UNKNOWN && fact->kind != TYPE_TENSOR;

    if (expected->dtype && (is_container || (fact->dtype && fact->dtype != expected->dtype)))
        lint_report(lint, place, "%s '%s' is %s; the contract has %s", kind, expected->name, actual,
                    dtype_name(expected->dtype));
    if (expected->rank >= 0 && fact->rank >= 0 && fact->rank != expected->rank)
        lint_report(lint, place, "%s '%s' is %s, of rank %d; the contract has rank %d", kind,
                    expected->name, actual, fact->rank, expected->rank);
    return expected->rank >= 0 && fact->rank == expected->rank;
}

struct ranges {
    struct dim_request *items;
    size_t count;
};

/* Axes that share a name are fed one size, which lies in both of their ranges. */
static void add_range(struct arena *arena, struct ranges *ranges, const char *label,
                      const struct contract_dim *range)
{
    for (size_t i = 0; i < ranges->count; i++) {
        struct dim_request *known = &ranges->items[i];

        if (!same_text(known->name, label))
            continue;
        known->lowest = MAX(known->lowest, range->lowest);
        known->highest = MIN(known->highest, range->highest);
        if (known->lowest > known->highest)
            *known = ranges->items[--ranges->count];
        return;
    }
    *PUSH(arena, ranges->items, ranges->count) =
        (struct dim_request){label, range->lowest, range->highest};
}

static void check_input(struct lint *lint, const struct inference *plain,
                        const struct contract_tensor *expected, struct ranges *ranges)
{
    const struct declaration *input = find_declared(lint, true, expected->name);

    if (!input || !check_type(lint, plain, "input", input, expected) || !is_required(input))
        return;
    for (int i = 0; i < expected->rank; i++) {
        const struct contract_dim *range = &expected->dims[i];
        struct dim size = inference_fact(plain, input->value)->dims[i];
        int symbol = dim_as_symbol(plain->pool, size);

        if (range->is_any)
            continue;
        if (symbol >= 0)
            add_range(lint->arena, ranges, dim_symbol_at(plain->pool, (size_t)symbol)->label,
                      range);
        else if (dim_is_const(size) &&
                 !(dim_is(size, range->lowest) && dim_is(size, range->highest)))
            lint_report(lint, at_span(input->span, input->name),
                        "axis %d of input '%s' is fixed at %" PRId64 "; the contract feeds %s", i,
                        expected->name, size.constant, range_text(lint->arena, range));
    }
}

static void check_all_fed(struct lint *lint, const struct contract *contract)
{
    const struct graph *graph = lint->model->graph;

    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        const struct declaration *input = &graph->inputs[i];
        bool is_fed = !is_required(input) || (input->type && input->type->kind == TYPE_OPTIONAL);

        for (size_t j = 0; j < contract->n_inputs && !is_fed; j++)
            is_fed = name_is(input->name, contract->inputs[j].name);
        if (!is_fed)
            lint_report(lint, at_span(input->span, input->name),
                        "the model needs input '%s', which the contract does not feed",
                        input->name->text);
    }
}

/* The size when every input is at the bottom, or the top, of its range. */
static bool size_at_corner(struct lint *lint, struct dim_pool *pool, struct dim size, bool is_top,
                           int64_t *result)
{
    int64_t *values = NEW_ARRAY(lint->arena, int64_t, dim_symbol_count(pool)), lowest, highest;

    /* Without bounds it follows an axis on which the contract is silent. */
    dim_bounds(pool, size, &lowest, &highest);
    if (highest == INT64_MAX || dim_depends_on(pool, size, SYMBOL_DATA))
        return false;
    for (size_t i = 0; i < dim_symbol_count(pool); i++) {
        const struct dim_symbol *symbol = dim_symbol_at(pool, i);

        values[i] =
            (is_top && dim_is_const(symbol->highest) ? symbol->highest : symbol->lowest).constant;
    }
    return dim_evaluate(pool, size, values, result);
}

static void check_output(struct lint *lint, const struct inference *served,
                         const struct contract_tensor *expected)
{
    const struct declaration *output = find_declared(lint, false, expected->name);

    if (!output || !check_type(lint, served, "output", output, expected))
        return;
    for (int i = 0; i < expected->rank; i++) {
        const struct contract_dim *range = &expected->dims[i];
        struct dim size = inference_fact(served, output->value)->dims[i];
        int64_t value;

        for (int is_top = 0; is_top < 2 && !range->is_any; is_top++) {
            if (!size_at_corner(lint, served->pool, size, is_top, &value) ||
                (value >= range->lowest && value <= range->highest))
                continue;
            lint_report(lint, at_span(output->span, output->name),
                        "axis %d of output '%s' %s %" PRId64 "; the contract expects %s", i,
                        expected->name, dim_is_const(size) ? "is" : "can be", value,
                        range_text(lint->arena, range));
            break;
        }
    }
}

/* Inference at the contract's sizes; or `plain` after reporting that one of them fails. */
static const struct inference *check_sizes(struct lint *lint, const struct inference *plain,
                                           const struct ranges *ranges)
{
    struct inference_options *options = NEW(lint->arena, struct inference_options);

    *options = (struct inference_options){.dims = ranges->items, .n_dims = ranges->count};
    if (!ranges->count || inference_first_failure(plain))
        return plain;

    struct inference *served = inference_run(lint->model, options);
    const struct finding *cause = inference_first_failure(served);
    if (cause) {
        sizes_explain_faults(lint->model, options, served);
        lint_report_cause(lint, cause, "the model fails at the contract's sizes");
        return plain;
    }
    return lint_check_ranges(lint, sizes_solve(served), options, "the contract's range") ? plain
                                                                                         : served;
}

static void check_model(struct lint *lint)
{
    const struct contract *contract = &lint->settings->contract;
    const struct inference_options *asked = &lint->settings->sizes;
    struct ranges ranges = {0};

    if (!contract->lists_inputs && !contract->n_outputs)
        return;

    const struct inference *plain =
        asked->n_inputs || asked->n_dims ? inference_run(lint->model, NULL) : lint->inference;
    for (size_t i = 0; i < contract->n_inputs; i++)
        check_input(lint, plain, &contract->inputs[i], &ranges);
    if (contract->lists_inputs)
        check_all_fed(lint, contract);

    const struct inference *served = check_sizes(lint, plain, &ranges);
    for (size_t i = 0; i < contract->n_outputs; i++)
        check_output(lint, served, &contract->outputs[i]);
}

const struct rule rule_contract = {
    .name = "contract",
    .severity = SEVERITY_ERROR,
    .summary = "The model's inputs or outputs are not those in the configuration's contract.",
    .why = "The model may be sound, but the code that serves it fails or misreads it.",
    .help = "Export it with the interface that its callers expect, or change them and the "
            "contract in .onnxlint.json together.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[1,4] x) => (float[1,4] y) {\n"
               "  y = Relu(x)\n"
               "}\n",
    .example_config = "{\"contract\": {\"inputs\": {\"x\": {\"shape\": [[1, 8], 4]}}}}",
    .check_model = check_model,
};
