#pragma once

#include "model/tensor.h"

/* Whether both have one type, one shape and the same bytes. False for strings and if unreadable. */
bool payload_equal(struct arena *arena, const struct tensor *a, const struct tensor *b);
