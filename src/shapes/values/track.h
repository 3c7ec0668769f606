/*
 * Carrying contents from a node's inputs to its outputs. Each function needs the output's type and
 * shape in place, and leaves the output without contents when too little is known.
 */
#pragma once

#include "shapes/infer.h"
#include "shapes/values/arithmetic.h"

/* Computes in the type of that fact. */
static inline struct calculator calculator_for(const struct infer *in, const struct fact *fact)
{
    return (struct calculator){in->arena, in->pool, fact->dtype};
}

/* Gives a small output unknown elements, to be filled in. NULL for any other output. */
union element *track_elements(struct infer *in, struct fact *out, int *count);
/* A small output gets the elements of a progression listed. */
void track_spread(struct infer *in, struct fact *out, struct spread spread);
/* Every element is the same. */
void track_fill(struct infer *in, struct fact *out, union element value);
/* The output holds the same elements in the same order. */
void track_same(struct fact *out, const struct fact *source);
/* The output holds every element of the source, in any order and any number of times. */
void track_extremes(struct infer *in, struct fact *out, const struct fact *source);

/* How an axis of the output runs along an axis of the source, wrapping around at its end. */
struct view_axis {
    int source_axis; /* Negative to repeat. */
    int64_t start, step;
};

/* One entry for each axis of the output. False unless both are small and the source is listed. */
bool track_view(struct infer *in, struct fact *out, const struct fact *source,
                const struct view_axis *axes);
/* Repeats the source to fill the output, with the last axes aligned. */
void track_repeat(struct infer *in, struct fact *out, const struct fact *source);

/* Of small tensors: the position in `source` that broadcasts to that position in `out`. */
int broadcast_position(const struct fact *out, const struct fact *source, int position);
/* Of a small tensor: the number of elements in the axes from `axis` on. */
int elements_from_axis(const struct fact *fact, int axis);
/* Whether no axis but this one is longer than 1, so that row-major order runs along it. */
bool runs_along(const struct fact *fact, int axis);

/* Broadcasts `b` against `a`. `out` may be `a`. */
void track_binary(struct infer *in, struct fact *out, enum operation operation,
                  const struct fact *a, const struct fact *b);
void track_unary(struct infer *in, struct fact *out, enum operation operation,
                 const struct fact *a);
void track_cast(struct infer *in, struct fact *out, const struct fact *a);
