/* Nodes that load in any runtime and fail when they run, for a subgraph that must give no answer.
 */
#pragma once

#include "fix/fixer.h"

enum { OPSET_OF_FAILURE = 8 };

/*
 * A scalar read from past the end of a list. Its index rests on the condition, which holds while
 * the graph runs unless it `is_negated`, so nothing folds.
 */
const struct value *add_failure(struct fixer *fixer, const struct graph *graph,
                                const struct value *condition, bool is_negated);
/* Makes the output that failure, with the type and, as far as it is fixed, the shape of `like`. */
void return_failure(struct fixer *fixer, const struct declaration *output, const struct fact *like,
                    const struct value *failure);
