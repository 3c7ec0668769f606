#pragma once

#include "weights/weights.h"

/* Small enough to stay in the processor's cache between the read and the look. */
enum { SCAN_BUFFER = 256 << 10 };

/* Streams the tensors, which are readable and hold no strings. Returns their statistics. */
struct tensor_stats *scan_tensors(struct arena *arena, const struct scan_options *options,
                                  const struct tensor *const *tensors, size_t count,
                                  struct errand meanwhile);
