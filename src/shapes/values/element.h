/* How contents are held. Shape functions that compute or move elements use this. */
#pragma once

#include "shapes/fact.h"
#include "shapes/values/real.h"

/* The tensor's type says which member is in use. Zeroed, it is unknown in either. */
union element {
    struct dim integer; /* Booleans too. */
    struct real real;
};

#define ELEMENT_UNKNOWN ((union element){.integer = DIM_UNKNOWN})

/* Of a tensor of whole numbers, of any size and numeric type. Any part may be unknown. */
struct spread {
    struct dim least, greatest; /* Both are attained, unless the tensor is empty. */
    struct dim first, step;     /* Element i, in row-major order, is first + i*step. */
};

/* Keeps the array. */
const struct contents *contents_of_elements(struct arena *arena, enum dtype dtype,
                                            const union element *elements, size_t count);
/* NULL if the spread says nothing. */
const struct contents *contents_of_spread(struct arena *arena, struct spread spread);

/* Adds the spread of each place along the last axis to that of the whole, which may be NULL. */
const struct contents *contents_of_columns(struct arena *arena, const struct contents *whole,
                                           const struct spread *columns, uint32_t width);
/* Those of a tensor whose last axis has that length, of at most LIMIT_RANK; else NULL. */
const struct spread *fact_columns(struct dim_pool *pool, const struct fact *fact, int width);

/* Moving an element costs the square of the rank. */
enum { MOST_TRACKED_AXES = 8 };

/* The number of elements, if the shape is constant and few enough to track; else -1. */
int fact_small_count(const struct fact *fact);
/* Exactly fact_small_count elements, or NULL. */
const union element *fact_small_elements(const struct fact *fact);
struct spread fact_spread(struct dim_pool *pool, const struct fact *fact);
struct spread spread_of_progression(struct dim_pool *pool, struct dim first, struct dim step,
                                    struct dim count);

/* Unknown for a real that may have a fraction. */
static inline struct dim element_as_whole(enum dtype dtype, union element a)
{
    return dtype_is_float(dtype) ? real_as_whole(a.real) : a.integer;
}

static inline bool dtype_is_tracked(enum dtype dtype)
{
    return dtype_table[dtype].class != CLASS_OTHER && dtype_table[dtype].class != CLASS_COMPLEX;
}
