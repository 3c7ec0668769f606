#include "daemon/cache.h"

#include "service/heap.h"

/* The loop thread looks at every file of an answer, so they must be local and not too many. */
enum { MOST_DEPENDENCIES = 2048 };

struct cache_entry {
    const char *key;
    struct answer *answer;
    TAILQ_ENTRY(cache_entry) link;
};

void cache_init(struct cache *cache, size_t capacity)
{
    *cache = (struct cache){.capacity = capacity};
    TAILQ_INIT(&cache->by_use);
}

static void evict(struct cache *cache, struct cache_entry *entry)
{
    map_remove(&cache->entries, entry);
    TAILQ_REMOVE(&cache->by_use, entry, link);
    cache->bytes -= answer_bytes(entry->answer);
    answer_release(entry->answer);
    free(entry);
}

static void shrink(struct cache *cache, size_t bytes)
{
    struct cache_entry *next = TAILQ_FIRST(&cache->by_use);

    for (struct cache_entry *entry; (entry = next) && cache->bytes > bytes;) {
        next = TAILQ_NEXT(entry, link);
        evict(cache, entry);
    }
}

void cache_clear(struct cache *cache)
{
    shrink(cache, 0);
}

const struct answer *cache_find(struct cache *cache, const char *key)
{
    struct cache_entry *entry = key ? map_find(&cache->entries, key) : NULL;

    if (!entry)
        return NULL;
    if (!answer_is_current(entry->answer)) {
        evict(cache, entry);
        return NULL;
    }
    TAILQ_REMOVE(&cache->by_use, entry, link);
    TAILQ_INSERT_TAIL(&cache->by_use, entry, link);
    cache->hits++;
    return entry->answer;
}

/* The advice on missing data rests on every file beside it, and those have no stamps. */
static bool is_reusable(const struct answer *answer)
{
    return answer->key && !answer->error && answer->is_provable && !answer->is_remote &&
           answer->n_dependencies <= MOST_DEPENDENCIES && !answer_lacks_data(answer);
}

void cache_offer(struct cache *cache, struct answer *answer)
{
    struct cache_entry *entry = answer->key ? map_find(&cache->entries, answer->key) : NULL;
    size_t bytes = answer_bytes(answer);

    if (entry)
        evict(cache, entry);
    if (!is_reusable(answer) || bytes > cache->capacity / 2)
        return;

    shrink(cache, cache->capacity - bytes);
    entry = HEAP_NEW(struct cache_entry);
    entry->key = answer->key;
    entry->answer = answer_hold(answer);
    map_add(&cache->entries, entry);
    TAILQ_INSERT_TAIL(&cache->by_use, entry, link);
    cache->bytes += bytes;
}
