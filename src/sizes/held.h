#pragma once

#include "shapes/inference.h"

/*
 * By input symbol, a size that works for each one that is held to a few, and -1 for the others.
 * NULL if none is held, or no working sizes are found.
 */
const int64_t *sizes_held(const struct inference *inference, size_t *count);
