/* The sizes at which a model was traced, as far as its stored numbers give them away. */
#pragma once

#include "flow/spot.h"

/* By symbol. Symbols have the same indices in each inference of a model. */
struct example {
    size_t count;
    int64_t *lowest; /* 0 while nothing is known. */
    int64_t *values; /* The highest that fits; or a stand-in, which most strides divide. */
    size_t n_lessons;
};

struct example example_new(const struct inference *inference);
/* False if it rests on the data, or overflows. */
bool example_value(const struct example *example, struct dim_pool *pool, struct dim size,
                   int64_t *value);
/* Whether something is known of all the symbols in a size; and of any. */
bool example_knows(const struct example *example, const struct dim_pool *pool, struct dim size);
bool example_touches(const struct example *example, const struct dim_pool *pool, struct dim size);
/* Takes in that the size was `value`. False if it cannot have been, or if that settles nothing. */
bool example_learn(struct example *example, struct dim_pool *pool, struct dim size, int64_t value);
