/* A file that appears under its name whole, or not at all. */
#pragma once

#include "model/tensor.h"

struct draft {
    struct arena *arena;
    const char *target;
    const char *temporary; /* Its name meanwhile, if it has one. */
    struct source source;  /* Open for reading and writing. */
};

/* In the directory of `target`. It is gone when the arena is reset. Failures refuse the job. */
struct draft *draft_open(struct arena *arena, const char *target);
/* Takes the result of writing to source.fd: the size, or a negative errno. */
void draft_finish(struct draft *draft, int64_t written);
/* Flushes it to the disk, and puts it in the place of the target, with the target's permissions. */
void draft_publish(struct draft *draft);
