/* Reads by position. Nothing is mapped: a file that shrinks under a mapping raises SIGBUS. */
#pragma once

#include "base/stamp.h"
#include "model/tensor.h"

/* The bytes that the caller holds in place of that file; NULL if there are none. */
struct source *source_held(const struct dependencies *dependencies, const char *path);

/* Refuses the job if the read fails or falls short. */
void source_read(struct arena *arena, const struct source *source, uint64_t offset, void *out,
                 size_t length);

/* For any thread. Returns 0 or a negative errno, which is -ENODATA for a read that falls short. */
int source_try_read(const struct source *source, uint64_t offset, void *out, size_t length);
_Noreturn void source_refuse(struct arena *arena, int error);
