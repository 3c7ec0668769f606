/*
 * Reads Python expressions, building a dim and working out plain values side by side. Besides min
 * and max there are broadcast, can_broadcast, ceil_div and trunc_div.
 */
#pragma once

#include "dims/dim.h"

enum { N_SYMBOLS = 5, N_POINTS = 48 };

/* The symbols b, h, w and s are at least 1; n depends on the data, and is from 0 to s. */
struct world {
    struct dim_pool *pool;
    int64_t points[N_POINTS][N_SYMBOLS];
    uint64_t random;
};

struct formula {
    struct dim dim;
    int64_t values[N_POINTS];
    bool is_undefined[N_POINTS];
};

/* A new symbol of an input, which is at least 1. */
struct dim free_size(struct dim_pool *pool, const char *label);

struct world *world_new(struct arena *arena, uint64_t seed);
/* From 0 to count-1. */
int world_pick(struct world *world, int count);
struct formula formula_read(struct world *world, const char *text);
