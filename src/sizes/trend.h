/* How a truth value goes on as some symbols grow in equal steps. */
#pragma once

#include "dims/expr.h"

struct trend {
    const struct dim_pool *pool;
    const int64_t *values; /* Of every symbol, at the start. */
    uint32_t moving[2];    /* The symbols that grow; may be the same. */
    int64_t stride;

    /* Each call of trend_follow only lowers, raises or sets these. */
    int64_t horizon;  /* The result stays the same for this many strides. */
    int64_t multiple; /* Above 1: `horizon` is void until the stride is this many times longer. */
    bool is_curved;   /* `horizon` is void, whatever the stride. */
    int64_t steps;
};

/* The truth value at the start; true where it cannot be computed. */
bool trend_follow(struct trend *trend, struct dim condition);
