/* Dims in four bytes each, since a profile keeps eight or so for every node. */
#pragma once

#include "dims/dim.h"

/* Zeroed, it is unknown. */
struct amount {
    uint32_t code; /* Twice a small constant, plus one; or twice a place in the table, from 1. */
};

/* Set `arena` in a zeroed one. */
struct amounts {
    struct arena *arena;
    struct dim *table;
    uint32_t count;
    struct amount recent[1024]; /* By hash. Layers repeat, so this keeps the table short. */
};

#define AMOUNT_ZERO ((struct amount){1})

static inline struct dim amount_dim(const struct amounts *amounts, struct amount amount)
{
    if (amount.code & 1)
        return dim_const(amount.code >> 1);
    return amount.code ? amounts->table[amount.code / 2 - 1] : DIM_UNKNOWN;
}

struct amount amount_in_table(struct amounts *amounts, struct dim dim);

static inline struct amount amount_of(struct amounts *amounts, struct dim dim)
{
    if (dim_is_const(dim) && (uint64_t)dim.constant <= INT32_MAX)
        return (struct amount){(uint32_t)dim.constant * 2 + 1};
    return amount_in_table(amounts, dim);
}

/* Makes each what it is with those values for the symbols. If one has no value, none changes. */
bool amounts_evaluate(struct amounts *amounts, struct dim_pool *pool, const int64_t *values);
