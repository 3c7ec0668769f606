/* The shape that several inputs broadcast to, and why they do not. */
#include "shapes/expect.h"
#include "shapes/infer.h"

/* Sets the size that two broadcast to; unknown if they cannot. */
static bool broadcast_axis(struct infer *in, struct dim *size, struct dim other)
{
    if (dim_is(other, 1) || dim_same(*size, other))
        return true;
    if (dim_is(*size, 1)) {
        *size = other;
        return true;
    }

    bool fits = infer_require(in, dim_can_broadcast(in->pool, *size, other));
    *size = fits ? dim_broadcast(in->pool, *size, other) : DIM_UNKNOWN;
    return fits;
}

bool infer_broadcast_into(struct infer *in, struct dim *result, int *result_rank,
                          const struct dim *dims, int rank)
{
    int added = MAX(rank - *result_rank, 0);
    bool fits = true;

    if (added) {
        memmove(result + added, result, (size_t)*result_rank * sizeof *result);
        memcpy(result, dims, (size_t)added * sizeof *result);
        *result_rank = rank;
    }
    for (int i = added; i < rank; i++)
        fits &= broadcast_axis(in, &result[*result_rank - rank + i], dims[i]);
    return fits;
}

/* The axis, counted from the end, on which two inputs are sure to clash; else 0. */
static int clashing_axis(struct infer *in, const struct fact *a, const struct fact *b)
{
    for (int i = 1; i <= MIN(a->rank, b->rank); i++)
        if (dim_is(dim_can_broadcast(in->pool, a->dims[a->rank - i], b->dims[b->rank - i]), 0))
            return -i;
    return 0;
}

/* The input at `slots[last]` does not fit those before it. */
static void fail_broadcast(struct infer *in, const uint32_t *slots, size_t last)
{
    uint32_t first = slots[0], second = slots[last];
    int axis = 0;

    for (size_t i = 0; i < last && !axis; i++) {
        axis = clashing_axis(in, infer_input(in, slots[i]), infer_input(in, second));
        first = axis ? slots[i] : first;
    }

    const char *where = "";
    if (axis)
        where = arena_printf(in->arena, ": axis %d is %s in one and %s in the other", axis,
                             dim_text(in->pool, infer_input_dim(in, first, axis)),
                             dim_text(in->pool, infer_input_dim(in, second, axis)));

    struct finding *finding =
        infer_fail(in, FAULT_BROADCAST, "shapes %s and %s do not broadcast%s",
                   infer_shape_text(in, first), infer_shape_text(in, second), where);
    infer_blame(in, finding, first);
    infer_blame(in, finding, second);
    advise_channel_shape(in, finding, first, infer_input(in, second)->dims, rank_of(in, second));
    advise_channel_shape(in, finding, second, infer_input(in, first)->dims, rank_of(in, first));
}

/* Most results are shaped like one of the inputs, and can share its array. */
static void set_shared_shape(struct infer *in, uint32_t output, const uint32_t *slots, size_t count,
                             const struct dim *dims, int rank)
{
    for (size_t i = 0; i < count; i++) {
        const struct fact *input = infer_input(in, slots[i]);
        int same = 0;

        while (input->rank == rank && same < rank && dim_same(input->dims[same], dims[same]))
            same++;
        if (input->rank == rank && same == rank) {
            infer_copy_shape(in, output, slots[i]);
            return;
        }
    }
    infer_set_shape(in, output, dims, rank);
}

bool infer_broadcast_inputs(struct infer *in, uint32_t output, const uint32_t *slots, size_t count)
{
    struct dim dims[LIMIT_RANK];
    int rank = 0;
    bool is_known = true;

    for (size_t i = 0; i < count; i++) {
        const struct fact *input = infer_input(in, slots[i]);

        if (input->rank < 0) {
            is_known &= !infer_has_input(in, slots[i]);
        } else if (!infer_broadcast_into(in, dims, &rank, input->dims, input->rank)) {
            fail_broadcast(in, slots, i);
            return false;
        }
    }
    if (is_known)
        set_shared_shape(in, output, slots, count, dims, rank);
    return true;
}
