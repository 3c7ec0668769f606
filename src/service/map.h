/* An ordered set of structs whose first member is a string, their key. It owns none of them. */
#pragma once

#include "base/util.h"

/* A zeroed map is empty. */
struct map {
    void *tree;
    size_t count;
};

void *map_find(const struct map *map, const char *key);
/* The key must be new. */
void map_add(struct map *map, void *item);
void map_remove(struct map *map, void *item);
/* NULL if the map is empty. */
void *map_any(const struct map *map);
/* In the order of the keys. `visit` must not add or remove. */
void map_each(const struct map *map, void (*visit)(void *item, void *data), void *data);
