/* Which configuration applies to a model. */
#pragma once

#include "base/entry.h"

struct config {
    struct entry root;   /* Its item is NULL if there is none. */
    const char *file;    /* NULL for one that came in the request. */
    const char *subject; /* The model's path, as the patterns are to match it. */
    const char
        *foreign; /* A file that was passed over, because a stranger may have put it there. */
};

/*
 * Follows the `config` of `params`: a path, an object, or false for none. Without it, takes the
 * nearest file at or above the directory that holds `path`, and records each place it looked.
 */
struct config config_find(struct dependencies *dependencies, const cJSON *params, const char *path);
