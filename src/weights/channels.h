/* A second look at a weight, channel by channel. */
#pragma once

#include "weights/weights.h"

/* Of a channel's positive elements, and of its negative ones. */
struct channel_sums {
    float above, below;
};

/*
 * The sums for each channel of a tensor that is laid out as [any, channels, inner], after `offset`
 * is taken from each element. They are kept. NULL unless the tensor is known, real and finite.
 */
const struct channel_sums *weights_channels(struct weights *weights, const struct tensor *tensor,
                                            int64_t channels, int64_t inner, float offset);
