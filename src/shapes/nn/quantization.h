/* The scales and zero points that quantised operators take beside their data. */
#pragma once

#include "shapes/expect.h"

/* Each input from `first` to `last` that is present has a single value. */
bool expect_per_tensor(struct infer *in, uint32_t first, uint32_t last);
/* The input has a single value, or one for each of the `channels` that the input `data` has. */
bool expect_per_channel(struct infer *in, uint32_t slot, uint32_t data, struct dim channels);
/* Reads the block_size of ONNX Runtime's packed weights. If it is absent, `size` stays as it is. */
bool read_block_size(struct infer *in, int64_t *size);
