#include "service/map.h"

#include "service/heap.h"

#include <search.h>

struct walk {
    void (*visit)(void *item, void *data);
    void *data;
};

static int compare_keys(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void *item_of(const void *tree_node)
{
    return tree_node ? *(void *const *)tree_node : NULL;
}

void *map_find(const struct map *map, const char *key)
{
    return item_of(tfind(&key, &map->tree, compare_keys));
}

void map_add(struct map *map, void *item)
{
    must(tsearch(item, &map->tree, compare_keys));
    map->count++;
}

void map_remove(struct map *map, void *item)
{
    tdelete(item, &map->tree, compare_keys);
    map->count--;
}

void *map_any(const struct map *map)
{
    return item_of(map->tree);
}

static void step(const void *tree_node, VISIT when, void *data)
{
    const struct walk *walk = data;

    if (when == postorder || when == leaf)
        walk->visit(item_of(tree_node), walk->data);
}

void map_each(const struct map *map, void (*visit)(void *item, void *data), void *data)
{
    twalk_r(map->tree, step, &(struct walk){visit, data});
}
