#include "sizes/simple.h"

#include "dims/expr.h"
#include "sizes/cover.h"
#include "sizes/search.h"
#include "sizes/trial.h"

enum {
    MOST_INVOLVED = 8,
    MOST_PROOFS = 3,
    LATEST_START = 4, /* In steps, for a rule that has no end. */
    LONG_WEIGHT = 40, /* Constraints beyond this in all are worth giving up for a bounded rule. */
    SHORTEST_RUN = 8,
    LONGEST_RUN = 8192,
};

/* In steps from the start of a rule. */
static const int samples[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 22, 30, 46, 100, 256, 1008};

struct finder {
    struct sizes *sizes;
    uint32_t involved[MOST_INVOLVED];
    size_t count;
    struct simple_rule *own;   /* By symbol: the widest within its set. */
    struct simple_rule *rules; /* By symbol: the proposal. */
    int64_t *values;
    int n_proofs;
};

int64_t simple_rule_choose(struct simple_rule rule, int64_t size)
{
    size = MIN(MAX(size, rule.range.lowest), MIN(rule.range.highest, INT64_MAX - rule.step));
    return (size + rule.step - 1) / rule.step * rule.step;
}

/* Its step is 0 if the set ends in a pattern that has no multiples. */
static struct simple_rule widest_within(const struct size_set *set)
{
    const struct stretch *last = &set->stretches[set->count - 1];
    struct simple_rule rule = {last->period == 1 ? 1 : set_multiple(set), last->range};

    if (rule.step > 1)
        rule.range.lowest = set_multiple_from(set, rule.step);
    return rule;
}

/* Narrows a rule to the multiples of a multiple of its step, from the nth on. */
static struct simple_rule narrowed(struct simple_rule rule, int64_t factor, int64_t nth)
{
    rule.step *= factor;
    rule.range.lowest =
        (MAX(rule.range.lowest, nth * rule.step) + rule.step - 1) / rule.step * rule.step;
    if (rule.range.highest < INT64_MAX)
        rule.range.highest -= rule.range.highest % rule.step;
    return rule;
}

static bool meets_constraints(struct finder *finder)
{
    struct sizes *sizes = finder->sizes;

    for (size_t i = 0; i < sizes->constraints.count; i++) {
        sizes->effort -=
            MIN(dim_weight(sizes->pool, sizes->constraints.items[i]->holds), LONG_WEIGHT);
        if (!demand_is_met(sizes->pool, sizes->constraints.items[i], finder->values))
            return false;
    }
    return sizes->effort > 0;
}

static void place(struct finder *finder, size_t which, int64_t n_steps)
{
    uint32_t symbol = finder->involved[which];
    struct simple_rule rule = finder->rules[symbol];

    finder->values[symbol] = MIN(rule.range.lowest + n_steps * rule.step, rule.range.highest);
}

/* Each symbol takes each sample, with the others at their start and then scattered. */
static bool samples_work(struct finder *finder)
{
    const size_t count = ARRAY_LEN(samples);

    for (size_t i = 0; i < finder->count; i++)
        if (finder->rules[finder->involved[i]].range.lowest >=
            finder->rules[finder->involved[i]].range.highest)
            return false;
    for (size_t round = 0; round < 2 * count; round++) {
        for (size_t moved = 0; moved < finder->count; moved++) {
            for (size_t i = 0; i < finder->count; i++)
                place(finder, i, round % 2 ? samples[(7 * round / 2 + 5 * i) % count] : 0);
            place(finder, moved, samples[round / 2]);
            if (!meets_constraints(finder))
                return false;
        }
    }
    return true;
}

static void propose(struct finder *finder, int64_t factor, int64_t nth)
{
    for (size_t i = 0; i < finder->count; i++)
        finder->rules[finder->involved[i]] =
            narrowed(finder->own[finder->involved[i]], factor, nth);
}

/* Puts a wider rule in a symbol's place if the samples still work. */
static bool widen_to(struct finder *finder, uint32_t symbol, struct simple_rule wider)
{
    struct simple_rule before = finder->rules[symbol];

    finder->rules[symbol] = wider;
    if (samples_work(finder))
        return true;
    finder->rules[symbol] = before;
    return false;
}

/* All symbols were narrowed alike, but a batch seldom needs what the sides of an image do. */
static void widen_each(struct finder *finder)
{
    for (size_t i = 0; i < finder->count; i++) {
        uint32_t symbol = finder->involved[i];
        int64_t factor = finder->rules[symbol].step / finder->own[symbol].step;
        bool is_done = false;

        for (int64_t less = 1; less <= factor && !is_done; less++)
            for (int64_t nth = 1; nth <= LATEST_START && factor % less == 0 && !is_done; nth++)
                is_done = widen_to(finder, symbol, narrowed(finder->own[symbol], less, nth));
    }
}

/* Infers the model with each symbol standing for a number of steps. */
static struct sizes *solve_within(const struct finder *finder)
{
    const struct sizes *sizes = finder->sizes;
    struct inference_options options =
        sizes_options_at(sizes, &sizes->inference->options, sizes_no_values(sizes));
    size_t n_given = options.n_dims;
    struct dim_request *dims = NEW_ARRAY(sizes->arena, struct dim_request, n_given + finder->count);
    int64_t *steps = NEW_ARRAY(sizes->arena, int64_t, n_given + finder->count);

    for (size_t i = 0; i < n_given; i++) {
        dims[i] = options.dims[i];
        steps[i] = 1;
    }
    for (size_t i = 0; i < finder->count; i++) {
        struct simple_rule rule = finder->rules[finder->involved[i]];
        int64_t last = rule.range.highest / (rule.range.highest < INT64_MAX ? rule.step : 1);

        dims[n_given + i] = (struct dim_request){sizes->symbols[finder->involved[i]].label,
                                                 rule.range.lowest / rule.step, last};
        steps[n_given + i] = rule.step;
    }
    options.dims = dims;
    options.steps = steps;
    options.n_dims += finder->count;
    options.stops_at_failure = true;

    const struct inference *inference = inference_run(sizes->inference->model, &options);
    return inference_first_failure(inference) ? NULL : sizes_solve(inference);
}

static bool is_proved(struct finder *finder)
{
    const struct sizes *sizes = finder->sizes;
    struct sizes *within = solve_within(finder);
    bool *is_marked = NEW_ARRAY(sizes->arena, bool, sizes->n_symbols);
    const struct demand *blamed;

    /* What is unknown even of these sizes will be of any others. */
    finder->n_proofs = within && within->incomplete_at && !within->constraints.count
                           ? MOST_PROOFS
                           : finder->n_proofs + 1;
    if (!within || within->incomplete_at || within->conflict.count ||
        within->n_symbols != sizes->n_symbols)
        return false;
    for (size_t i = 0; i < sizes->n_symbols; i++) {
        is_marked[i] = finder->rules[i].step != 0;
        if (!is_marked[i] && (within->symbols[i].constraints.count ||
                              !set_equals(&within->symbols[i].set, &sizes->symbols[i].set)))
            return false;
    }
    within->simple->is_sought = true;
    return sizes_cover(within, is_marked, sizes_no_values(within), &blamed) == COVER_PROVED;
}

static bool find_multiples(struct finder *finder)
{
    /* Every factor up to 64; beyond, those that strides and windows give. */
    for (int64_t factor = 1; factor <= 512; factor += factor < 64 ? 1 : 16) {
        for (int64_t nth = 1; nth <= LATEST_START && finder->n_proofs < MOST_PROOFS; nth++) {
            propose(finder, factor, nth);
            if (!samples_work(finder))
                continue;
            widen_each(finder);
            if (is_proved(finder))
                return true;
            break;
        }
    }
    return false;
}

/* All symbols grow together until something fails, as when they outgrow a table of positions. */
static bool find_limit(struct finder *finder)
{
    int64_t run = 0;

    propose(finder, 1, 1);
    for (; run < LONGEST_RUN; run++) {
        for (size_t i = 0; i < finder->count; i++)
            place(finder, i, run);
        if (!meets_constraints(finder))
            break;
    }
    if (run < SHORTEST_RUN || run == LONGEST_RUN)
        return false;
    for (size_t i = 0; i < finder->count; i++) {
        place(finder, i, run - 1);
        finder->rules[finder->involved[i]].range.highest = finder->values[finder->involved[i]];
    }
    if (!samples_work(finder))
        return false;
    widen_each(finder);
    return is_proved(finder);
}

/* The symbols that constraints mention and, where more is unknown, those that have a period. */
static bool gather_symbols(struct finder *finder)
{
    const struct sizes *sizes = finder->sizes;

    for (uint32_t i = 0; i < sizes->n_symbols; i++) {
        const struct size_symbol *symbol = &sizes->symbols[i];
        struct simple_rule own = finder->own[i] = widest_within(&symbol->set);

        finder->values[i] = set_above(&symbol->set, 0);
        if (!symbol->constraints.count && !(sizes->incomplete_at && own.step > 1))
            continue;
        if (!own.step || own.range.lowest > LARGE_SIZE || finder->count == MOST_INVOLVED)
            return false;
        finder->involved[finder->count++] = i;
    }
    return finder->count > 0;
}

static struct simple_rule *find_rules(struct sizes *sizes)
{
    const struct inference *inference = sizes->inference;
    struct finder finder = {.sizes = sizes};
    bool is_plain = !sizes->incomplete_at || sizes->constraints.count;
    int64_t weight = 0;

    for (size_t i = 0; i < sizes->constraints.count; i++) {
        const struct demand *usual = demand_usual(sizes->pool, sizes->constraints.items[i]);

        is_plain &= demand_is_linear(sizes->pool, usual);
        weight += dim_weight(sizes->pool, usual->holds);
    }
    if (is_plain || sizes->conflict.count || !inference->model || inference->options.unshares ||
        inference_first_failure(inference))
        return NULL;
    finder.own = NEW_ARRAY(sizes->arena, struct simple_rule, sizes->n_symbols);
    finder.rules = NEW_ARRAY(sizes->arena, struct simple_rule, sizes->n_symbols);
    finder.values = sizes_no_values(sizes);
    if (gather_symbols(&finder) &&
        (find_multiples(&finder) || (weight > LONG_WEIGHT && find_limit(&finder))))
        return finder.rules;
    return NULL;
}

const struct simple_rule *sizes_simple_rules(struct sizes *sizes)
{
    if (!sizes->simple->is_sought) {
        struct sizes own_effort = *sizes;

        sizes->simple->is_sought = true;
        own_effort.effort = SIZES_EFFORT / 8;
        sizes->simple->by_symbol = find_rules(&own_effort);
    }
    return sizes->simple->by_symbol;
}
