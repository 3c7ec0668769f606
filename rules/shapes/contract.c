#include "rules/common/contract.h"

#include "base/suggest.h"
#include "dims/parse.h"
#include "lint/flow.h"
#include "rules/common/size_range.h"
#include "sizes/explain.h"
#include "sizes/pinned.h"
#include "sizes/trial.h"
#include "sizes/words.h"

static void check_present(struct lint *lint, const char *kind,
                          const struct contract_tensor *expected, const struct declaration *all,
                          uint32_t count)
{
    struct suggestion nearest = {.word = expected->name};

    for (uint32_t i = 0; i < count; i++)
        if (contract_matches(expected, all[i].name->text))
            return;

    struct finding *finding =
        lint_report(lint, AT_MODEL, "the contract has an %s '%s', and the model has none", kind,
                    expected->name);
    for (uint32_t i = 0; i < count; i++)
        suggest_offer(&nearest, all[i].name->text);
    if (nearest.best)
        finding_note(finding, "the nearest name in the model is '%s'", nearest.best);
}

/* The sizes that callers feed. */
struct feed {
    struct dim_request *dims;
    size_t n_dims;
    const char ***formulas; /* As in inference_options; NULL while there is none. */
};

/* Axes that share a name are fed one size, which lies in both of their ranges. */
static void add_range(struct arena *arena, struct feed *feed, const char *label,
                      const struct contract_dim *range)
{
    for (size_t i = 0; i < feed->n_dims; i++) {
        struct dim_request *known = &feed->dims[i];

        if (!same_text(known->name, label))
            continue;
        known->lowest = MAX(known->lowest, range->lowest);
        known->highest = MIN(known->highest, range->highest);
        if (known->lowest > known->highest)
            *known = feed->dims[--feed->n_dims];
        return;
    }
    *PUSH(arena, feed->dims, feed->n_dims) =
        (struct dim_request){label, range->lowest, range->highest};
}

static struct dim size_if_single(void *contract, const char *name)
{
    const struct contract_name *range = contract_name(contract, name);

    return range && range->lowest == range->highest ? dim_const(range->lowest) : DIM_UNKNOWN;
}

static void check_fixed(struct lint *lint, const struct declaration *input, int axis, int64_t size,
                        const struct contract_dim *dim)
{
    struct contract contract = lint->settings->contract;
    struct dim fed = dim->lowest == dim->highest ? dim_const(dim->lowest) : DIM_UNKNOWN;

    if (dim->formula)
        dim_parse(lint->pool, dim->formula, size_if_single, &contract, &fed);
    if (!dim_is(fed, size))
        lint_report(lint, at_span(input->span, input->name),
                    "axis %d of input '%s' is fixed at %" PRId64 "; the contract feeds %s", axis,
                    input->name->text, size,
                    dim->formula ? dim->formula
                                 : contract_range_text(lint->arena, dim->lowest, dim->highest));
}

static void add_formula(struct lint *lint, struct feed *feed, uint32_t position, int rank, int axis,
                        const char *formula)
{
    if (!feed->formulas)
        feed->formulas = NEW_ARRAY(lint->arena, const char **, lint->model->graph->n_inputs);
    if (!feed->formulas[position])
        feed->formulas[position] = NEW_ARRAY(lint->arena, const char *, rank);
    feed->formulas[position][axis] = formula;
}

static void check_input(struct lint *lint, const struct inference *plain, uint32_t position,
                        struct feed *feed)
{
    const struct contract *contract = &lint->settings->contract;
    const struct declaration *input = &lint->model->graph->inputs[position];
    const struct contract_tensor *expected =
        contract_find(contract->inputs, contract->n_inputs, input->name->text);

    if (!input->value || input->value->extra->input != input)
        return;
    if (!expected && contract->lists_inputs && input_must_be_fed(input) &&
        !(input->type && input->type->kind == TYPE_OPTIONAL))
        lint_report(lint, at_span(input->span, input->name),
                    "the model needs input '%s', which the contract does not feed",
                    input->name->text);
    /* A glob is not meant for the weights that old exporters list as inputs. */
    if (!expected || (!input_must_be_fed(input) && !name_is(input->name, expected->name)) ||
        !contract_check_type(lint, plain, "input", input, expected) || !input_must_be_fed(input))
        return;
    for (int i = 0; i < expected->rank; i++) {
        const struct contract_dim *dim = &expected->dims[i];
        struct dim size = inference_fact(plain, input->value)->dims[i];
        int symbol = dim_as_symbol(plain->pool, size);

        if (dim->is_any)
            continue;
        if (dim_is_const(size))
            check_fixed(lint, input, i, size.constant, dim);
        else if (dim->formula)
            add_formula(lint, feed, position, expected->rank, i, dim->formula);
        else if (symbol >= 0)
            add_range(lint->arena, feed, dim_symbol_at(plain->pool, (size_t)symbol)->label, dim);
    }
}

static bool is_fed_by_name(const struct contract *contract, const char *name)
{
    for (size_t i = 0; i < contract->n_inputs; i++)
        for (int axis = 0; axis < contract->inputs[i].rank; axis++)
            if (contract->inputs[i].dims[axis].formula &&
                same_text(contract->inputs[i].dims[axis].formula, name))
                return true;
    return false;
}

/* A name with no range says that the size varies, and no more. */
static bool check_variety(struct lint *lint, struct sizes *sizes,
                          const struct inference_options *options)
{
    for (uint32_t i = 0; i < sizes->n_symbols && !sizes->conflict.count; i++) {
        const struct size_symbol *symbol = &sizes->symbols[i];

        if (sizes_is_requested(symbol, options) ||
            !is_fed_by_name(&lint->settings->contract, symbol->label) || !sizes_pin(sizes, i))
            continue;
        lint_report(lint, at_node(sizes_pin(sizes, i)->origin->node),
                    "the contract lets %s vary, but it can only be %s", symbol->label,
                    set_members_text(lint->arena, &symbol->set));
        return true;
    }
    return false;
}

/* Inference at the contract's sizes; or NULL after reporting that one of them fails. */
static const struct inference *check_sizes(struct lint *lint, const struct inference *plain,
                                           const struct feed *feed)
{
    struct inference_options *options = NEW(lint->arena, struct inference_options);

    *options = (struct inference_options){.dims = feed->dims,
                                          .n_dims = feed->n_dims,
                                          .formulas = (const char *const *const *)feed->formulas};
    if (inference_first_failure(plain))
        return NULL;
    if (!feed->n_dims && !feed->formulas)
        return plain;

    struct inference *served = inference_run(lint->model, options);
    const struct finding *cause = inference_first_failure(served);
    if (cause) {
        sizes_explain_faults(lint->model, options, served);
        lint_report_cause(lint, cause, "the model fails at the contract's sizes");
        return NULL;
    }

    struct sizes *sizes = sizes_solve(served);
    return lint_check_ranges(lint, sizes, options, "the contract's range") ||
                   check_variety(lint, sizes, options)
               ? NULL
               : served;
}

static void check_metadata(struct lint *lint, const struct contract_property *expected)
{
    const struct model *model = lint->model;
    const struct name *value = NULL;

    for (uint32_t i = 0; i < model->n_metadata; i++)
        if (name_is(model->metadata[i].key, expected->key))
            value = model->metadata[i].value;
    if (value && (!expected->value || name_is(value, expected->value)))
        return;

    struct finding *finding =
        value
            ? lint_report(lint, AT_MODEL, "metadata '%s' is '%.200s'; the contract has '%.200s'",
                          expected->key, value->text, expected->value)
            : lint_report(lint, AT_MODEL, "the contract has metadata '%s', and the model has none",
                          expected->key);
    finding_help(finding,
                 "Set it when exporting, or with `onnxlint-client fix --metadata KEY=VALUE`.");
}

static void check_model(struct lint *lint)
{
    const struct contract *contract = &lint->settings->contract;
    const struct graph *graph = lint->model->graph;
    struct feed feed = {0};

    for (size_t i = 0; i < contract->n_metadata; i++)
        check_metadata(lint, &contract->metadata[i]);
    if (!contract->lists_inputs && !contract->n_outputs)
        return;
    for (size_t i = 0; i < contract->n_inputs; i++)
        check_present(lint, "input", &contract->inputs[i], graph->inputs, graph->n_inputs);
    for (size_t i = 0; i < contract->n_outputs; i++)
        check_present(lint, "output", &contract->outputs[i], graph->outputs, graph->n_outputs);
    for (const struct contract_name *name = contract->names;
         name && name < contract->names + contract->n_names; name++)
        *PUSH(lint->arena, feed.dims, feed.n_dims) =
            (struct dim_request){name->name, name->lowest, name->highest};

    const struct inference *plain = lint_plain_inference(lint);
    for (uint32_t i = 0; i < graph->n_inputs; i++)
        check_input(lint, plain, i, &feed);

    const struct inference *served = check_sizes(lint, plain, &feed);
    contract_check_outputs(lint, served ? served : plain, served);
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
