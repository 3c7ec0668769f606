/* Everything that the daemon's connections share. It knows nothing of sockets. */
#pragma once

#include "daemon/cache.h"
#include "daemon/roots.h"
#include "service/hook.h"

struct service_options {
    size_t cache_bytes;
    uint64_t settle_ms;
    bool only_polls;
    const char *store; /* The file for the watch list; NULL keeps none. */
    const cJSON *hook; /* For the roots that have none of their own; may be NULL. */
    /*
     * For fuzzing: `watch` validates its parameters and then does nothing, so that no input can
     * start a program or a walk over the disk.
     */
    bool never_watches;
    /* A client has asked the daemon to stop. Optional; it must not close the service there. */
    void (*on_shutdown)(void *data);
    void *data;
};

struct service {
    struct service_options options;
    uv_loop_t *loop;
    uint64_t started_ms;
    struct pool *pool;
    struct cache cache;
    struct roots roots;
    struct hooks *hooks;
    cJSON *store_problems; /* A {message} for what could not be restored from the watch list. */
    LIST_HEAD(, session) sessions;
    size_t n_sessions;
    size_t queued_bytes; /* Of the requests that have not been answered. */
};
