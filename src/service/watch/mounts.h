/* Tells when a file system is mounted or unmounted, which inotify does not. */
#pragma once

#include <uv.h>

/* NULL where the kernel offers no list of mounts. A burst of changes gives one call. */
struct mounts *mounts_follow(uv_loop_t *loop, void (*on_change)(void *data), void *data);
/* Accepts NULL. */
void mounts_close(struct mounts *mounts);
