/* Where the samples of a batch lie in each tensor, and the nodes at which they meet. */
#pragma once

#include "flow/symbols.h"

/* A Reshape whose shape has a number where the batch belongs, so that its -1 takes the samples. */
struct fold {
    const struct node *node; /* NULL for none. */
    int entry;
    int64_t stored;
    struct dim size; /* What the entry stands for. */
};

/* The first node on some path at which an element comes to rest on several samples. */
struct mixing {
    const struct node *node;
    uint32_t slot;
    int axis;
    bool is_alone;                    /* The axis holds nothing but the batch. */
    struct fold fold;                 /* What put the samples on that axis, if a stored size did. */
    const struct declaration *output; /* One that it reaches, which has a part for each sample. */
};

struct samples {
    size_t symbol;
    struct mixing *mixings;
    size_t n_mixings;
    struct fold *folds;
    size_t n_folds;
    /* The first node past which the samples could not be told apart, or that mixes them. */
    const struct node *lost_at;
};

struct samples flow_samples(const struct inference *inference, size_t symbol);
