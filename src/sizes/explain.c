#include "sizes/explain.h"

#include "sizes/search.h"
#include "sizes/simple.h"
#include "sizes/trial.h"
#include "sizes/words.h"

enum { MOST_EXPLAINED = 4 };

struct explanation {
    struct sizes *sizes; /* Of the model with its inputs as declared. */
    int64_t *given;      /* NO_SIZE where the request leaves a symbol free. */
    int64_t *near;       /* As given, but moved into each set; the least size where none is. */
    bool *is_noted;      /* By symbol. */
    struct finding *finding;
    int n_rules;
};

/* What the request made of each symbol. NULL if axes that share one were given different sizes. */
static int64_t *given_values(const struct sizes *sizes, const struct inference *requested)
{
    const struct graph *graph = requested->model->graph;
    int64_t *values = sizes_no_values(sizes);

    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        const struct fact *declared = inference_fact(sizes->inference, graph->inputs[i].value);
        const struct fact *given = inference_fact(requested, graph->inputs[i].value);

        for (int axis = 0; axis < MIN(declared->rank, given->rank); axis++) {
            int symbol = dim_as_symbol(sizes->inference->pool, declared->dims[axis]);
            struct dim size = given->dims[axis];
            int as_range = dim_as_symbol(requested->pool, size);

            /* A range that fails as a whole is explained by its start. */
            if (as_range >= 0 &&
                !dim_is(dim_symbol_at(requested->pool, (size_t)as_range)->lowest, 1))
                size = dim_symbol_at(requested->pool, (size_t)as_range)->lowest;
            if (symbol < 0 || !dim_is_const(size))
                continue;
            if (values[symbol] != NO_SIZE && values[symbol] != size.constant)
                return NULL;
            values[symbol] = size.constant;
        }
    }
    return values;
}

/* False if the model fails without the request too, or the request does not fit its symbols. */
static bool solve_declared(struct explanation *explanation, const struct inference *requested,
                           struct inference_options options)
{
    options.stops_at_failure = true;

    const struct inference *declared = inference_run(requested->model, &options);
    if (inference_first_failure(declared))
        return false;

    struct sizes *sizes = sizes_solve(declared);
    int64_t *given = given_values(sizes, requested);
    if (!given || sizes->conflict.count)
        return false;
    explanation->sizes = sizes;
    explanation->given = given;
    return true;
}

/* The usual rules say nothing of 0, so a 0 that can work at all is taken as it is. */
static void keep_zeros(struct explanation *explanation, const struct inference *requested,
                       const struct inference_options *options)
{
    int64_t *zeros = sizes_no_values(explanation->sizes);
    bool has_zero = false;

    for (size_t i = 0; i < explanation->sizes->n_symbols; i++) {
        if (explanation->given[i] == 0) {
            zeros[i] = 0;
            has_zero = true;
        }
    }
    if (has_zero)
        solve_declared(explanation, requested,
                       sizes_options_at(explanation->sizes, options, zeros));
}

static void note_nearest(struct explanation *explanation, uint32_t index,
                         const struct size_set *set, const char *proviso)
{
    const char *name = explanation->sizes->symbols[index].name;
    int64_t given = explanation->given[index];
    int64_t below = set_below(set, given);
    int64_t above = set_above(set, given);

    if (explanation->is_noted[index] || !set->count || below == given)
        return;
    explanation->is_noted[index] = true;
    if (below >= 0 && above >= 0)
        finding_note(explanation->finding,
                     "%s is %" PRId64 "; %sthe nearest sizes that work are %" PRId64
                     " and %" PRId64,
                     name, given, proviso, below, above);
    else
        finding_note(explanation->finding,
                     "%s is %" PRId64 "; %sthe %s size that works is %" PRId64, name, given,
                     proviso, below < 0 ? "smallest" : "largest", MAX(below, above));
}

static struct size_set set_of_rule(struct arena *arena, struct simple_rule rule)
{
    bool *has = NEW_ARRAY(arena, bool, rule.step);
    struct stretch stretch = {rule.range, rule.step, has};

    has[0] = true;
    return (struct size_set){arena_copy(arena, &stretch, 1, sizeof stretch), 1};
}

static void explain_symbol(struct explanation *explanation, uint32_t index)
{
    struct sizes *sizes = explanation->sizes;
    const struct size_symbol *symbol = &sizes->symbols[index];
    const struct simple_rule *simple = sizes_simple_rules(sizes);
    bool is_simple = simple && simple[index].step;
    struct size_set set = is_simple ? set_of_rule(sizes->arena, simple[index]) : symbol->set, along;

    if (explanation->given[index] == NO_SIZE || set_has(&set, explanation->given[index]) ||
        explanation->n_rules++ >= MOST_EXPLAINED)
        return;
    finding_note(explanation->finding, "the rule for %s", sizes_symbol_rule(sizes, index));
    if (!is_simple && symbol->constraints.count &&
        sizes_along(sizes, explanation->near, index, NULL, &along))
        note_nearest(explanation, index, &along, "");
    note_nearest(explanation, index, &set, is_simple ? "by that rule, " : "");
}

/* "with past 100, ". */
static const char *others_text(const struct explanation *explanation, const struct demand *tie,
                               uint32_t symbol)
{
    int64_t *others = sizes_no_values(explanation->sizes);

    if (tie->n_symbols == 1)
        return "";
    for (size_t i = 0; i < tie->n_symbols; i++)
        if (tie->symbols[i] != symbol)
            others[tie->symbols[i]] = explanation->near[tie->symbols[i]];
    return arena_printf(explanation->sizes->arena, "with %s, ",
                        sizes_values_text(explanation->sizes, others));
}

static void explain_constraint(struct explanation *explanation, const struct demand *tie)
{
    struct sizes *sizes = explanation->sizes;
    struct size_set along;

    if (demand_is_met(sizes->pool, tie, explanation->near) ||
        explanation->n_rules++ >= MOST_EXPLAINED)
        return;
    if (dim_whole_text(sizes->pool, demand_usual(sizes->pool, tie)->holds))
        finding_note(explanation->finding, "the sizes must satisfy %s",
                     words_text(sizes->arena, constraint_words(sizes, tie)));
    for (size_t i = 0; i < MIN(tie->n_symbols, MOST_EXPLAINED); i++) {
        uint32_t symbol = tie->symbols[i];

        if (explanation->given[symbol] != NO_SIZE &&
            (sizes_along(sizes, explanation->near, symbol, NULL, &along) ||
             sizes_along(sizes, explanation->near, symbol, tie, &along)))
            note_nearest(explanation, symbol, &along, others_text(explanation, tie, symbol));
    }
}

static void suggest_sizes(struct explanation *explanation)
{
    struct sizes *sizes = explanation->sizes;
    int64_t *values = explanation->near;
    bool has_change = false;

    for (size_t i = 0; i < sizes->n_symbols && sizes_simple_rules(sizes); i++)
        if (explanation->given[i] != NO_SIZE && sizes_simple_rules(sizes)[i].step)
            values[i] = explanation->given[i];
    /* The rule's own help is about a wrong node, and here the sizes are wrong. */
    if (explanation->n_rules && !explanation->finding->help)
        finding_help(explanation->finding,
                     "Choose other sizes: `onnxlint-client sizes` gives those that work.");
    if (!sizes_repair(sizes, values))
        return;
    for (size_t i = 0; i < sizes->n_symbols; i++) {
        if (explanation->given[i] == NO_SIZE || explanation->given[i] == values[i])
            values[i] = NO_SIZE;
        has_change |= values[i] != NO_SIZE;
    }
    if (has_change)
        finding_help(explanation->finding,
                     "Try %s. `onnxlint-client sizes` gives all the sizes that work.",
                     sizes_values_text(sizes, values));
}

/* Leaves out the constraints that a free symbol can still meet, and sets `near`. */
static void narrow_to_request(struct explanation *explanation)
{
    struct sizes *sizes = explanation->sizes;
    const int64_t *given = explanation->given;
    struct demands binding = {0};

    explanation->near = sizes_no_values(sizes);
    for (size_t i = 0; i < sizes->n_symbols; i++)
        explanation->near[i] = given[i] == NO_SIZE ? set_above(&sizes->symbols[i].set, 0)
                                                   : set_choose(&sizes->symbols[i].set, given[i]);
    for (size_t i = 0; i < sizes->constraints.count; i++) {
        const struct demand *tie = sizes->constraints.items[i];
        struct range ranges[DEMAND_SYMBOLS];
        bool has_free = false;

        for (size_t j = 0; j < tie->n_symbols; j++) {
            uint32_t symbol = tie->symbols[j];

            has_free |= given[symbol] == NO_SIZE;
            ranges[j] = given[symbol] == NO_SIZE ? RANGE_ALL : range_of(explanation->near[symbol]);
        }
        if (!has_free || demand_range(sizes->pool, tie, ranges).highest == 0)
            demands_add(sizes->arena, &binding, tie);
    }
    explanation->sizes = sizes_with_constraints(sizes, binding);
}

/* Free sizes were taken to be at least 1: one in a broken constraint that works at 0, or -1. */
static int saving_zero(const struct explanation *explanation,
                       const struct inference_options *options)
{
    const struct sizes *sizes = explanation->sizes;

    for (size_t i = 0; i < MIN(sizes->constraints.count, MOST_EXPLAINED); i++) {
        const struct demand *tie = sizes->constraints.items[i];

        for (size_t j = 0; j < MIN(tie->n_symbols, MOST_EXPLAINED); j++) {
            uint32_t symbol = tie->symbols[j];

            if (explanation->given[symbol] == NO_SIZE &&
                !sizes_is_requested(&sizes->symbols[symbol], options) &&
                sizes_at_zero(sizes, options, symbol))
                return (int)symbol;
        }
    }
    return -1;
}

/* Puts the inference at 0 in place of the one that failed, and keeps the failure as a warning. */
static void go_on_at_zero(const struct explanation *explanation,
                          const struct inference_options *options, struct inference *inference,
                          uint32_t symbol)
{
    struct inference_options at_zero = sizes_options_at_zero(explanation->sizes, options, symbol);
    struct finding *finding = explanation->finding;
    const char *name = explanation->sizes->symbols[symbol].name;

    *inference = *inference_run(inference->model, &at_zero);
    finding->severity = SEVERITY_WARNING;
    finding->message =
        arena_printf(inference->arena, "these sizes work only when %s is 0; otherwise %s", name,
                     finding->message);
    finding_help(finding, "The rest of the answer takes %s as 0. Add --dim %s=0 if that is meant.",
                 name, name);
    *PUSH(inference->arena, inference->faults.items, inference->faults.count) = finding;
}

void sizes_explain_faults(struct model *model, const struct inference_options *options,
                          struct inference *inference)
{
    struct explanation explanation = {.finding = inference_first_failure(inference)};
    struct inference_options declared = {0};

    if (!explanation.finding || !options || !(options->n_inputs + options->n_dims))
        return;
    if (!solve_declared(&explanation, inference, declared)) {
        declared.unshares = true;
        if (!solve_declared(&explanation, inference, declared))
            return;
    }
    keep_zeros(&explanation, inference, &declared);
    /* They are of all the constraints, so they are sought before some are left out. */
    bool is_simple = sizes_simple_rules(explanation.sizes);
    narrow_to_request(&explanation);

    struct sizes *sizes = explanation.sizes;
    int zero = saving_zero(&explanation, options);
    if (zero >= 0) {
        go_on_at_zero(&explanation, options, inference, (uint32_t)zero);
        return;
    }
    explanation.is_noted = NEW_ARRAY(model->arena, bool, sizes->n_symbols);
    for (uint32_t i = 0; i < sizes->n_symbols; i++)
        explain_symbol(&explanation, i);
    for (size_t i = 0; i < sizes->constraints.count && !is_simple; i++)
        explain_constraint(&explanation, sizes->constraints.items[i]);
    suggest_sizes(&explanation);
}
