/* Which values a converter could compute ahead of time. */
#pragma once

#include "shapes/inference.h"

/* In this order, so that the least of several is their conjunction. */
enum truth { TRUTH_NO, TRUTH_UNDECIDED, TRUTH_YES };

static inline enum truth truth_of(bool holds)
{
    return holds ? TRUTH_YES : TRUTH_NO;
}

/* Of a comparison of sizes. */
static inline enum truth truth_of_dim(struct dim holds)
{
    return dim_is_const(holds) ? truth_of(holds.constant) : TRUTH_UNDECIDED;
}

/* Whether it is an initializer or the output of a Constant node. */
enum truth is_constant(const struct value *value);
/* Whether every axis from `first_axis` on has a fixed size. */
enum truth is_static(const struct inference *inference, const struct value *value, int first_axis);

/* What a value may be computed from, besides constants. */
enum basis { BASIS_NOTHING, BASIS_FIXED_SHAPES, BASIS_SHAPES };

/* A byte for each value, by id, for follows_from. */
const uint8_t *find_bases(const struct inference *inference);
enum truth follows_from(uint8_t bases, enum basis basis);
/* Exporters write "to the end" as the largest integer, and any large one does as well. */
bool is_only_a_slice_bound(const struct value *value);

/* What an attribute such as `strides` says of one axis. */
static inline int64_t attr_item(const struct attr *attr, int index, int64_t fallback)
{
    return attr_holds(attr, ATTR_INTS) && !attr_is_in_file(attr) && index < (int)attr->count
               ? attr->ints[index]
               : fallback;
}
