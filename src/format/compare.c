#include "format/compare.h"

#include "format/payload.h"

enum { COMPARED_BYTES = 128 << 10 };

bool tensors_have_one_shape(const struct tensor *a, const struct tensor *b)
{
    return a->rank == b->rank &&
           (!a->rank || memcmp(a->dims, b->dims, (size_t)a->rank * sizeof *a->dims) == 0);
}

bool payload_equal(struct arena *scratch, const struct tensor *a, const struct tensor *b)
{
    if (!a->is_readable || !b->is_readable || a->dtype != b->dtype || a->dtype == DTYPE_STRING ||
        !tensors_have_one_shape(a, b))
        return false;

    size_t length = (size_t)dtype_bytes(a->dtype, a->count);
    if (a->bytes && b->bytes)
        return memcmp(a->bytes, b->bytes, length) == 0;

    struct payload_reader *first = payload_open(scratch, a), *second = payload_open(scratch, b);
    size_t most = MIN(COMPARED_BYTES, (length + 16) & ~(size_t)15);
    uint8_t *bytes = arena_take(scratch, 2 * most);

    for (size_t size; (size = payload_next(first, bytes, most));)
        if (payload_next(second, bytes + most, most) != size ||
            memcmp(bytes, bytes + most, size) != 0)
            return false;
    return true;
}
