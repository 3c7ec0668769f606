#pragma once

#include "shapes/inference.h"

/* A size that works for each dimension that is held to a few, by itself or once others are set. */
const struct dim_request *sizes_held(const struct inference *inference, size_t *count);
