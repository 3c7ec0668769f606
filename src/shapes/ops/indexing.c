/* Operators that read or write at indices given by another tensor. */
#include "shapes/values/gather.h"
#include "shapes/values/track.h"

/* Where a constant index falls on an axis of a small tensor, or -1. */
static int position_on(const struct fact *data, int axis, struct dim index)
{
    int64_t length = data->dims[axis].constant;

    if (!dim_is_const(index) || index.constant < -length || index.constant >= length)
        return -1;
    return (int)(index.constant < 0 ? index.constant + length : index.constant);
}

/* NULL unless they are listed. */
static const struct dim *listed_indices(struct infer *in, uint32_t slot)
{
    const struct fact *indices = infer_input(in, slot);

    return dtype_is_integer(indices->dtype) ? (const struct dim *)fact_small_elements(indices)
                                            : NULL;
}

/* Returns the axis, or -1 if the shape stays unknown. */
static int gather_shape(struct infer *in, uint32_t data_slot, uint32_t indices_slot, int64_t given)
{
    const struct fact *data = infer_input(in, data_slot), *indices = infer_input(in, indices_slot);
    int axis, rank = data->rank + indices->rank - 1;

    if (data->rank < 0 || !expect_rank(in, data_slot, 1, LIMIT_RANK) ||
        !expect_axis(in, "axis", given, data->rank, &axis) || indices->rank < 0 ||
        rank > LIMIT_RANK)
        return -1;

    struct dim *dims = infer_set_rank(in, 0, rank);
    for (int i = 0; i < rank; i++)
        dims[i] = i < axis                   ? data->dims[i]
                  : i < axis + indices->rank ? indices->dims[i - axis]
                                             : data->dims[i - indices->rank + 1];
    return check_indices(in, indices_slot, data_slot, axis) ? axis : -1;
}

void infer_gather(struct infer *in, uint32_t data, uint32_t indices, int64_t axis)
{
    gather_shape(in, data, indices, axis);
}

/* Picks from a progression, as in `positions[-1]`, or looks positions up in one. */
static void gather_spread(struct infer *in, int axis)
{
    struct dim_pool *pool = in->pool;
    const struct fact *data = infer_input(in, 0);
    struct fact *out = infer_output(in, 0);
    struct spread spread = fact_spread(pool, data), at = fact_spread(pool, infer_input(in, 1));

    if (spread_is_uniform(&spread)) {
        track_spread(in, out, spread);
        return;
    }
    if (!dim_is_known(spread.step) || !runs_along(data, axis))
        return;
    if (dim_is(dim_lt(pool, at.greatest, dim_const(0)), 1))
        spread.first = dim_add(pool, spread.first, dim_mul(pool, spread.step, data->dims[axis]));
    else if (!proved_at_least(in, at.least, 0))
        return;

    struct calculator calc = calculator_for(in, out);
    struct spread first = spread_uniform(spread.first), step = spread_uniform(spread.step);
    struct spread offsets = spread_binary(&calc, DO_MUL, &at, &step);
    track_spread(in, out, spread_binary(&calc, DO_ADD, &offsets, &first));
}

static void infer_plain_gather(struct infer *in)
{
    const struct fact *data = infer_input(in, 0);
    struct fact *out = infer_output(in, 0);
    int axis = gather_shape(in, 0, 1, infer_attr_int(in, "axis", 0)), count;

    if (axis < 0 || !data->contents || !infer_input(in, 1)->contents || out->dtype != data->dtype)
        return;

    const union element *from = fact_small_elements(data);
    const struct dim *indices = from ? listed_indices(in, 1) : NULL;
    union element *to = indices ? track_elements(in, out, &count) : NULL;
    if (!to) {
        gather_spread(in, axis);
        return;
    }

    int inner = elements_from_axis(data, axis + 1), row = elements_from_axis(data, axis);
    int n_indices = fact_small_count(infer_input(in, 1));
    for (int i = 0; i < count; i++) {
        int position = position_on(data, axis, indices[i / inner % n_indices]);

        if (position >= 0)
            to[i] = from[i / inner / n_indices * row + position * inner + i % inner];
    }
}

/* For GatherElements and ScatterElements. Returns the axis, or -1 if it is unknown or at fault. */
static int check_element_indices(struct infer *in)
{
    const struct fact *data = infer_input(in, 0), *indices = infer_input(in, 1);
    int axis;

    if (!expect_rank(in, 0, 1, LIMIT_RANK) || !operand_axis(in, 0, 0, &axis) ||
        !operands_share_rank(in, 0, 1))
        return -1;
    for (int i = 0; i < data->rank; i++) {
        if (i != axis &&
            !REQUIRE(in, dim_le(in->pool, indices->dims[i], data->dims[i]), FAULT_SHAPE_MISMATCH, 0,
                     1, "indices %s is longer than data %s on axis %d; only axis %d may be",
                     infer_shape_text(in, 1), infer_shape_text(in, 0), i, axis))
            return -1;
    }
    return check_indices(in, 1, 0, axis) ? axis : -1;
}

/* The position in the data that entry `at` of element indices names, or -1. */
static int element_position(struct infer *in, int axis, int at)
{
    const struct fact *data = infer_input(in, 0), *indices = infer_input(in, 1);
    int position = 0;

    for (int i = 0; i < data->rank; i++) {
        struct dim coordinate =
            i == axis
                ? listed_indices(in, 1)[at]
                : dim_const(at / elements_from_axis(indices, i + 1) % indices->dims[i].constant);
        int found = position_on(data, i, coordinate);

        if (found < 0)
            return -1;
        position += found * elements_from_axis(data, i + 1);
    }
    return position;
}

/* The position in the data that entry `at` of the slices picked by index tuples has, or -1. */
static int slice_position(struct infer *in, int depth, int at)
{
    const struct fact *data = infer_input(in, 0);
    int size = elements_from_axis(data, depth), position = at % size;

    for (int i = 0; i < depth; i++) {
        int found = position_on(data, i, listed_indices(in, 1)[at / size * depth + i]);

        if (found < 0)
            return -1;
        position += found * elements_from_axis(data, i + 1);
    }
    return position;
}

typedef int position_finder(struct infer *in, int parameter, int at);

static void gather_at(struct infer *in, position_finder *find, int parameter)
{
    const struct fact *data = infer_input(in, 0);
    struct fact *out = infer_output(in, 0);
    const union element *from = listed_indices(in, 1) ? fact_small_elements(data) : NULL;
    int count;
    union element *to = from && out->dtype == data->dtype ? track_elements(in, out, &count) : NULL;

    for (int i = 0; to && i < count; i++) {
        int position = find(in, parameter, i);

        if (position >= 0)
            to[i] = from[position];
    }
}

/* Exporters write `sizes[i] = n` this way. */
static void scatter_at(struct infer *in, position_finder *find, int parameter)
{
    const struct fact *data = infer_input(in, 0), *updates = infer_input(in, 2);
    struct fact *out = infer_output(in, 0);
    const union element *from = listed_indices(in, 1) ? fact_small_elements(data) : NULL;
    int n_updates = fact_small_count(updates), count;

    if (!from || n_updates < 0 || out->dtype != data->dtype || out->dtype != updates->dtype ||
        !same_text(infer_attr_text(in, "reduction", "none"), "none"))
        return;

    const union element *written = fact_small_elements(updates);
    union element *to = track_elements(in, out, &count);
    bool is_written[LIMIT_TRACKED_ELEMENTS] = {0};
    memcpy(to, from, (size_t)count * sizeof *to);
    for (int i = 0; i < n_updates; i++) {
        int position = find(in, parameter, i);

        if (position < 0) {
            out->contents = NULL;
            return;
        }
        /* Which of two writes wins is not defined. */
        to[position] = written && !is_written[position] ? written[i] : ELEMENT_UNKNOWN;
        is_written[position] = true;
    }
}

static void infer_gather_elements(struct infer *in)
{
    int axis = check_element_indices(in), rank = rank_of(in, 0);

    infer_copy_shape(in, 0, 1);
    if (infer_input(in, 1)->rank < 0 && rank >= 0)
        infer_set_rank(in, 0, rank);
    if (axis >= 0)
        gather_at(in, element_position, axis);
}

static void check_reduction(struct infer *in)
{
    infer_attr_choice(in, "reduction",
                      in->opset >= 18 ? WORDS("none", "add", "mul", "max", "min")
                                      : WORDS("none", "add", "mul"),
                      0);
}

static void infer_scatter_elements(struct infer *in)
{
    const struct fact *indices = infer_input(in, 1);
    int axis = check_element_indices(in);

    infer_same_shape(in);
    check_reduction(in);
    if (indices->rank >= 0 &&
        expect_shape(in, FAULT_SHAPE_MISMATCH, 2, NO_SLOT, indices->dims, indices->rank) &&
        axis >= 0)
        scatter_at(in, element_position, axis);
}

/* Which place in a tuple has the greatest index is not known, so it must fit the longest axis. */
static bool check_greatest_index(struct infer *in, int first_axis, int depth)
{
    struct dim greatest = fact_spread(in->pool, infer_input(in, 1)).greatest,
               longest = dim_const(0);

    for (int i = 0; i < depth && dim_is_known(greatest); i++)
        longest = dim_max(in->pool, longest, infer_input_dim(in, 0, first_axis + i));

    struct dim fits = dim_lt(in->pool, greatest, longest);
    if (!dim_is_known(fits) || dim_is(fits, 1))
        return true;
    return REQUIRE(in, dim_or(in->pool, dim_eq(in->pool, count_of(in, 1), dim_const(0)), fits),
                   FAULT_INDEX_OUT_OF_RANGE, 0, 1,
                   "index %s is outside every axis of %s that the tuples index",
                   dim_text(in->pool, greatest), infer_shape_text(in, 0));
}

static bool check_columns(struct infer *in, int first_axis, int depth)
{
    const struct spread *columns = fact_columns(in->pool, infer_input(in, 1), depth);

    for (int i = 0; columns && i < depth; i++)
        if (!check_index_range(in, 1, 0, first_axis + i, columns[i].least, columns[i].greatest))
            return false;
    return columns || check_greatest_index(in, first_axis, depth);
}

static bool check_index_tuples(struct infer *in, int first_axis, int depth)
{
    const struct dim *listed = listed_indices(in, 1);
    int count = listed ? fact_small_count(infer_input(in, 1)) : 0;

    if (depth == 1)
        return check_indices(in, 1, 0, first_axis);
    if (depth > 1 && !listed)
        return check_columns(in, first_axis, depth);
    for (int i = 0; depth > 0 && i < count; i++)
        if (!check_index_range(in, 1, 0, first_axis + i % depth, listed[i], listed[i]))
            return false;
    return true;
}

/*
 * The shape of the slices that index tuples pick from the data; `dims` has room for twice
 * LIMIT_RANK. Returns its rank, or -1 if that is unknown or after reporting a fault.
 */
static int shape_of_slices(struct infer *in, int batch, struct dim *dims)
{
    const struct fact *data = infer_input(in, 0), *indices = infer_input(in, 1);
    struct dim depth = infer_input_dim(in, 1, -1);
    int rank = 0;

    if (!expect_rank(in, 0, 1, LIMIT_RANK) || !expect_rank(in, 1, 1, LIMIT_RANK) ||
        data->rank < 0 || indices->rank < 0)
        return -1;
    if (!REQUIRE(in, dim_le(in->pool, depth, dim_const(data->rank - batch)), FAULT_SHAPE_MISMATCH,
                 0, 1, "indices %s holds tuples of %s, but data %s has %d ax%s to index",
                 infer_shape_text(in, 1), dim_text(in->pool, depth), infer_shape_text(in, 0),
                 data->rank - batch, data->rank - batch == 1 ? "is" : "es"))
        return -1;
    if (!dim_is_const(depth) || !check_index_tuples(in, batch, (int)depth.constant))
        return -1;
    for (int i = 0; i < indices->rank - 1; i++)
        dims[rank++] = indices->dims[i];
    for (int i = batch + (int)depth.constant; i < data->rank; i++)
        dims[rank++] = data->dims[i];
    return rank;
}

static bool check_batch_dims(struct infer *in, int64_t batch)
{
    const struct fact *data = infer_input(in, 0), *indices = infer_input(in, 1);
    int lowest_rank = MIN(data->rank, indices->rank);

    if (batch == 0 || lowest_rank <= 0)
        return true;
    if (batch < 0 || batch >= lowest_rank) {
        fail_between(in, FAULT_AXIS_OUT_OF_RANGE, 0, 1,
                     "batch_dims is %" PRId64 ", expected 0 to %d", batch, lowest_rank - 1);
        return false;
    }
    for (int i = 0; i < batch; i++) {
        if (!REQUIRE_EQUAL(in, data->dims[i], indices->dims[i], FAULT_SHAPE_MISMATCH, 0, 1,
                           "data %s and indices %s differ on batch axis %d",
                           infer_shape_text(in, 0), infer_shape_text(in, 1), i))
            return false;
    }
    return true;
}

static void infer_gather_nd(struct infer *in)
{
    int64_t batch = infer_attr_int(in, "batch_dims", 0);
    struct dim dims[2 * LIMIT_RANK];
    int rank = check_batch_dims(in, batch) ? shape_of_slices(in, (int)batch, dims) : -1;

    infer_set_shape(in, 0, dims, rank);
    if (rank >= 0 && batch == 0)
        gather_at(in, slice_position, (int)infer_input_dim(in, 1, -1).constant);
}

static void infer_scatter_nd(struct infer *in)
{
    struct dim dims[2 * LIMIT_RANK];
    int rank = shape_of_slices(in, 0, dims);

    infer_same_shape(in);
    check_reduction(in);
    if (rank >= 0 && expect_shape(in, FAULT_SHAPE_MISMATCH, 2, NO_SLOT, dims, rank))
        scatter_at(in, slice_position, (int)infer_input_dim(in, 1, -1).constant);
}

static void check_cache_room(struct infer *in, int axis, bool is_circular)
{
    struct dim_pool *pool = in->pool;
    struct dim length = infer_input_dim(in, 1, axis), room = infer_input_dim(in, 0, axis);
    struct dim start = fact_spread(pool, infer_input(in, 2)).greatest;

    if (is_circular || !dim_is_known(start))
        start = dim_const(0);
    REQUIRE(in, dim_le(pool, dim_add(pool, start, length), room), FAULT_SHAPE_MISMATCH, 0, 1,
            "update writes %s entries from position %s, but past_cache %s holds %s",
            dim_text(pool, length), dim_text(pool, start), infer_shape_text(in, 0),
            dim_text(pool, room));
}

static void infer_tensor_scatter(struct infer *in)
{
    const struct fact *cache = infer_input(in, 0);
    int mode = infer_attr_choice(in, "mode", WORDS("linear", "circular"), 0), axis;
    struct dim dims[LIMIT_RANK];

    infer_same_shape(in);
    if (!operand_axis(in, 0, -2, &axis))
        return;
    if (axis == 0) {
        fail_between(in, FAULT_AXIS_OUT_OF_RANGE, 0, NO_SLOT,
                     "axis names the batch axis of %s, expected a later one",
                     infer_shape_text(in, 0));
        return;
    }
    for (int i = 0; i < cache->rank; i++)
        dims[i] = i == axis ? infer_input_dim(in, 1, i) : cache->dims[i];
    if (expect_shape(in, FAULT_SHAPE_MISMATCH, 1, NO_SLOT, dims, cache->rank) &&
        EXPECT_SHAPE(in, FAULT_SHAPE_MISMATCH, 2, NO_SLOT, cache->dims[0]))
        check_cache_room(in, axis, mode != 0);
}

const struct shape_function shapes_indexing[] = {
    {DOMAIN_ONNX, "Gather", infer_plain_gather},
    {DOMAIN_ONNX, "GatherElements", infer_gather_elements},
    {DOMAIN_ONNX, "GatherND", infer_gather_nd},
    {DOMAIN_ONNX, "Scatter", infer_scatter_elements},
    {DOMAIN_ONNX, "ScatterElements", infer_scatter_elements},
    {DOMAIN_ONNX, "ScatterND", infer_scatter_nd},
    {DOMAIN_ONNX, "TensorScatter", infer_tensor_scatter},
    {DOMAIN_MICROSOFT, "GatherND", infer_gather_nd},
    {0},
};
