/* A file being written, which the loader can read back before it is published. */
#pragma once

#include "base/replace.h"
#include "model/tensor.h"

struct draft {
    struct arena *arena;
    struct replacement *file;
    struct source source;
};

/* Failures refuse the job. */
struct draft *draft_open(struct arena *arena, const char *target);
/* Takes the result of writing to source.fd: the size, or a negative errno. */
void draft_finish(struct draft *draft, int64_t written);
/* A new file lets no one in whom the file that it was made from keeps out. */
void draft_publish(struct draft *draft, const char *original);
