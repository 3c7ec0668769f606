#include "sizes/held.h"

#include "sizes/pinned.h"
#include "sizes/search.h"

const int64_t *sizes_held(const struct inference *inference, size_t *count)
{
    if (!inference->n_conditions || inference_first_failure(inference))
        return NULL;

    struct sizes *sizes = sizes_solve(inference);
    int64_t *values = NULL;

    /* The greatest is the traced one; a smaller one works by broadcasting. */
    for (uint32_t i = 0; i < sizes->n_symbols; i++) {
        if (!sizes_pin(sizes, i))
            continue;
        values = values ? values : sizes_example(sizes);
        if (!values)
            return NULL;
        values[i] = set_below(&sizes->symbols[i].set, INT64_MAX);
    }
    if (!values || !sizes_repair(sizes, values))
        return NULL;
    for (uint32_t i = 0; i < sizes->n_symbols; i++)
        values[i] = sizes_pin(sizes, i) ? values[i] : NO_SIZE;
    *count = sizes->n_symbols;
    return values;
}
