/* Whether two stored tensors are the same. */
#pragma once

#include "model/tensor.h"

bool tensors_have_one_shape(const struct tensor *a, const struct tensor *b);
/*
 * Whether both have one type, one shape and the same bytes. False for strings and if unreadable.
 * It leaves its buffers in `scratch`.
 */
bool payload_equal(struct arena *scratch, const struct tensor *a, const struct tensor *b);
