/* Gather, for the operators that build on it. */
#pragma once

#include "shapes/values/operands.h"

/* Gives output 0 its shape, and checks the axis and the indices. */
void infer_gather(struct infer *in, uint32_t data, uint32_t indices, int64_t axis);
