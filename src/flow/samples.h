/* Where the samples of a batch lie in each tensor, and the nodes at which they meet. */
#pragma once

#include "flow/spot.h"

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

/* Whether the author says that a dimension counts samples. */
bool label_names_batch(const char *label);

static inline bool symbol_names_batch(const struct dim_pool *pool, size_t symbol)
{
    return label_names_batch(dim_symbol_at(pool, symbol)->label);
}

struct samples flow_samples(const struct inference *inference, size_t symbol);
/* The symbol of the input axes with that dim_param, or -1. */
int symbol_named(const struct inference *inference, const struct name *param);
