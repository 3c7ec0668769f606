/* A run's checkpoints have the same findings over and over, so `watch` shows what has changed. */
#pragma once

#include "base/json.h"
#include "service/map.h"

/* How a verdict differs from the last one on the same path, or on one that differs only in numbers.
 */
struct change {
    const char *previous; /* That path; NULL if there was none. */
    cJSON *fresh, *gone;  /* Each has `diagnostics`, as a result does. */
    int64_t n_same;
};

/* Remembers the verdict in `series`, which starts zeroed. The arena owns what is returned. */
struct change series_compare(struct map *series, struct arena *arena, const char *path,
                             const cJSON *verdict);
void series_free(struct map *series);
