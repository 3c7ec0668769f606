#include "sizes/trial.h"

#include "sizes/search.h"
#include "sizes/words.h"

enum {
    LEAST_TRIALS = 8,
    MOST_TRIALS = 256,
    TRIAL_NODES = 100000, /* Visited in all trials together, beyond the least. */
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

static bool have_same_rules(const struct sizes *a, const struct sizes *b)
{
    size_t n_a;
    size_t n_b;
    const struct size_rule *of_a = sizes_rules(a, &n_a);
    const struct size_rule *of_b = sizes_rules(b, &n_b);

    for (size_t i = 0; i < n_a && n_a == n_b; i++)
        if (!same_text(of_a[i].text, of_b[i].text))
            return false;
    return n_a == n_b && !a->conflict.count && !b->conflict.count;
}

static struct zero_trial try_zero(const struct sizes *sizes,
                                  const struct inference_options *options, uint32_t symbol)
{
    struct zero_trial trial = {.is_tried = true};
    int64_t *values = sizes_no_values(sizes);

    values[symbol] = 0;

    struct inference_options at_zero = sizes_options_at(sizes, options, values);
    at_zero.stops_at_failure = true;

    const struct inference *inference = inference_run(sizes->inference->model, &at_zero);
    if (inference_first_failure(inference) || (inference->incomplete_at && !sizes->incomplete_at))
        return trial;

    struct sizes *own = sizes_solve(inference);
    trial.works = sizes_example(own) != NULL;
    if (trial.works && (inference_first_failure(sizes->inference) ||
                        !have_same_rules(own, sizes_solve_at_zero(sizes->inference, symbol))))
        trial.own_rules = own;
    return trial;
}

const struct zero_trial *sizes_try_zeros(const struct sizes *sizes,
                                         const struct inference_options *options)
{
    struct zero_trial *trials = NEW_ARRAY(sizes->arena, struct zero_trial, sizes->n_symbols);
    size_t affordable = TRIAL_NODES / (sizes->inference->model->n_values + 1);
    size_t count = MIN(sizes->n_symbols, MIN(MAX(affordable, LEAST_TRIALS), MOST_TRIALS));

    for (uint32_t i = 0; i < count; i++) {
        trials[i].is_tried = true;
        if (!sizes_is_requested(&sizes->symbols[i], options))
            trials[i] = try_zero(sizes, options, i);
    }
    return trials;
}
