/* A file that appears under its name whole, or not at all. Failures are negative errnos. */
#pragma once

#include "base/arena.h"

struct replacement {
    struct arena *arena;
    const char *target;
    const char *temporary; /* Its name meanwhile, if it has one. */
    int fd;                /* Open for reading and writing; or the failure to open it. */
};

/* In the directory of `target`. Unless published, it is gone when the arena is reset. */
struct replacement *replacement_open(struct arena *arena, const char *target);
/* Lets no one in whom the file at `template` keeps out. */
void replacement_limit_access(struct replacement *file, const char *template);
/* Gives it the contents of an open file without copying them. False if the file system cannot. */
bool replacement_clone(struct replacement *file, int from);
/* Zeros become a hole, where the file system has those. */
int replacement_append(struct replacement *file, const uint8_t *bytes, size_t length);
/* Flushes it to the disk and gives it its name, which must be free. */
int replacement_publish_new(struct replacement *file);
/* Flushes it to the disk, and puts it in the place of the target, with the target's owner,
 * permissions and extended attributes. Only a regular file or a link to one is replaced. */
int replacement_publish(struct replacement *file);

/* Both steps, for a small file. If `path` is a link, it stays one. */
int file_replace(struct arena *arena, const char *path, const void *bytes, size_t length);
