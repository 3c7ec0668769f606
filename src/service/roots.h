/* The directories that the daemon watches, why, and with which options. */
#pragma once

#include "service/map.h"
#include "service/watch/watcher.h"

struct root {
    char *path;
    cJSON *watch;   /* The parameters of its `watch` request. */
    bool is_kept;   /* Until `unwatch`. */
    size_t holders; /* Connections that want it for as long as they last. */
};

struct roots {
    struct map by_path;
    struct watcher *watcher;
};

/*
 * What is wrong with the options in the parameters of a `watch`, for the caller to free; or NULL.
 */
char *watch_fault(const cJSON *watch);
/* Those of its parameters that are for `check`. The caller deletes them. */
cJSON *watch_check_params(const cJSON *watch);

/* Watches the `path` of `watch`, which is copied, or replaces its options. */
struct root *roots_add(struct roots *roots, const cJSON *watch);
/* The nearest kept root at or above the path, or NULL. */
const struct root *roots_keeper(const struct roots *roots, const char *path);
/* Stops watching the root if it is neither kept nor held. */
void roots_prune(struct roots *roots, struct root *root);
/* Adds `roots`, a list of paths. */
void roots_list(const struct roots *roots, cJSON *object);
/* Without a word to the watcher. */
void roots_free(struct roots *roots);
