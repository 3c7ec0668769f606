/* Writes dims in Python's syntax. */
#pragma once

#include "base/buffer.h"
#include "dims/expr.h"

struct writer {
    struct dim_pool *pool;
    struct buffer text;
    size_t limit; /* It stops soon after the text is this long. */
    /* If set, asked for each part: a name to write in its place, or NULL to write it out. */
    const char *(*rename)(void *data, uint32_t expr);
    void *data;
};

/* "?" when unknown. `rename` is not asked for the dim itself, only for its parts. */
void write_dim(struct writer *writer, struct dim a);
