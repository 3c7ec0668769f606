#include "sizes/trial.h"

#include "dims/expr.h"
#include "sizes/search.h"

enum {
    FEW_SYMBOLS = 8,       /* These are always tried. */
    TRIAL_BUDGET = 200000, /* For more: the values that all trials together may infer. */
    CONDITION_COST = 20,   /* In values. */
};

struct inference_options sizes_options_at(const struct sizes *sizes,
                                          const struct inference_options *options,
                                          const int64_t *values)
{
    struct inference_options more = *options;
    struct dim_request *dims =
        NEW_ARRAY(sizes->arena, struct dim_request, options->n_dims + sizes->n_symbols);

    for (size_t i = 0; i < options->n_dims; i++)
        dims[i] = options->dims[i];
    for (size_t i = 0; i < sizes->n_symbols; i++)
        if (values[i] >= 0)
            dims[more.n_dims++] =
                (struct dim_request){sizes->symbols[i].label, values[i], values[i]};
    more.dims = dims;
    more.steps = NULL;
    more.observe = NULL;
    return more;
}

bool sizes_is_requested(const struct size_symbol *symbol, const struct inference_options *options)
{
    for (size_t i = 0; i < options->n_dims; i++)
        if (same_text(options->dims[i].name, symbol->name) ||
            same_text(options->dims[i].name, symbol->label))
            return true;
    return false;
}

/* Whether each of `goals` follows from `given`. */
static bool imply(struct dim_pool *pool, const struct demands *given, const struct demands *goals)
{
    bool all = true;

    for (size_t i = 0; i < given->count; i++)
        dim_assume(pool, given->items[i]->holds);
    for (size_t i = 0; i < goals->count && all; i++)
        all = dim_is(dim_resolve(pool, goals->items[i]->holds), 1);
    dim_forget_assumptions(pool);
    return all;
}

/* `own` has the symbols of `usual`, but for the one that is 0. */
static bool have_same_rules(const struct sizes *own, const struct sizes *usual, uint32_t zeroed)
{
    struct dim *symbols = NEW_ARRAY(own->arena, struct dim, own->n_symbols);
    struct demands copies = {0};

    if (usual->conflict.count || own->n_symbols + 1 != usual->n_symbols)
        return false;
    for (size_t i = 0; i < own->n_symbols; i++) {
        size_t same = i + (i >= zeroed);

        symbols[i] = dim_symbol_at(usual->pool, same)->dim;
        if (!set_equals(&own->symbols[i].set, &usual->symbols[same].set))
            return false;
    }

    struct copier copier = copier_start(own->pool, symbols);
    for (size_t i = 0; i < own->constraints.count; i++)
        if (!demands_split(usual->pool, &copies,
                           dim_copy(usual->pool, own->constraints.items[i]->holds, &copier), NULL))
            return false;
    return imply(usual->pool, &copies, &usual->constraints) &&
           imply(usual->pool, &usual->constraints, &copies);
}

struct inference_options sizes_options_at_zero(const struct sizes *sizes,
                                               const struct inference_options *options,
                                               uint32_t symbol)
{
    int64_t *values = sizes_no_values(sizes);

    values[symbol] = 0;
    return sizes_options_at(sizes, options, values);
}

struct sizes *sizes_at_zero(const struct sizes *sizes, const struct inference_options *options,
                            uint32_t symbol)
{
    struct inference_options at_zero = sizes_options_at_zero(sizes, options, symbol);

    at_zero.stops_at_failure = true;

    const struct inference *inference = inference_run(sizes->inference->model, &at_zero);
    struct sizes *own = inference_first_failure(inference) ? NULL : sizes_solve(inference);
    return own && !own->conflict.count ? own : NULL;
}

static struct zero_trial try_zero(const struct sizes *sizes,
                                  const struct inference_options *options, uint32_t symbol)
{
    struct sizes *own = sizes_at_zero(sizes, options, symbol);

    if (!own)
        return (struct zero_trial){ZERO_FAILS, NULL};
    if (own->incomplete_at || !sizes_example(own))
        return (struct zero_trial){ZERO_UNKNOWN, NULL};

    bool is_usual = !inference_first_failure(sizes->inference) &&
                    have_same_rules(own, sizes_solve_at_zero(sizes->inference, symbol), symbol);
    return (struct zero_trial){ZERO_WORKS, is_usual ? NULL : own};
}

const struct zero_trial *sizes_try_zeros(const struct sizes *sizes,
                                         const struct inference_options *options)
{
    struct zero_trial *trials = NEW_ARRAY(sizes->arena, struct zero_trial, sizes->n_symbols);
    size_t cost = sizes->inference->model->n_values +
                  CONDITION_COST * (sizes->inference->n_conditions + sizes->n_symbols + 1);
    size_t count = sizes->n_symbols <= FEW_SYMBOLS ? sizes->n_symbols
                                                   : MIN(sizes->n_symbols, TRIAL_BUDGET / cost);

    for (uint32_t i = 0; i < count; i++)
        if (!sizes_is_requested(&sizes->symbols[i], options))
            trials[i] = try_zero(sizes, options, i);
    return trials;
}
