/* Statistics of a stretch of one payload. Neighbouring stretches join, so threads can share it. */
#pragma once

#include "weights/weights.h"

struct summary {
    struct tensor_stats stats; /* Less the runs of zeros at either end, which may go on. */
    uint64_t start, size;      /* In bytes. */
    uint64_t leading_zeros, trailing_zeros;
};

/* Takes in the bytes that follow. `size` is a multiple of 16 unless the payload ends there. */
void summary_add(struct summary *summary, const struct tensor *tensor, const uint8_t *bytes,
                 size_t size);
void summary_join(struct summary *summary, const struct summary *next);
/* Once it covers the whole payload. */
struct tensor_stats summary_finish(struct summary summary);
