/* Which values a converter could compute ahead of time. */
#pragma once

#include "shapes/inference.h"

/* In this order, so that the least of several is their conjunction. */
enum truth { TRUTH_NO, TRUTH_UNDECIDED, TRUTH_YES };

static inline enum truth truth_of(bool holds)
{
    return holds ? TRUTH_YES : TRUTH_NO;
}

/* Whether it is an initializer or the output of a Constant node. */
enum truth is_constant(const struct value *value);
/* Whether every axis from `first_axis` on has a fixed size. */
enum truth is_static(const struct inference *inference, const struct value *value, int first_axis);

/*
 * By value id, an `enum truth`: whether it follows from constants and shapes alone. Unless
 * `takes_any_shape`, those must be fixed.
 */
const uint8_t *find_foldable_values(const struct inference *inference, bool takes_any_shape);
/* Exporters write "to the end" as the largest integer, and any large one does as well. */
bool is_only_a_slice_bound(const struct value *value);
