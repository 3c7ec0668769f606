/*
 * inotify, shared among any number of owners. libuv's own wrapper hides the closing of a written
 * file and the overflow of the queue, and the watcher needs both.
 */
#pragma once

#include "base/util.h"

#include <sys/inotify.h>
#include <uv.h>

/* What one owner listens to. Zeroed, it is empty. */
struct triggers {
    struct trigger *first;
    uint64_t digest; /* Equal for the same set. */
};

/* The callbacks must not add or clear triggers. */
struct notifier_events {
    /* `entry` is NULL unless the trigger is for a whole directory and the event for one entry. */
    void (*on_event)(void *owner, const char *entry, uint32_t mask);
    /* Events were lost: anything may have changed. */
    void (*on_overflow)(void *data);
    void *data;
};

struct notifier *notifier_new(uv_loop_t *loop, const struct notifier_events *events);
/* Every trigger must have been cleared. */
void notifier_close(struct notifier *notifier);

/*
 * Listens to one name in a directory, or with "" to all. With NULL, `directory` is a file, whose
 * writes are heard under whichever name they are made. 0 or a negative errno.
 */
int notifier_add(struct notifier *notifier, struct triggers *triggers, void *owner,
                 const char *directory, const char *name);
void notifier_clear(struct notifier *notifier, struct triggers *triggers);
