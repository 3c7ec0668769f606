/* Shape functions that also serve the quantised forms of their operators. They set output 0. */
#pragma once

#include "shapes/values/operands.h"

/* Joins the inputs `first`, `first + step` and so on along the node's `axis`. */
void infer_concat(struct infer *in, uint32_t first, uint32_t step);
/* Reduces input 0 as the `axes` and `keepdims` attributes say. */
void infer_reduce(struct infer *in);
/* Checks the axis and the indices too. */
void infer_gather(struct infer *in, uint32_t data, uint32_t indices, int64_t axis);
