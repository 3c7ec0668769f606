/* A model's outputs against its contract. */
#include "rules/common/contract.h"

#include "dims/parse.h"
#include "flow/spot.h"

enum { N_TRIALS = 24, UNBOUNDED = 960 };

struct checker {
    struct lint *lint;
    const struct inference *served;
    struct dim_pool *pool;
    /* The names that only outputs have, and the first size seen for each. */
    struct names own;
    struct dim *sizes;
    size_t n_sizes;
};

struct axis {
    const struct declaration *output;
    int index;
    struct dim size;
};

const char *contract_range_text(struct arena *arena, int64_t lowest, int64_t highest)
{
    if (lowest == highest)
        return arena_printf(arena, "%" PRId64, lowest);
    return arena_printf(arena, "%" PRId64 " to %" PRId64, lowest, highest);
}

static void report_open(struct lint *lint, const struct declaration *declared, const char *what,
                        const char *why)
{
    struct finding *finding = lint_report(lint, at_span(declared->span, declared->name),
                                          "the contract could not be verified for %s '%s': %s",
                                          what, declared->name->text, why);

    finding->severity = SEVERITY_WARNING;
    finding_help(
        finding,
        "Check it by running the model. `onnxlint-client shapes` shows what is known; null in the "
        "contract makes no claim about an axis.");
}

bool contract_check_type(struct lint *lint, const struct inference *inference, const char *kind,
                         const struct declaration *declared, const struct contract_tensor *expected)
{
    const struct fact *fact = inference_fact(inference, declared->value);
    struct place place = at_span(declared->span, declared->name);
    const char *actual = fact_text(lint->arena, inference->pool, fact),
               *name = declared->name->text;
    bool is_container = fact->kind != TYPE_UNKNOWN && fact->kind != TYPE_TENSOR;

    if (expected->dtype && (is_container || (fact->dtype && fact->dtype != expected->dtype)))
        lint_report(lint, place, "%s '%s' is %s; the contract has %s", kind, name, actual,
                    dtype_name(expected->dtype));
    else if (expected->rank >= 0 && is_container)
        lint_report(lint, place, "%s '%s' is %s; the contract has a tensor", kind, name, actual);
    if (expected->rank >= 0 && fact->rank >= 0 && fact->rank != expected->rank)
        lint_report(lint, place, "%s '%s' is %s, of rank %d; the contract has rank %d", kind, name,
                    actual, fact->rank, expected->rank);
    /* An input that declares no shape takes any. */
    if (!is_container && !fact->is_tainted && same_text(kind, "output") &&
        ((expected->dtype && !fact->dtype) || (expected->rank >= 0 && fact->rank < 0)))
        report_open(lint, declared, kind,
                    fact->rank < 0 ? "its shape is not known" : "its type is not known");
    return expected->rank >= 0 && fact->rank == expected->rank;
}

/* Sizes to try: each end of the ranges, then mixtures of their ends, middles and neighbours. */
static int64_t trial_size(const struct dim_symbol *symbol, size_t index, unsigned trial)
{
    int64_t lowest = symbol->lowest.constant;
    int64_t highest =
        dim_is_const(symbol->highest) ? symbol->highest.constant : MAX(lowest, UNBOUNDED);
    const int64_t choices[] = {lowest, highest, lowest + (highest - lowest) / 2,
                               lowest + (lowest < highest), highest - (lowest < highest)};

    return choices[(trial + index * (trial / ARRAY_LEN(choices))) % ARRAY_LEN(choices)];
}

/* NULL if the model does not run at that trial's sizes. */
static const int64_t *trial_values(const struct checker *c, unsigned trial)
{
    int64_t *values = NEW_ARRAY(c->lint->arena, int64_t, dim_symbol_count(c->pool) + 1), holds;

    for (size_t i = input_symbol_count(c->pool); i--;)
        values[i] = trial_size(dim_symbol_at(c->pool, i), i, trial);
    for (size_t i = 0; i < c->served->n_conditions; i++)
        if (size_is_dynamic(c->pool, c->served->conditions[i].holds) &&
            dim_evaluate(c->pool, c->served->conditions[i].holds, values, &holds) && !holds)
            return NULL;
    return values;
}

static bool can_evaluate(const struct checker *c, struct dim size)
{
    return dim_is_const(size) || size_is_dynamic(c->pool, size);
}

static void report_open_axis(struct checker *c, struct axis axis, const char *expected)
{
    struct arena *arena = c->lint->arena;
    const char *why = !dim_is_known(axis.size) ? "its size is not known"
                      : !can_evaluate(c, axis.size)
                          ? "its size depends on the data"
                          : arena_printf(arena, "its size is %s, which could not be shown to be %s",
                                         dim_text(c->pool, axis.size), expected);

    report_open(c->lint, axis.output, arena_printf(arena, "axis %d of output", axis.index), why);
}

static void check_range(struct checker *c, struct axis axis, int64_t lowest, int64_t highest)
{
    const char *expected = contract_range_text(c->lint->arena, lowest, highest);
    int64_t least, most, value;

    dim_bounds(c->pool, axis.size, &least, &most);
    if (least >= lowest && most <= highest)
        return;
    /* Without a bound it follows an axis on which the contract is silent, so no size is a witness.
     */
    for (unsigned trial = 0; trial < N_TRIALS && most < INT64_MAX && can_evaluate(c, axis.size);
         trial++) {
        const int64_t *values = trial_values(c, trial);

        if (!values || !dim_evaluate(c->pool, axis.size, values, &value) ||
            (value >= lowest && value <= highest))
            continue;
        lint_report(c->lint, at_span(axis.output->span, axis.output->name),
                    "axis %d of output '%s' %s %" PRId64 "; the contract expects %s", axis.index,
                    axis.output->name->text, dim_is_const(axis.size) ? "is" : "can be", value,
                    expected);
        return;
    }
    report_open_axis(c, axis, expected);
}

static struct dim size_of_name(void *checker, const char *name)
{
    const struct checker *c = checker;
    const struct contract_name *range = contract_name(&c->lint->settings->contract, name);
    const struct name *own = names_find(&c->own, name);

    if (range && range->lowest == range->highest)
        return dim_const(range->lowest);
    for (size_t i = input_symbol_count(c->pool); i--;)
        if (same_text(dim_symbol_at(c->pool, i)->label, name))
            return dim_symbol_at(c->pool, i)->dim;
    return own ? c->sizes[own->id] : DIM_UNKNOWN;
}

static void note_sizes(const struct checker *c, struct finding *finding, struct dim a, struct dim b,
                       const int64_t *values)
{
    struct buffer text = {.arena = c->lint->arena};
    int64_t actual = 0, expected = 0;

    for (size_t i = 0; i < input_symbol_count(c->pool); i++)
        if (dim_mentions(c->pool, a, i) || dim_mentions(c->pool, b, i))
            buffer_printf(&text, "%s%s %" PRId64, text.length ? ", " : "",
                          dim_symbol_at(c->pool, i)->name, values[i]);
    if (text.length && dim_evaluate(c->pool, a, values, &actual) &&
        dim_evaluate(c->pool, b, values, &expected))
        finding_note(finding, "at %s, it is %" PRId64 " and not %" PRId64, buffer_text(&text),
                     actual, expected);
}

static void check_formula(struct checker *c, struct axis axis, const char *formula)
{
    const struct contract_name *range = contract_name(&c->lint->settings->contract, formula);
    struct dim expected;
    int64_t holds;

    dim_parse(c->pool, formula, size_of_name, c, &expected);
    if (!dim_is_known(expected) && dim_text_is_name(formula) &&
        names_add(&c->own, formula, strlen(formula))) {
        *PUSH(c->lint->arena, c->sizes, c->n_sizes) = axis.size;
        if (range)
            check_range(c, axis, range->lowest, range->highest);
        return;
    }

    struct dim agree = dim_eq(c->pool, axis.size, expected);
    if (dim_is(agree, 1))
        return;
    for (unsigned trial = 0; trial < N_TRIALS && can_evaluate(c, agree); trial++) {
        const int64_t *values = trial_values(c, trial);

        if (!values || !dim_evaluate(c->pool, agree, values, &holds) || holds)
            continue;

        struct finding *finding =
            lint_report(c->lint, at_span(axis.output->span, axis.output->name),
                        "axis %d of output '%s' is %s; the contract expects %s", axis.index,
                        axis.output->name->text, dim_text(c->pool, axis.size), formula);
        if (can_evaluate(c, axis.size) && can_evaluate(c, expected))
            note_sizes(c, finding, axis.size, expected, values);
        return;
    }
    report_open_axis(c, axis, formula);
}

void contract_check_outputs(struct lint *lint, const struct inference *served, bool is_served)
{
    const struct contract *contract = &lint->settings->contract;
    const struct graph *graph = lint->model->graph;
    struct checker c = {
        .lint = lint, .served = served, .pool = served->pool, .own = {.arena = lint->arena}};

    for (const struct declaration *output = graph->outputs;
         output && output < graph->outputs + graph->n_outputs; output++) {
        const struct contract_tensor *expected =
            contract_find(contract->outputs, contract->n_outputs, output->name->text);
        const struct fact *fact = inference_fact(served, output->value);

        if (!expected || !contract_check_type(lint, served, "output", output, expected))
            continue;
        for (int i = 0; i < expected->rank; i++) {
            const struct contract_dim *dim = &expected->dims[i];
            struct axis axis = {output, i, fact->dims[i]};

            if (dim->is_any || (fact->is_tainted && !dim_is_known(axis.size)) ||
                (!is_served && (dim->formula || !dim_is_const(axis.size))))
                continue;
            if (dim->formula)
                check_formula(&c, axis, dim->formula);
            else
                check_range(&c, axis, dim->lowest, dim->highest);
        }
    }
}
