/* The profile of a dynamic model at sizes that work. */
#pragma once

#include "profile/profile.h"

struct example {
    struct profile *profile;
    struct dim_request *dims; /* A size for each symbol. */
    size_t n_dims;
    struct profile_group total; /* At any size, in the terms of `pool`. */
    struct dim_pool *pool;
};

/* False if there are no such sizes; otherwise `symbolic` is used up. `options` are those that gave
 * it. */
bool profile_example(struct profile *symbolic, const struct inference_options *options,
                     struct example *example);
