/* What the files of this directory keep for one job. */
#pragma once

#include "weights/weights.h"

/* Without padding, since it is hashed. */
struct channel_key {
    uint64_t tensor;
    int64_t channels, inner;
    float offset, unused;
};

struct weights {
    struct arena *arena;
    const struct model *model;
    struct scan_options options;
    bool skips_large, has_missed;
    struct tensor_stats *stats;
    uint32_t *entry_of_tensor; /* By tensor id: an index into `stats` plus one, or 0. */
    struct arena *scratch;
    struct names channel_keys;
    struct channel_sums **channel_sums; /* By the id of the key. */
    size_t n_channel_sums;
};

/* Empty, and valid until the next call. */
struct arena *weights_scratch(struct weights *weights);
