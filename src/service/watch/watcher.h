/* Follows directory trees, and checks each model in them once it has been written to its end. */
#pragma once

#include "service/answer.h"
#include "service/pool.h"

struct watched {
    const char *path;
    const char *root;       /* The nearest one above it. */
    struct answer *verdict; /* The latest settled result of `check`; NULL before the first. */
    int64_t verdict_time;   /* In seconds since 1970. */
    bool is_changing;       /* A newer verdict is on its way. */
};

enum { WATCH_SETTLE_MS = 3000 };

/* The callbacks run on the loop, and must not add, remove or close. */
struct watcher_options {
    /* How long a model that looks unfinished must stay unchanged before that is reported. */
    uint64_t settle_ms;
    bool only_polls;
    void (*on_verdict)(void *data, const struct watched *model);
    /* For a model that had a verdict. */
    void (*on_removed)(void *data, const char *path);
    /* Something that the user should know, such as a directory that cannot be read. */
    void (*on_notice)(void *data, const char *text);
    void *data;
};

struct watcher *watcher_new(uv_loop_t *loop, struct pool *pool,
                            const struct watcher_options *options);
/* No callback follows. The memory is freed as the loop runs dry. */
void watcher_close(struct watcher *watcher);

/*
 * `root` is absolute and in normal form, and need not exist yet. `params` is NULL or parameters of
 * `check` for its models, and is copied. Adding a root again replaces them.
 */
void watcher_add(struct watcher *watcher, const char *root, const cJSON *params);
void watcher_remove(struct watcher *watcher, const char *root);

/* In the order of their paths. */
void watcher_each(const struct watcher *watcher, void (*visit)(void *data, const struct watched *),
                  void *data);

/* Adds a {message} for each path that may hold models and cannot be read now. */
void watcher_list_problems(const struct watcher *watcher, cJSON *list);

struct watcher_load {
    size_t pending; /* Paths that are yet to be looked at, or to settle. */
    size_t polled;  /* Paths that inotify cannot cover. */
};

struct watcher_load watcher_load(const struct watcher *watcher);
