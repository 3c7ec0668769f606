/* One stored element as a number, and its place in its tensor. */
#pragma once

#include "model/model.h"

/* Complex elements are read as pairs of reals: their parts. Any other element is one part. */
enum dtype dtype_of_parts(enum dtype dtype);
uint64_t tensor_part_count(const struct tensor *tensor);
/* The coordinates of the element that has part `index`, and the same as text: "[3,0,17]". */
const int64_t *tensor_position(struct arena *arena, const struct tensor *tensor, uint64_t index);
const char *position_text(struct arena *arena, const struct tensor *tensor, uint64_t index);

void elements_as_reals(enum dtype dtype, const void *bytes, size_t count, double *out);
/* Element `index` of bytes laid out as raw_data. */
double element_real(enum dtype dtype, const void *bytes, size_t index);
int64_t element_int(enum dtype dtype, const void *bytes, size_t index);
/* The value of a floating type that has those bits. */
double real_from_bits(enum dtype dtype, uint64_t bits);
