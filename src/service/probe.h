/* What the kernel can tell about whether a file is finished and whether we would see it change. */
#pragma once

#include "base/stamp.h"

/* A network or user-space file system, which can change with no inotify event. */
bool path_is_remote(const char *path);
bool fd_is_remote(int fd);

enum writers {
    WRITERS_NONE,
    WRITERS_UNKNOWN, /* Another user's file, or a remote one. */
    WRITERS_SOME,
};

/* Whether any process has the local file open, or mapped, for writing. `fd` is read-only. */
enum writers fd_writers(int fd);

/* The wall clock, as stamps have it. */
int64_t wall_clock_ns(void);
/* Whether a write after `moment_ns` could have left the file with this same stamp. */
bool stamp_is_racy(struct stamp stamp, int64_t moment_ns);
