/* What is known of a tensor's elements. Only value tracking looks inside `struct contents`. */
#pragma once

#include "dims/dim.h"
#include "model/model.h"

struct contents;
struct fact;

/* Cheap: a payload is read only when asked for. NULL if the tensor is not readable. */
const struct contents *contents_of_tensor(struct arena *arena, const struct tensor *tensor);
/* Integer or boolean elements in row-major order; any may be unknown. Keeps the array. */
const struct contents *contents_of_dims(struct arena *arena, const struct dim *elements,
                                        size_t count);
/* The elements of small tensors of one type, one after another; else NULL. */
const struct contents *contents_in_a_row(struct arena *arena, const struct fact *parts,
                                         size_t count);
/*
 * What is true of both, which have the same shape; NULL for nothing. Joining the result with more
 * gives the same pointer back unless something is lost, so a fixed point shows by comparison.
 */
const struct contents *contents_join(struct arena *arena, const struct fact *a,
                                     const struct fact *b);

/* The stored tensor whose elements these are, perhaps reshaped or passed along; else NULL. */
const struct tensor *fact_tensor(const struct fact *fact);
/* The elements of a small integer or boolean tensor, any of which may be unknown; else NULL. */
const struct dim *fact_elements(const struct fact *fact, size_t *count);
/* The elements of a small numeric tensor if all are constants; else NULL. */
const double *fact_reals(struct arena *arena, const struct fact *fact, size_t *count);
/*
 * The least and greatest element of a non-empty integer tensor. Both are attained, so an index
 * check on them is a proof. Either may come back unknown.
 */
void fact_extremes(struct dim_pool *pool, const struct fact *fact, struct dim *least,
                   struct dim *greatest);
