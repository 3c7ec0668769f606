/* Operators that keep, find or reorder elements by their values. */
#include "shapes/values/operands.h"
#include "shapes/values/track.h"

/* How many of the first `limit` elements are not 0, or a fresh symbol. */
static struct dim count_nonzero(struct infer *in, const struct fact *fact, struct dim limit)
{
    struct calculator to_bool = {in->arena, in->pool, DTYPE_BOOL};
    const union element *elements = fact_small_elements(fact);
    struct dim count = DIM_UNKNOWN;

    if (elements && dim_is_const(limit)) {
        count = dim_const(0);
        for (int i = 0; i < limit.constant; i++)
            count =
                dim_add(in->pool, count, element_cast(&to_bool, fact->dtype, elements[i]).integer);
    } else if (fact->contents) {
        struct spread spread = fact_spread(in->pool, fact);

        if (proved_at_least(in, spread.least, 1))
            count = limit;
        else if (dim_is(spread.least, 0) && dim_is(spread.greatest, 0))
            count = dim_const(0);
    }
    if (dim_is(limit, 0))
        return limit;
    return dim_is_known(count) ? count : infer_data_dependent(in, dim_const(0), limit);
}

/* Lists the positions of the elements that are not 0. False unless each is known. */
static bool find_nonzero(struct infer *in, const struct fact *fact, int *positions)
{
    struct calculator to_bool = {in->arena, in->pool, DTYPE_BOOL};
    const union element *elements = fact_small_elements(fact);
    int count = elements ? fact_small_count(fact) : 0;

    for (int i = 0; i < count; i++) {
        struct dim is_set = element_cast(&to_bool, fact->dtype, elements[i]).integer;

        if (!dim_is_const(is_set))
            return false;
        if (is_set.constant)
            *positions++ = i;
    }
    return elements != NULL;
}

static void infer_non_zero(struct infer *in)
{
    const struct fact *x = infer_input(in, 0);
    struct fact *out = infer_output(in, 0);
    struct dim total = fact_count(in->pool, x), found = count_nonzero(in, x, total);
    int positions[LIMIT_TRACKED_ELEMENTS] = {0}, count;

    /* For a scalar the specification gives no rows, and ONNX Runtime gives one. */
    INFER_SHAPE(in, 0, x->rank > 0 ? dim_const(x->rank) : DIM_UNKNOWN, found);

    /* Before Range existed, exporters counted by finding the ones in a tensor of ones. */
    if (x->rank == 1 && dim_same(found, total)) {
        track_spread(in, out, spread_of_progression(in->pool, dim_const(0), dim_const(1), total));
        return;
    }

    union element *to = find_nonzero(in, x, positions) ? track_elements(in, out, &count) : NULL;
    for (int i = 0; to && i < count; i++) {
        int axis = i / (int)found.constant, position = positions[i % found.constant];

        to[i].integer =
            dim_const(position / elements_from_axis(x, axis + 1) % x->dims[axis].constant);
    }
}

static void infer_compress(struct infer *in)
{
    const struct fact *x = infer_input(in, 0), *condition = infer_input(in, 1);
    bool is_flat = !infer_attr(in, "axis");
    int axis = 0, positions[LIMIT_TRACKED_ELEMENTS] = {0}, count;

    if (!expect_rank(in, 1, 1, 1) || (!is_flat && !operand_axis(in, 0, 0, &axis)))
        return;

    /* Whichever is longer, its excess is ignored. */
    struct dim length = is_flat ? fact_count(in->pool, x) : x->dims[axis];
    struct dim limit = dim_min(in->pool, length, infer_input_dim(in, 1, 0));
    struct dim *dims = is_flat ? infer_set_rank(in, 0, 1) : output_like_input(in, 0);
    dims[axis] = count_nonzero(in, condition, limit);

    struct fact *out = infer_output(in, 0);
    const union element *from =
        out->rank == 1 && out->dtype == x->dtype ? fact_small_elements(x) : NULL;
    union element *to =
        from && find_nonzero(in, condition, positions) ? track_elements(in, out, &count) : NULL;
    for (int i = 0; to && i < count; i++)
        to[i] = from[positions[i]];
}

static struct dim count_distinct(struct infer *in, struct dim length)
{
    return infer_data_dependent(in, dim_const(proved_at_least(in, length, 1)), length);
}

static void infer_unique(struct infer *in)
{
    const struct fact *x = infer_input(in, 0);
    bool is_flat = !infer_attr(in, "axis");
    int axis = 0;

    for (uint32_t slot = 1; slot < 4; slot++)
        infer_set_rank(in, slot, 1);
    if (!is_flat && !operand_axis(in, 0, 0, &axis))
        return;

    struct dim length = is_flat ? fact_count(in->pool, x) : x->dims[axis];
    struct dim distinct = count_distinct(in, length);
    (is_flat ? infer_set_rank(in, 0, 1) : output_like_input(in, 0))[axis] = distinct;
    INFER_SHAPE(in, 1, distinct);
    INFER_SHAPE(in, 2, length);
    INFER_SHAPE(in, 3, distinct);
}

/* ONNX Runtime's own takes a list, and has no output for the first places. */
static void infer_runtime_unique(struct infer *in)
{
    if (!expect_rank(in, 0, 1, 1))
        return;

    struct dim length = infer_input_dim(in, 0, 0), distinct = count_distinct(in, length);
    INFER_SHAPE(in, 0, distinct);
    INFER_SHAPE(in, 1, length);
    INFER_SHAPE(in, 2, distinct);
}

static struct dim checked_k(struct infer *in, int axis)
{
    struct dim_pool *pool = in->pool;
    struct dim length = infer_input_dim(in, 0, axis);
    struct dim k =
        in->opset < 10 ? dim_const(infer_attr_int(in, "k", 0)) : infer_input_scalar(in, 1);

    if (!expect_scalar(in, 1) || !expect_rank(in, 1, 1, 1))
        return DIM_UNKNOWN;
    if (!dim_is_known(k))
        return infer_data_dependent(in, dim_const(0), length);
    if (!require_at_least(in, k, 0))
        fail_between(in, in->opset < 10 ? FAULT_ATTRIBUTE_VALUE : FAULT_INPUT_VALUE, 1, NO_SLOT,
                     "k is %s, expected 0 or more", dim_text(pool, k));
    else if (!infer_require(in, dim_le(pool, k, length)))
        finding_help(
            fail_between(in, FAULT_TOPK_TOO_LARGE, 0, 1, "k is %s, but axis %d of %s has size %s",
                         dim_text(pool, k), axis, infer_shape_text(in, 0), dim_text(pool, length)),
            "The largest k is %s. If that size varies, take the Min of it and k in the graph.",
            dim_text(pool, length));
    else
        return k;
    return DIM_UNKNOWN;
}

static void infer_top_k(struct infer *in)
{
    int axis;

    if (!operand_axis(in, 0, -1, &axis))
        return;

    struct dim k = checked_k(in, axis);
    output_like_input(in, 0)[axis] = k;
    output_like_input(in, 1)[axis] = k;
}

static void infer_trilu(struct infer *in)
{
    if (expect_rank(in, 0, 2, LIMIT_RANK))
        infer_same_shape(in);
    expect_scalar(in, 1);
}

static void infer_reverse_sequence(struct infer *in)
{
    struct dim_pool *pool = in->pool;
    int64_t batch = infer_attr_int(in, "batch_axis", 1), time = infer_attr_int(in, "time_axis", 0);

    infer_same_shape(in);
    if (!(batch == 0 && time == 1) && !(batch == 1 && time == 0)) {
        infer_fail(in, FAULT_ATTRIBUTE_VALUE,
                   "batch_axis is %" PRId64 " and time_axis is %" PRId64
                   ", expected one to be 0 and the other 1",
                   batch, time);
        return;
    }
    if (!expect_rank(in, 0, 2, LIMIT_RANK) ||
        !EXPECT_SHAPE(in, FAULT_SHAPE_MISMATCH, 1, NO_SLOT, infer_input_dim(in, 0, (int)batch)) ||
        !proved_at_least(in, infer_input_dim(in, 1, 0), 1))
        return;

    struct spread lengths = fact_spread(pool, infer_input(in, 1));
    struct dim steps = infer_input_dim(in, 0, (int)time);
    if (dim_is_known(lengths.least) && (!require_at_least(in, lengths.least, 0) ||
                                        !infer_require(in, dim_le(pool, lengths.greatest, steps))))
        fail_between(
            in, FAULT_INPUT_VALUE, 0, 1, "sequence_lens runs from %s to %s, expected 0 to %s",
            dim_text(pool, lengths.least), dim_text(pool, lengths.greatest), dim_text(pool, steps));
}

const struct shape_function shapes_selection[] = {
    {DOMAIN_ONNX, "Compress", infer_compress},
    {DOMAIN_ONNX, "NonZero", infer_non_zero},
    {DOMAIN_ONNX, "ReverseSequence", infer_reverse_sequence},
    {DOMAIN_ONNX, "TopK", infer_top_k},
    {DOMAIN_ONNX, "Trilu", infer_trilu},
    {DOMAIN_ONNX, "Unique", infer_unique},
    {DOMAIN_MICROSOFT, "Trilu", infer_trilu},
    {DOMAIN_MICROSOFT, "Unique", infer_runtime_unique},
    {0},
};
