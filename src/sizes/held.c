#include "sizes/held.h"

#include "sizes/pinned.h"
#include "sizes/search.h"
#include "sizes/trial.h"

enum { MOST_ROUNDS = 4 };

static bool has_pin(struct sizes *sizes)
{
    for (uint32_t i = 0; i < sizes->n_symbols; i++)
        if (sizes_pin(sizes, i))
            return true;
    return false;
}

/* The greatest size of a held symbol is the traced one; a smaller one works by broadcasting. */
static void choose_greatest(struct sizes *sizes, int64_t *values)
{
    for (uint32_t i = 0; i < sizes->n_symbols; i++)
        if (sizes_pin(sizes, i))
            values[i] = set_below(&sizes->symbols[i].set, INT64_MAX);
}

static int64_t *chosen_values(struct sizes *sizes)
{
    int64_t *values = sizes_example(sizes);

    if (values) {
        choose_greatest(sizes, values);
        if (sizes_repair(sizes, values))
            return values;
    }
    values = sizes_no_values(sizes);
    choose_greatest(sizes, values);
    return values;
}

const struct dim_request *sizes_held(const struct inference *inference, size_t *count)
{
    struct inference_options options = inference->options;
    struct dim_request *held = NULL;

    *count = 0;
    for (int i = 0;
         i < MOST_ROUNDS && inference->n_conditions && !inference_first_failure(inference); i++) {
        struct sizes *sizes = sizes_solve(inference);

        if (sizes->conflict.count || !has_pin(sizes))
            break;

        int64_t *values = chosen_values(sizes);
        for (uint32_t k = 0; k < sizes->n_symbols; k++) {
            if (sizes_pin(sizes, k))
                *PUSH(sizes->arena, held, *count) =
                    (struct dim_request){sizes->symbols[k].name, values[k], values[k]};
            else
                values[k] = NO_SIZE;
        }
        options = sizes_options_at(sizes, &options, values);
        inference = inference_run(inference->model, &options);
    }
    return held;
}
