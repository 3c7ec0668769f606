/* What the interface says of a dynamic dimension: its name, and where it lies. */
#pragma once

#include "flow/spot.h"

/* Whether the author says that a dimension counts samples. */
bool label_names_batch(const char *label);

static inline bool symbol_names_batch(const struct dim_pool *pool, size_t symbol)
{
    return label_names_batch(dim_symbol_at(pool, symbol)->label);
}

/* The symbol of the input axes with that dim_param, or -1. */
int symbol_named(const struct inference *inference, const struct name *param);
/* The first input with that symbol as an axis, and the axis. */
const struct declaration *input_with_symbol(const struct inference *inference, size_t symbol,
                                            int *axis);
/* Whether it is the first axis of an input of at least that rank, which is 1 or more. */
bool symbol_leads_input(const struct inference *inference, size_t symbol, int least_rank);
