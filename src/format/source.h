/* Reads by position. Nothing is mapped: a file that shrinks under a mapping raises SIGBUS. */
#pragma once

#include "model/tensor.h"

/* Refuses the job if the read fails or falls short. */
void source_read(struct arena *arena, const struct source *source, uint64_t offset, void *out,
                 size_t length);

/* For any thread. Returns 0 or a negative errno, which is -ENODATA for a read that falls short. */
int source_try_read(const struct source *source, uint64_t offset, void *out, size_t length);
_Noreturn void source_refuse(struct arena *arena, int error);
