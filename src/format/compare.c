#include "format/compare.h"

#include "format/payload.h"

bool payload_equal(struct arena *arena, const struct tensor *a, const struct tensor *b)
{
    uint8_t first[4096], second[sizeof first];

    if (!a->is_readable || !b->is_readable || a->dtype != b->dtype || a->dtype == DTYPE_STRING ||
        a->rank != b->rank ||
        (a->rank && memcmp(a->dims, b->dims, (size_t)a->rank * sizeof *a->dims) != 0))
        return false;

    struct payload_reader *readers[] = {payload_open(arena, a), payload_open(arena, b)};
    for (size_t size; (size = payload_next(readers[0], first, sizeof first));)
        if (payload_next(readers[1], second, sizeof second) != size ||
            memcmp(first, second, size) != 0)
            return false;
    return true;
}
