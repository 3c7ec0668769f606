/* One thing that a node asks of the input sizes. */
#pragma once

#include "dims/range.h"
#include "shapes/inference.h"

enum { DEMAND_SYMBOLS = 256, LARGE_SIZE = 1 << 30 };

/* A recorded condition, or one of the parts that "and" joins in it. */
struct demand {
    struct dim holds; /* In the solver's pool. */
    const struct condition *origin;
    uint32_t *symbols; /* Those it mentions, ascending. */
    size_t n_symbols;
};

struct demands {
    const struct demand **items;
    size_t count;
};

void demands_add(struct arena *arena, struct demands *list, const struct demand *demand);
/* Adds the parts of a truth value, none if it is 1. False if it is unknown or too wide. */
bool demands_split(struct dim_pool *pool, struct demands *list, struct dim holds,
                   const struct condition *origin);
/* Into the order in which inference met them. */
void demands_sort(struct demands *list);

/* False only if it is proved to fail at these values, one for each symbol of the pool. */
bool demand_is_met(struct dim_pool *pool, const struct demand *demand, const int64_t *values);
/* Whether it is proved to fail once all its symbols are large. */
bool demand_needs_small(struct dim_pool *pool, const struct demand *demand);
/*
 * The demand without the alternatives that hold only for small sizes, such as an axis of 1 that
 * happens to broadcast. It is the stricter rule that the model's author had in mind.
 */
const struct demand *demand_usual(struct dim_pool *pool, const struct demand *demand);
/* Whether it only compares sums of symbols. */
bool demand_is_linear(const struct dim_pool *pool, const struct demand *demand);
/* The truth values it can take while each of its symbols, by position, is within a range. */
struct range demand_range(struct dim_pool *pool, const struct demand *demand,
                          const struct range *ranges);
