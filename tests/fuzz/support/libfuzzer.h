/* What libFuzzer calls in a target, and what it offers one. */
#pragma once

#include "mutate.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

/* For LLVMFuzzerCustomMutator: mostly the given mutator, and otherwise libFuzzer's own. */
static inline size_t mutate_in_place(mutator *mutate, uint8_t *data, size_t size, size_t most,
                                     unsigned seed)
{
    struct arena arena = {0};
    struct buffer changed = {0};

    if (seed % 6)
        changed = mutate(&(struct dice){&arena, seed}, (const char *)data, size);

    bool fits = changed.length && changed.length <= most;
    if (fits)
        memcpy(data, changed.data, changed.length);
    arena_free(&arena);
    return fits ? changed.length : LLVMFuzzerMutate(data, size, most);
}
