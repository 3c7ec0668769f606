#include "fix/failure.h"

#include "base/limits.h"

static const struct value *add_to(struct fixer *fixer, const struct graph *graph, const char *op,
                                  struct values inputs)
{
    const struct value *result = edit_value(fixer->edit, graph, "ruled_out");

    edit_add(fixer->edit, graph, NULL, op, inputs, VALUES(result));
    return result;
}

const struct value *add_failure(struct fixer *fixer, const struct graph *graph,
                                const struct value *condition, bool is_negated)
{
    struct edit *edit = fixer->edit;
    const int64_t zero = 0;
    const struct value *no_axes = edit_ints(edit, graph, &zero, 0);
    const struct value *is_taken = add_to(fixer, graph, "Reshape", VALUES(condition, no_axes));

    if (is_negated)
        is_taken = add_to(fixer, graph, "Not", VALUES(is_taken));

    const struct value *index = edit_cast(edit, is_taken->producer, is_taken, DTYPE_INT64);
    const struct value *list = edit_ints(edit, graph, &zero, 1);
    const struct value *failure = add_to(fixer, graph, "Gather", VALUES(list, index));
    edit_set_name(edit, failure->producer,
                  edit_fresh_name(edit, "this_branch_cannot_run_at_the_fixed_sizes"));
    return failure;
}

void return_failure(struct fixer *fixer, const struct declaration *output, const struct fact *like,
                    const struct value *failure)
{
    int64_t dims[LIMIT_RANK];
    struct tensor tensor = {.dtype = like->dtype, .rank = MAX(like->rank, 0), .dims = dims};

    for (int i = 0; i < like->rank; i++)
        dims[i] = dim_is_const(like->dims[i]) ? like->dims[i].constant : 1;

    const struct value *shape = edit_ints(fixer->edit, failure->graph, dims, (size_t)tensor.rank);
    const struct value *typed = edit_cast(fixer->edit, failure->producer, failure, like->dtype);
    edit_retype(fixer->edit, output, type_of_tensor(fixer->arena, &tensor));
    edit_redirect(fixer->edit, output,
                  add_to(fixer, failure->graph, "Expand", VALUES(typed, shape)));
}
