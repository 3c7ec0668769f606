/* Recent answers, bounded in bytes. Each is checked against its files whenever it is used. */
#pragma once

#include "service/answer.h"
#include "service/map.h"

#include <sys/queue.h>

struct cache {
    struct map entries;
    TAILQ_HEAD(, cache_entry) by_use; /* The least recent first. */
    size_t bytes, capacity;
    uint64_t hits, misses;
};

void cache_init(struct cache *cache, size_t capacity);
void cache_clear(struct cache *cache);

/* A current answer, good until the next call, or NULL. `key` may be NULL. */
const struct answer *cache_find(struct cache *cache, const char *key);
/* Takes a reference, if the answer is one that can safely be used again. */
void cache_offer(struct cache *cache, struct answer *answer);
