/* A model in protobuf, through random edits. */
#include "base/hash.h"
#include "libfuzzer.h"
#include "scramble.h"
#include "scratch.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = calloc(1, sizeof *arena);
    jmp_buf escape;

    scratch_enter();
    if (!arena)
        return 0;
    arena->escape = &escape;
    if (!setjmp(escape) && scramble(&(struct dice){arena, hash_bytes(data, size, 0)}, data, size))
        abort();
    arena_free(arena);
    free(arena);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    return mutate_in_place(mutate_protobuf, data, size, most, seed);
}
