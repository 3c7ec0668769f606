/* What the many forms of attention have in common: projections that are split into heads. */
#pragma once

#include "shapes/expect.h"

/* A query, key or value, whichever way it is laid out. */
struct heads {
    struct dim batch, count, length, size;
};

/*
 * Reads [batch, heads, length, size], or [batch, length, heads * size] where the attribute `name`
 * gives the number of heads. False after a fault.
 */
bool read_heads(struct infer *in, uint32_t slot, const char *name, struct heads *heads);
/* The first three inputs, so read, fit each other. */
bool check_heads(struct infer *in, const struct heads *query, const struct heads *key,
                 const struct heads *value);
/* Two attributes that count the heads of the query, and of the key and the value. */
bool read_head_counts(struct infer *in, const char *query_name, int64_t *query, int64_t *shared);
/* The caches in that slot and the next, if present, fit the key and the value but for length. */
bool check_caches(struct infer *in, uint32_t slot, const struct heads *key,
                  const struct heads *value);
/* The length of the cache in that slot, or 0 if there is none. */
struct dim cache_length(struct infer *in, uint32_t slot, int axis);
/* Gives the output the shape [batch, heads, length, size]. */
void set_heads(struct infer *in, uint32_t output, const struct heads *heads, struct dim length);
