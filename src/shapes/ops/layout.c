/* Operators that add, drop, merge, reorder or repeat axes. */
#include "shapes/control/fork.h"
#include "shapes/values/operands.h"
#include "shapes/values/track.h"

enum { MOST_OPEN_AXES = 3 };

static void infer_flatten(struct infer *in)
{
    const struct fact *x = infer_input(in, 0);
    int64_t axis = infer_attr_int(in, "axis", 1);

    if (x->rank < 0) {
        INFER_SHAPE(in, 0, axis == 0 ? dim_const(1) : DIM_UNKNOWN, DIM_UNKNOWN);
        return;
    }

    /* Negative axes arrived in opset 11. Unusually, axis may equal rank. */
    int lowest = in->opset >= 11 ? -x->rank : 0;
    if (axis < lowest || axis > x->rank) {
        fail_between(in, FAULT_AXIS_OUT_OF_RANGE, 0, NO_SLOT,
                     "axis is %" PRId64 ", expected %d to %d", axis, lowest, x->rank);
        return;
    }

    int split = (int)(axis < 0 ? axis + x->rank : axis);
    struct dim *dims = infer_set_rank(in, 0, 2);
    dims[0] = dims[1] = dim_const(1);
    for (int i = 0; i < x->rank; i++)
        dims[i >= split] = dim_mul(in->pool, dims[i >= split], x->dims[i]);
    track_same(infer_output(in, 0), x);
}

static void fail_squeeze(struct infer *in, const struct list *list, int axis)
{
    const struct fact *x = infer_input(in, 0);
    int64_t ones[LIMIT_RANK];
    size_t count = 0;

    for (int i = 0; i < x->rank; i++)
        if (dim_is(x->dims[i], 1))
            ones[count++] = i;

    struct finding *finding =
        list_fail(in, list, FAULT_SQUEEZE_NOT_ONE, "axis %d of %s has size %s, expected 1", axis,
                  infer_shape_text(in, 0), dim_text(in->pool, x->dims[axis]));
    if (count)
        finding_help(finding, "Only axes of size 1 can be squeezed: here, %s.",
                     text_of_ints(in->arena, ones, count));
    else
        finding_help(finding, "No axis is known to have size 1. Remove the Squeeze, or use Gather "
                              "to pick one entry of the axis.");
}

static struct fact without_axes(struct infer *in, uint64_t mask)
{
    const struct fact *x = infer_input(in, 0);
    struct fact result = *infer_output(in, 0);
    struct dim *dims = NEW_ARRAY(in->arena, struct dim, x->rank);

    result.rank = 0;
    result.dims = dims;
    for (int i = 0; i < x->rank; i++)
        if (!(mask >> i & 1))
            dims[result.rank++] = x->dims[i];
    return result;
}

/* Each of the `open` axes may be 1 or not, as a dynamic batch may. */
static void squeeze_by_cases(struct infer *in, uint64_t ones, const int *open, int n_open)
{
    struct dim_pool *pool = in->pool;
    const struct fact unranked = *infer_output(in, 0);
    struct fork_case cases[1 << MOST_OPEN_AXES];
    struct fact results[1 << MOST_OPEN_AXES];
    size_t count = 0;

    for (unsigned choice = 1U << n_open; choice-- > 0;) {
        struct dim holds = dim_const(1);
        uint64_t mask = ones;

        for (int i = 0; i < n_open; i++) {
            struct dim is_one = dim_eq(pool, infer_input_dim(in, 0, open[i]), dim_const(1));

            holds = dim_and(pool, holds, choice >> i & 1 ? is_one : dim_not(pool, is_one));
            mask |= (uint64_t)(choice >> i & 1) << open[i];
        }
        results[count] = without_axes(in, mask);
        cases[count] = (struct fork_case){.holds = holds, .results = &results[count]};
        count += !dim_is(holds, 0);
    }

    const struct fork_case *only = fork_explore(in, cases, count);
    *infer_output(in, 0) = only ? *only->results : unranked;
}

static void squeeze_every_one(struct infer *in, bool has_empty_list)
{
    const struct fact *x = infer_input(in, 0);
    int open[LIMIT_RANK], n_open = 0;
    uint64_t ones = 0;

    infer_rank_varies(in);
    for (int i = 0; i < x->rank; i++) {
        struct dim is_one = dim_eq(in->pool, x->dims[i], dim_const(1));

        if (dim_is_const(is_one))
            ones |= (uint64_t)is_one.constant << i;
        else
            open[n_open++] = i;
    }
    /* Runtimes disagree on whether an empty list means every such axis, or none. */
    if (x->rank < 0 || (has_empty_list && (ones || n_open)))
        return;
    if (!n_open)
        *infer_output(in, 0) = without_axes(in, ones);
    else if (n_open <= MOST_OPEN_AXES && fork_is_possible(in))
        squeeze_by_cases(in, ones, open, n_open);
}

static void infer_squeeze(struct infer *in)
{
    const struct fact *x = infer_input(in, 0);
    struct list list = operand_list(in, 1, "axes");
    struct axes axes;

    track_same(infer_output(in, 0), x);
    if (list.count == 0) {
        squeeze_every_one(in, list.is_present);
        return;
    }
    if (!list_as_axes(in, &list, x->rank, REPEATS_IGNORED, &axes)) {
        if (list.count == 1 && x->rank > 0 && !dim_is_const(list.items[0]))
            infer_set_rank(in, 0, x->rank - 1);
        return;
    }
    for (int i = 0; i < x->rank; i++) {
        if (axes_has(&axes, i) && !infer_require_equal(in, x->dims[i], dim_const(1))) {
            fail_squeeze(in, &list, i);
            return;
        }
    }
    *infer_output(in, 0) = without_axes(in, axes.mask);
}

/* Also ONNX Runtime's ExpandDims, whose one axis is a scalar. */
static void infer_unsqueeze(struct infer *in)
{
    const struct fact *x = infer_input(in, 0);
    struct list list = operand_list_or_scalar(in, 1, "axes");
    struct axes axes;

    if (x->rank < 0 || list.count < 0 || x->rank + list.count > LIMIT_RANK)
        return;

    int rank = x->rank + list.count;
    struct dim *dims = infer_set_rank(in, 0, rank);
    if (!list_as_axes(in, &list, rank, REPEATS_REFUSED, &axes))
        return;
    for (int i = 0, next = 0; i < rank; i++)
        dims[i] = axes_has(&axes, i) ? dim_const(1) : x->dims[next++];
    track_same(infer_output(in, 0), x);
}

static bool check_permutation(struct infer *in, const int64_t *perm, int count)
{
    int rank = rank_of(in, 0);
    uint64_t seen = 0;
    bool is_valid = rank < 0 || rank == count;

    for (int i = 0; is_valid && i < count; i++) {
        is_valid = perm[i] >= 0 && perm[i] < count && !(seen >> perm[i] & 1);
        seen |= is_valid ? (uint64_t)1 << perm[i] : 0;
    }
    if (is_valid)
        return true;

    const char *text = text_of_ints(in->arena, perm, (size_t)count);
    if (rank >= 0 && rank != count)
        fail_between(in, FAULT_AXIS_OUT_OF_RANGE, 0, NO_SLOT,
                     "perm %s orders %d ax%s, but the input %s has rank %d", text, count,
                     count == 1 ? "is" : "es", infer_shape_text(in, 0), rank);
    else
        fail_between(in, FAULT_AXIS_OUT_OF_RANGE, 0, NO_SLOT,
                     "perm is %s, expected each of 0 to %d once", text, count - 1);
    return false;
}

static void infer_transpose(struct infer *in)
{
    const struct fact *x = infer_input(in, 0);
    struct view_axis view[LIMIT_RANK];
    int count;
    const int64_t *perm = infer_attr_ints(in, "perm", &count);
    int rank = count ? count : x->rank;

    if (rank < 0 || (rank > LIMIT_RANK && x->rank < 0) ||
        (count && !check_permutation(in, perm, count)))
        return;

    struct dim *dims = infer_set_rank(in, 0, rank);
    if (x->rank < 0)
        return;
    for (int i = 0; i < rank; i++) {
        view[i] = (struct view_axis){count ? (int)perm[i] : rank - 1 - i, 0, 1};
        dims[i] = x->dims[view[i].source_axis];
    }

    struct fact *out = infer_output(in, 0);
    if (!x->contents || track_view(in, out, x, view))
        return;
    track_extremes(in, out, x);
    for (int i = 0; i < rank; i++)
        if (runs_along(x, i))
            track_same(out, x);
}

static void infer_expand(struct infer *in)
{
    const struct fact *x = infer_input(in, 0);
    /* ONNX's own inference refuses a scalar only where it can read it. */
    struct list shape =
        (value_tensor(node_input(in->node, 1)) ? operand_list : operand_list_or_scalar)(in, 1,
                                                                                        "shape");
    struct dim dims[LIMIT_RANK];
    int rank = 0;

    for (int i = 0; i < shape.count; i++) {
        if (dim_is(shape.items[i], -1)) {
            finding_help(list_fail(in, &shape, FAULT_INPUT_VALUE,
                                   "shape is %s, expected no value below 0", list_text(in, &shape)),
                         "Unlike PyTorch's expand, Expand keeps a size with 1, not with -1.");
            return;
        }
    }
    if (!list_check_not_negative(in, &shape) || x->rank < 0 || shape.count < 0 ||
        shape.count > LIMIT_RANK)
        return;
    infer_broadcast_into(in, dims, &rank, x->dims, x->rank);
    if (!infer_broadcast_into(in, dims, &rank, shape.items, shape.count)) {
        finding_help(
            list_fail(in, &shape, FAULT_BROADCAST, "cannot expand %s to %s",
                      infer_shape_text(in, 0), list_text(in, &shape)),
            "Counted from the last axis, each pair of sizes must be equal or include a 1.");
        return;
    }
    infer_set_shape(in, 0, dims, rank);
    name_unknown_sizes(in, 0);
    track_repeat(in, infer_output(in, 0), x);
}

/* Before opset 6, Tile repeats along one axis. */
static void tile_one_axis(struct infer *in)
{
    struct dim copies = operand_number(in, 1), axis = operand_number(in, 2);
    int rank = rank_of(in, 0), resolved;

    if (rank < 0)
        return;
    infer_set_rank(in, 0, rank);
    if (dim_is_const(axis) && proved_at_least(in, copies, 0) &&
        expect_axis(in, "axis", axis.constant, rank, &resolved))
        output_like_input(in, 0)[resolved] =
            dim_mul(in->pool, infer_input_dim(in, 0, resolved), copies);
}

static void infer_tile(struct infer *in)
{
    const struct fact *x = infer_input(in, 0);

    if (in->opset < 6) {
        tile_one_axis(in);
        return;
    }

    struct list repeats = operand_list(in, 1, "repeats");
    int rank = x->rank >= 0 ? x->rank : repeats.count;
    if (!list_check_count(in, &repeats, x->rank, "one for each axis of the input") ||
        !list_check_not_negative(in, &repeats) || rank < 0 || rank > LIMIT_RANK)
        return;

    struct dim *dims = infer_set_rank(in, 0, rank);
    for (int i = 0; i < repeats.count; i++)
        dims[i] = dim_mul(in->pool, infer_input_dim(in, 0, i), repeats.items[i]);
    name_unknown_sizes(in, 0);
    track_repeat(in, infer_output(in, 0), x);
}

static bool divide_axis(struct infer *in, struct dim *dims, int axis, struct dim divisor,
                        const char *divisor_name)
{
    struct dim size = dims[axis];

    dims[axis] = dim_floor_div(in->pool, size, divisor);
    if (infer_require(in, dim_divides(in->pool, divisor, size)))
        return true;
    fail_between(in, FAULT_SHAPE_MISMATCH, 0, NO_SLOT,
                 "axis %d of %s has size %s, expected a multiple of %s (%s)", axis,
                 infer_shape_text(in, 0), dim_text(in->pool, size), dim_text(in->pool, divisor),
                 divisor_name);
    return false;
}

static void move_blocks(struct infer *in, bool to_space)
{
    struct dim block = dim_const(infer_attr_int(in, "blocksize", 1));
    struct dim area = dim_mul(in->pool, block, block), dims[4];
    int channels = in->node->op->signature->domain == DOMAIN_NHWC ? 3 : 1;

    if (block.constant < 1) {
        infer_fail(in, FAULT_ATTRIBUTE_VALUE, "blocksize is %" PRId64 ", expected 1 or more",
                   block.constant);
        return;
    }
    if (!expect_rank(in, 0, 4, 4))
        return;
    for (int i = 0; i < 4; i++) {
        struct dim factor = i == channels ? area : block;

        dims[i] = infer_input_dim(in, 0, i);
        if (i == 0)
            continue;
        if ((i == channels) != to_space)
            dims[i] = dim_mul(in->pool, dims[i], factor);
        else if (!divide_axis(in, dims, i, factor, to_space ? "blocksize squared" : "blocksize"))
            return;
    }
    infer_set_shape(in, 0, dims, 4);
}

static void infer_depth_to_space(struct infer *in)
{
    move_blocks(in, true);
    infer_attr_choice(in, "mode", WORDS("DCR", "CRD"), 0);
}

static void infer_space_to_depth(struct infer *in)
{
    move_blocks(in, false);
}

const struct shape_function shapes_layout[] = {
    {DOMAIN_ONNX, "DepthToSpace", infer_depth_to_space},
    {DOMAIN_ONNX, "Expand", infer_expand},
    {DOMAIN_ONNX, "Flatten", infer_flatten},
    {DOMAIN_ONNX, "SpaceToDepth", infer_space_to_depth},
    {DOMAIN_ONNX, "Squeeze", infer_squeeze},
    {DOMAIN_ONNX, "Tile", infer_tile},
    {DOMAIN_ONNX, "Transpose", infer_transpose},
    {DOMAIN_ONNX, "Unsqueeze", infer_unsqueeze},
    {DOMAIN_MICROSOFT, "ExpandDims", infer_unsqueeze},
    {DOMAIN_NHWC, "DepthToSpace", infer_depth_to_space},
    {DOMAIN_NHWC, "SpaceToDepth", infer_space_to_depth},
    {0},
};
