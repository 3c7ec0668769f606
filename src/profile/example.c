#include "profile/example.h"

#include "profile/memory.h"
#include "sizes/search.h"

/* Whether every amount is a formula of the inputs' sizes alone, with no branch or loop behind it.
 */
static bool is_complete(const struct profile *profile)
{
    const struct inference *inference = profile->inference;
    const struct model *model = inference->model;

    for (size_t i = 0; i < dim_symbol_count(profile->pool); i++)
        if (dim_symbol_at(profile->pool, i)->kind != SYMBOL_INPUT)
            return false;
    for (size_t i = 0; i < profile->n_rows; i++)
        if (profile->rows[i].omission || profile->rows[i].rank < 0)
            return false;
    return !inference->faults.count && !inference->incomplete_at && !inference->options.unshares &&
           model->n_graphs == 1 + model->n_functions && memory_is_known(profile->memory);
}

/* The inputs are shown at the sizes that were counted at. */
static void evaluate_inputs(struct profile *profile)
{
    const struct graph *graph = profile->inference->model->graph;

    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        struct fact *fact =
            graph->inputs[i].value ? &profile->inference->facts[graph->inputs[i].value->id] : NULL;
        struct dim *dims =
            fact && fact->rank > 0 ? NEW_ARRAY(profile->arena, struct dim, fact->rank) : NULL;

        for (int axis = 0; dims && axis < fact->rank; axis++)
            dims[axis] = profile_dim(profile, fact->dims[axis]);
        if (dims)
            fact->dims = dims;
    }
}

/* Turns the formulas into numbers. False where inference at those sizes could tell more. */
static bool evaluate(struct profile *profile, const int64_t *values)
{
    if (!is_complete(profile) || !amounts_evaluate(&profile->amounts, profile->pool, values))
        return false;
    profile->values = values;
    evaluate_inputs(profile);
    return true;
}

/* With the example's sizes as more requests. NULL if they fail after all. */
static struct profile *infer_again(struct model *model, struct inference_options options,
                                   const struct example *example)
{
    struct dim_request *dims =
        NEW_ARRAY(model->arena, struct dim_request, options.n_dims + example->n_dims);

    for (size_t i = 0; i < options.n_dims + example->n_dims; i++)
        dims[i] = i < options.n_dims ? options.dims[i] : example->dims[i - options.n_dims];
    options.dims = dims;
    options.n_dims += example->n_dims;

    struct profile *profile = profile_run(model, &options);
    return inference_first_failure(profile->inference) ? NULL : profile;
}

bool profile_example(struct profile *symbolic, const struct inference_options *options,
                     struct example *example)
{
    const struct inference *inference = symbolic->inference;
    struct sizes *sizes = inference_first_failure(inference) ? NULL : sizes_solve(inference);
    const int64_t *values = sizes && sizes->n_symbols ? sizes_example(sizes) : NULL;

    if (!values)
        return false;
    *example = (struct example){symbolic, .total = profile_total(symbolic), .pool = symbolic->pool};
    for (size_t i = 0; i < sizes->n_symbols; i++)
        *PUSH(symbolic->arena, example->dims, example->n_dims) =
            (struct dim_request){sizes->symbols[i].name, values[i], values[i]};
    if (evaluate(symbolic, values))
        return true;
    example->profile = infer_again(inference->model, *options, example);
    if (example->profile)
        profile_release(symbolic);
    return example->profile;
}
