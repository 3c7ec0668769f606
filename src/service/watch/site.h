/*
 * The watcher's insides. Each directory and model is a site in a tree. An event never changes the
 * tree: it only says that a site needs a visit, and the visit finds out what is there now. So
 * events that are lost, repeated or out of date do no harm, and polling is just visiting on a
 * timer.
 */
#pragma once

#include "service/map.h"
#include "service/watch/notifier.h"
#include "service/watch/settle.h"
#include "service/watch/visit.h"
#include "service/watch/watcher.h"

enum { POLL_MS = 1000 };

struct site {
    char *path;
    struct watcher *watcher;
    struct site *parent; /* NULL for a root that is not within another. */
    LIST_HEAD(, site) children;
    LIST_ENTRY(site) siblings;
    cJSON *params; /* Of a root, and only of a root. */

    uv_timer_t timer; /* Until the next visit. */
    struct visit *visit;
    enum priority priority;
    bool must_read;  /* Whatever the stamps say. */
    bool is_stirred; /* There has been an event since the last visit. */

    enum sighting sighting;
    struct triggers triggers;
    bool is_polled;
    struct stamp identity;
    int error; /* As in its last visit. */
    struct settling settling;
    struct answer *verdict;
    int64_t verdict_time;
};

struct watcher {
    uv_loop_t *loop;
    struct pool *pool;
    struct watcher_options options;
    struct notifier *notifier;
    struct mounts *mounts;
    void (*after_visit)(struct task *task); /* Applies what a visit found. */
    struct map sites;
    uv_timer_t poll_timer;
    size_t n_polled;
    bool is_closing, has_told_of_exhaustion;
};

struct site *site_new(struct watcher *watcher, const char *path);
/* The child of that name. With `creates`, a new one if need be, which is then due for a visit. */
struct site *site_child(struct site *folder, const char *name, bool creates);
/* With all below it. A root is only detached: it is watched in its own right. */
void site_drop(struct site *site);
void site_drop_children(struct site *site);
/* Announces the model's removal, if it had a verdict. */
void site_forget_verdict(struct site *site);
const struct site *site_root(const struct site *site);

/* Replaces any visit that is planned or under way. */
void site_schedule(struct site *site, uint64_t delay_ms, enum priority priority);
/* Checks everything at and below the site afresh. */
void site_reread(struct site *site);
void site_set_polled(struct site *site, bool is_polled);
bool site_is_pending(const struct site *site);
