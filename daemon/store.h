/*
 * The watch list on disk: {"version": 1, "watches": [the parameters of each `watch` request]}.
 * A file that cannot be understood is never written over.
 */
#pragma once

#include "base/json.h"

/* The list, empty if there is no file yet; or NULL, and a `problem`. The arena owns both. */
cJSON *store_read(struct arena *arena, const char *file, const char **problem);
/*
 * Replaces the entry for `root`, or with a NULL `watch` removes it. Whatever else the file holds
 * stays, even if another daemon put it there meanwhile. NULL, or a problem for the caller to free.
 */
char *store_update(const char *file, const char *root, const cJSON *watch);
