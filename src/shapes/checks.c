/* The checks that many operators share. */
#include "shapes/infer.h"

bool infer_check_rank(struct infer *in, uint32_t slot, int lowest, int highest)
{
    int rank = infer_input(in, slot)->rank;

    if (rank < 0 || (rank >= lowest && rank <= highest))
        return true;

    const char *expected;
    if (lowest == highest)
        expected = arena_printf(in->arena, "%d", lowest);
    else if (highest >= LIMIT_RANK)
        expected = arena_printf(in->arena, "at least %d", lowest);
    else
        expected = arena_printf(in->arena, "%d %s %d", lowest, highest == lowest + 1 ? "or" : "to",
                                highest);
    infer_blame(in,
                infer_fail(in, FAULT_INPUT_RANK, "%s has rank %d, expected %s",
                           infer_input_name(in, slot), rank, expected),
                slot);
    return false;
}

static bool fail_shape(struct infer *in, enum fault fault, uint32_t slot, const char *relation,
                       const char *expected)
{
    infer_blame(in,
                infer_fail(in, fault, "%s has shape %s, %s %s", infer_input_name(in, slot),
                           infer_shape_text(in, slot), relation, expected),
                slot);
    return false;
}

bool infer_check_shape(struct infer *in, enum fault fault, uint32_t slot, const struct dim *dims,
                       int rank)
{
    const struct fact *input = infer_input(in, slot);
    bool fits = input->rank < 0 || input->rank == rank;

    for (int i = 0; fits && i < input->rank; i++)
        fits = !dim_is_known(dims[i]) || infer_require_equal(in, input->dims[i], dims[i]);
    return fits || fail_shape(in, fault, slot, "expected", dims_text(in->pool, dims, rank));
}

bool infer_check_scalar(struct infer *in, uint32_t slot)
{
    const struct fact *input = infer_input(in, slot);

    for (int i = 0; i < input->rank; i++)
        if (!infer_require_equal(in, input->dims[i], dim_const(1)))
            return fail_shape(in, FAULT_SHAPE_MISMATCH, slot, "expected", "a single element");
    return true;
}

bool infer_check_axis(struct infer *in, const char *what, int64_t axis, int rank, int *resolved)
{
    if (rank < 0) {
        *resolved = axis >= 0 && axis < LIMIT_RANK ? (int)axis : 0;
        return true;
    }
    if (axis >= -rank && axis < rank) {
        *resolved = (int)(axis < 0 ? axis + rank : axis);
        return true;
    }

    struct finding *finding;
    if (rank == 0)
        finding = infer_fail(in, FAULT_AXIS_OUT_OF_RANGE,
                             "%s is %" PRId64 ", but a scalar has no axes", what, axis);
    else
        finding = infer_fail(in, FAULT_AXIS_OUT_OF_RANGE, "%s is %" PRId64 ", expected %d to %d",
                             what, axis, -rank, rank - 1);
    infer_blame(in, finding, 0);
    *resolved = 0;
    return false;
}

static bool stretches_to(struct infer *in, struct dim size, struct dim target)
{
    if (dim_is(size, 1) || dim_same(size, target))
        return true;
    return infer_require(
        in, dim_or(in->pool, dim_eq(in->pool, size, dim_const(1)), dim_eq(in->pool, size, target)));
}

bool infer_check_broadcast_to(struct infer *in, enum fault fault, uint32_t slot,
                              const struct dim *dims, int rank)
{
    const struct fact *input = infer_input(in, slot);

    if (rank < 0)
        return true;

    bool fits = input->rank <= rank;
    for (int i = 1; fits && i <= input->rank; i++)
        fits = stretches_to(in, input->dims[input->rank - i], dims[rank - i]);
    return fits || fail_shape(in, fault, slot, "which does not broadcast to",
                              dims_text(in->pool, dims, rank));
}
