/* The directory entries whose change would alter what a path leads to. */
#pragma once

#include "base/arena.h"

struct waypoint {
    const char *directory; /* With no link in it. */
    const char *name;      /* "" for every entry; NULL if `directory` is a file, followed itself. */
};

/* Set `arena` in a zeroed route before use. */
struct route {
    struct arena *arena;
    struct waypoint *waypoints;
    size_t count;
    bool is_remote; /* Some were left out, as inotify would be blind to them. */
};

void route_add(struct route *route, const char *directory, const char *name);
/*
 * Walks an absolute path as the kernel would. Adds each link on the way, the last entry or the
 * first that is missing, and with `every_step` the directories between.
 */
void route_follow(struct route *route, const char *path, bool every_step);
