/* Concat and Split. */
#include "shapes/nn/quantization.h"
#include "shapes/values/operands.h"
#include "shapes/values/track.h"

static bool is_empty(const struct fact *fact)
{
    for (int i = 0; i < fact->rank; i++)
        if (dim_is(fact->dims[i], 0))
            return true;
    return false;
}

/* The input that the others are compared with: the first with a rank, and elements if any has. */
static uint32_t leading_input(const struct infer *in, uint32_t first, uint32_t step)
{
    uint32_t leader = first;

    for (uint32_t slot = first; slot < in->node->n_inputs; slot += step) {
        const struct fact *part = infer_input(in, slot);

        if (part->rank >= 0 && !is_empty(part))
            return slot;
        if (infer_input(in, leader)->rank < 0)
            leader = slot;
    }
    return leader;
}

static void fail_concat(struct infer *in, uint32_t leader, uint32_t slot, int axis, int odd_axis)
{
    const struct fact *a = infer_input(in, leader), *b = infer_input(in, slot);
    const char *reason =
        odd_axis < 0 ? arena_printf(in->arena, "their ranks are %d and %d", a->rank, b->rank)
                     : arena_printf(in->arena, "axis %d has sizes %s and %s", odd_axis,
                                    dim_text(in->pool, a->dims[odd_axis]),
                                    dim_text(in->pool, b->dims[odd_axis]));
    struct finding *finding = fail_between(
        in, FAULT_CONCAT_SHAPE, leader, slot, "cannot concatenate %s and %s along axis %d: %s",
        infer_shape_text(in, leader), infer_shape_text(in, slot), axis, reason);

    if (odd_axis < 0)
        finding_help(finding,
                     "Every input needs the same rank. Unsqueeze the one that lacks an axis.");
}

/* A truth value: whether the input sizes leave it empty, as when a slice runs out. */
static struct dim runs_empty(struct infer *in, const struct fact *fact)
{
    struct dim count = fact_count(in->pool, fact);

    if (!dim_is_known(count) || dim_depends_on(in->pool, count, SYMBOL_DATA))
        return dim_const(0);
    return dim_eq(in->pool, count, dim_const(0));
}

static bool join_shape(struct infer *in, uint32_t leader, uint32_t slot, int axis, struct dim *dims)
{
    const struct fact *part = infer_input(in, slot);

    dims[axis] = dim_add(in->pool, dims[axis], infer_input_dim(in, slot, axis));
    if (part->rank < 0)
        return true;
    if (part->rank != infer_input(in, leader)->rank) {
        fail_concat(in, leader, slot, axis, -1);
        return false;
    }
    /* Runtimes pass over an empty input, and a decoder's first step relies on that. */
    if (dim_is(part->dims[axis], 0) || (is_empty(part) && is_empty(infer_input(in, leader))))
        return true;
    for (int i = 0; i < part->rank; i++) {
        if (i == axis || dim_same(dims[i], part->dims[i]))
            continue;

        struct dim leader_is_empty = runs_empty(in, infer_input(in, leader));
        struct dim both_empty = dim_and(in->pool, runs_empty(in, part), leader_is_empty);
        struct dim agree = dim_eq(in->pool, dims[i], part->dims[i]);
        /* Sizes that can never agree are a fault, even if an empty input would hide it. */
        if (dim_is(agree, 0) ? !infer_require_equal(in, dims[i], part->dims[i])
                             : !infer_require(in, dim_or(in->pool, both_empty, agree))) {
            fail_concat(in, leader, slot, axis, i);
            return false;
        }
        if (dim_is(both_empty, 0))
            dims[i] = infer_either(dims[i], part->dims[i]);
    }
    return true;
}

/* Returns the axis, or -1 if the shape stays unknown. */
static int concat_shape(struct infer *in, uint32_t first, uint32_t step)
{
    uint32_t leader = leading_input(in, first, step);
    const struct fact *lead = infer_input(in, leader);
    struct dim dims[LIMIT_RANK];
    int axis;

    if (lead->rank == 0) {
        finding_help(fail_between(in, FAULT_CONCAT_SHAPE, leader, NO_SLOT,
                                  "cannot concatenate a scalar, which has no axis"),
                     "Unsqueeze it to shape [1] first.");
        return -1;
    }
    if (!operand_axis(in, leader, 1, &axis))
        return -1;
    memcpy(dims, lead->dims, (size_t)lead->rank * sizeof *dims);
    for (uint32_t slot = first; slot < in->node->n_inputs; slot += step)
        if (slot != leader && infer_has_input(in, slot) &&
            !join_shape(in, leader, slot, axis, dims))
            return -1;
    infer_set_shape(in, 0, dims, lead->rank);
    return axis;
}

/* The output's scale and zero point come first; then each input is followed by its own. */
static void infer_quantized_concat(struct infer *in)
{
    uint32_t count = in->node->n_inputs;

    if (count % 3 != 2) {
        infer_fail(in, FAULT_OPERATOR_ARGUMENTS,
                   "QLinearConcat has %u inputs, expected 2 and then 3 for each tensor", count);
        return;
    }
    concat_shape(in, 2, 3);
    for (uint32_t slot = 0; slot < count; slot += 3)
        expect_per_tensor(in, slot, slot + 1);
}

static void concat_elements(struct infer *in, struct fact *out, int axis)
{
    int count, offset = 0;
    union element *to = track_elements(in, out, &count);

    if (!to || count == 0)
        return;

    int row = elements_from_axis(out, axis), inner = elements_from_axis(out, axis + 1);
    for (uint32_t slot = 0; slot < in->node->n_inputs; slot++) {
        const struct fact *part = infer_input(in, slot);
        const union element *from = part->dtype == out->dtype ? fact_small_elements(part) : NULL;
        struct dim length = infer_input_dim(in, slot, axis);

        if (!infer_has_input(in, slot))
            continue;
        if (!dim_is_const(length))
            return;

        int width = (int)length.constant * inner, size = from ? fact_small_count(part) : 0;
        for (int i = 0; i < size; i++)
            to[i / width * row + offset + i % width] = from[i];
        offset += width;
    }
}

static void concat_extremes(struct infer *in, struct fact *out)
{
    struct spread all = {0};

    for (uint32_t slot = 0; slot < in->node->n_inputs; slot++) {
        const struct fact *part = infer_input(in, slot);
        struct spread spread = fact_spread(in->pool, part);

        if (!dim_is_known(spread.least) || !proved_at_least(in, fact_count(in->pool, part), 1))
            return;
        all.least = slot ? dim_min(in->pool, all.least, spread.least) : spread.least;
        all.greatest = slot ? dim_max(in->pool, all.greatest, spread.greatest) : spread.greatest;
    }
    track_spread(in, out, dim_same(all.least, all.greatest) ? spread_uniform(all.least) : all);
}

/* Tuples of indices are put together from a column for each axis. */
static void concat_columns(struct infer *in, struct fact *out)
{
    uint32_t width = in->node->n_inputs;

    if (out->dtype != DTYPE_INT64 || width > LIMIT_RANK)
        return;
    for (uint32_t slot = 0; slot < width; slot++)
        if (!dim_is(infer_input_dim(in, slot, -1), 1))
            return;

    struct spread *columns = NEW_ARRAY(in->arena, struct spread, width);
    for (uint32_t slot = 0; slot < width; slot++)
        columns[slot] = fact_spread(in->pool, infer_input(in, slot));
    out->contents = contents_of_columns(in->arena, out->contents, columns, width);
}

static void infer_concat(struct infer *in)
{
    int axis = concat_shape(in, 0, 1);
    struct fact *out = infer_output(in, 0);
    bool is_any_known = false;

    for (uint32_t slot = 0; slot < in->node->n_inputs && !is_any_known; slot++)
        is_any_known = infer_input(in, slot)->contents != NULL;
    if (axis < 0 || !is_any_known)
        return;
    if (fact_small_count(out) >= 0) {
        concat_elements(in, out, axis);
        return;
    }
    concat_extremes(in, out);
    if (axis == out->rank - 1)
        concat_columns(in, out);
}

static bool check_given_parts(struct infer *in, const struct list *split, int axis)
{
    struct dim length = infer_input_dim(in, 0, axis), sum = dim_const(0);
    uint32_t n_parts = in->node->n_outputs;

    if ((uint32_t)split->count != n_parts) {
        list_fail(in, split, FAULT_SPLIT_SIZES,
                  "split %s has %d part%s, but the node has %u output%s", list_text(in, split),
                  split->count, plural((uint64_t)split->count), n_parts, plural(n_parts));
        return false;
    }
    if (!list_check_not_negative(in, split))
        return false;
    for (int i = 0; i < split->count; i++)
        sum = dim_add(in->pool, sum, split->items[i]);
    if (infer_require_equal(in, sum, length))
        return true;
    list_fail(in, split, FAULT_SPLIT_SIZES, "split %s adds up to %s, but axis %d of %s has size %s",
              list_text(in, split), dim_text(in->pool, sum), axis, infer_shape_text(in, 0),
              dim_text(in->pool, length));
    return false;
}

/* With `num_outputs`, the last part may be shorter. NULL after reporting a fault. */
static const struct dim *equal_parts(struct infer *in, int axis)
{
    struct dim_pool *pool = in->pool;
    uint32_t n_parts = in->node->n_outputs;
    struct dim length = infer_input_dim(in, 0, axis), count = dim_const(n_parts);
    bool may_be_uneven = in->opset >= 18;
    struct dim size = (may_be_uneven ? dim_ceil_div : dim_floor_div)(pool, length, count);
    struct dim others = dim_mul(pool, size, dim_const(n_parts - 1));
    struct dim last = may_be_uneven ? dim_sub(pool, length, others) : size;

    if (may_be_uneven ? !require_at_least(in, last, 0)
                      : !infer_require(in, dim_divides(pool, count, length))) {
        finding_help(
            fail_between(in, FAULT_SPLIT_SIZES, 0, NO_SLOT,
                         "axis %d of %s has size %s, which does not split into %u %s", axis,
                         infer_shape_text(in, 0), dim_text(pool, length), n_parts,
                         may_be_uneven ? "parts of which only the last is shorter" : "equal parts"),
            "Give the size of each part in split.");
        return NULL;
    }

    struct dim *parts = NEW_ARRAY(in->arena, struct dim, n_parts);
    for (uint32_t i = 0; i < n_parts; i++)
        parts[i] = i + 1 < n_parts ? size : last;
    return parts;
}

static bool check_split_arguments(struct infer *in, const struct list *split)
{
    const struct attr *has_count = infer_attr(in, "num_outputs");
    int64_t count = infer_attr_int(in, "num_outputs", in->node->n_outputs);

    if (in->opset >= 18 && (has_count ? split->count > 0 : !split->is_present))
        finding_help(
            infer_fail(in, FAULT_OPERATOR_ARGUMENTS, "Split has %s, expected one of them",
                       has_count ? "both split and num_outputs" : "neither split nor num_outputs"),
            "From opset 18, give either the sizes in split or num_outputs = %u.",
            in->node->n_outputs);
    else if (count != in->node->n_outputs)
        infer_fail(in, FAULT_OPERATOR_ARGUMENTS,
                   "num_outputs is %" PRId64 ", but the node has %u output%s", count,
                   in->node->n_outputs, plural(in->node->n_outputs));
    else
        return true;
    return false;
}

static void split_elements(struct infer *in, int axis, const struct dim *parts)
{
    const struct fact *x = infer_input(in, 0);
    struct view_axis view[LIMIT_RANK];

    if (!fact_small_elements(x))
        return;
    for (int i = 0; i < x->rank; i++)
        view[i] = (struct view_axis){i, 0, 1};
    for (uint32_t i = 0; i < in->node->n_outputs; i++)
        if (!dim_is_const(parts[i]))
            return;
    for (uint32_t i = 0; i < in->node->n_outputs; i++) {
        track_view(in, infer_output(in, i), x, view);
        if (!checked_add(view[axis].start, parts[i].constant, &view[axis].start))
            return;
    }
}

static void infer_split(struct infer *in)
{
    struct list split = operand_list(in, 1, "split");
    const struct dim *parts = NULL;
    int axis;

    if (!check_split_arguments(in, &split) || !operand_axis(in, 0, 0, &axis))
        return;
    if (split.count == 0)
        parts = equal_parts(in, axis);
    else if (split.count > 0 && check_given_parts(in, &split, axis))
        parts = split.items;

    for (uint32_t i = 0; i < in->node->n_outputs; i++) {
        struct dim size = parts ? parts[i] : DIM_UNKNOWN;

        if (!dim_is_known(size) && split.count != 0 && !in->has_failed)
            size = infer_data_dependent(in, dim_const(0), infer_input_dim(in, 0, axis));
        output_like_input(in, i)[axis] = size;
    }
    if (parts)
        split_elements(in, axis, parts);
}

const struct shape_function shapes_concat[] = {
    {DOMAIN_ONNX, "Concat", infer_concat},
    {DOMAIN_ONNX, "Split", infer_split},
    {DOMAIN_MICROSOFT, "QLinearConcat", infer_quantized_concat},
    {0},
};
