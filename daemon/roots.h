/* The directories that the daemon watches, why, and with which options. */
#pragma once

#include "service/map.h"
#include "service/watch/params.h"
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

/* Watches the `path` of `watch`, which is copied, until `unwatch`; or replaces its options. */
struct root *roots_keep(struct roots *roots, const cJSON *watch);
void roots_unkeep(struct roots *roots, struct root *root);
/* Watches it for one more connection. A kept root above it has the say over the options. */
struct root *roots_hold(struct roots *roots, const cJSON *watch);
/* The nearest kept root at or above the path, or NULL. */
const struct root *roots_keeper(const struct roots *roots, const char *path);
/* The nearest kept root strictly above that one, or NULL. */
const struct root *roots_outer(const struct roots *roots, const struct root *root);
/* A kept root within or around that one which has other options for `check`, or NULL. */
const struct root *roots_rival(const struct roots *roots, const struct root *root);
/* Stops watching the root if it is neither kept nor held. */
void roots_prune(struct roots *roots, struct root *root);
/* Adds `roots`, a list of paths. */
void roots_list(const struct roots *roots, cJSON *object);
/* Without a word to the watcher. */
void roots_free(struct roots *roots);
