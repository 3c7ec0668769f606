/* Operators that combine the elements along axes. */
#include "shapes/nn/quantization.h"
#include "shapes/values/operands.h"
#include "shapes/values/track.h"

/* Runtimes take any value but 1 for false. */
static bool is_set(const struct infer *in, const char *name, bool fallback)
{
    return infer_attr_int(in, name, fallback) == 1;
}

static void set_reduced_shape(struct infer *in, const struct axes *axes)
{
    const struct fact *data = infer_input(in, 0);
    bool keeps_dims = is_set(in, "keepdims", true);
    struct dim dims[LIMIT_RANK];
    int rank = 0;

    for (int i = 0; i < data->rank; i++)
        if (keeps_dims || !axes_has(axes, i))
            dims[rank++] = axes_has(axes, i) ? dim_const(1) : data->dims[i];
    infer_set_shape(in, 0, dims, rank);
}

/* With unknown axes, the rank may still be known, and a kept 1 stays 1. */
static void reduce_unknown_axes(struct infer *in, const struct list *list)
{
    const struct fact *data = infer_input(in, 0);

    if (is_set(in, "keepdims", true)) {
        struct dim *dims = output_like_input(in, 0);

        for (int i = 0; i < data->rank; i++)
            dims[i] = dim_is(dims[i], 1) ? dims[i] : DIM_UNKNOWN;
    } else if (list->count == 1 && data->rank > 0) {
        infer_set_rank(in, 0, data->rank - 1);
    }
}

/* False if the axes are unknown. */
static bool reduce_shape(struct infer *in, const struct list *list, struct axes *axes)
{
    int rank = rank_of(in, 0);

    if (list->count == 0) {
        bool takes_all = !is_set(in, "noop_with_empty_axes", false);

        if (rank < 0 && takes_all && !is_set(in, "keepdims", true))
            infer_set_rank(in, 0, 0);
        if (rank < 0)
            return false;
        axes_from_front(axes, takes_all ? rank : 0);
    } else if (!list_as_axes(in, list, rank == 0 ? 1 : rank, REPEATS_IGNORED, axes)) {
        /* As in PyTorch, whose exports ONNX Runtime accepts, a scalar has an axis 0 here. */
        reduce_unknown_axes(in, list);
        return false;
    }
    set_reduced_shape(in, axes);
    return true;
}

static void infer_quantized_reduce(struct infer *in)
{
    struct list list = operand_list(in, NO_SLOT, "axes");
    struct axes axes;

    reduce_shape(in, &list, &axes);
    expect_per_tensor(in, 1, 4);
}

/* The position in the output that a position in the data is combined into. */
static int reduced_position(const struct fact *data, const struct axes *axes, int position)
{
    int64_t found = 0;

    for (int i = 0; i < data->rank; i++)
        if (!axes_has(axes, i))
            found = found * data->dims[i].constant +
                    position / elements_from_axis(data, i + 1) % data->dims[i].constant;
    return (int)found;
}

static bool reduce_elements(struct infer *in, const struct axes *axes, enum operation operation)
{
    const struct fact *data = infer_input(in, 0);
    const union element *from = fact_small_elements(data);
    struct calculator calc = calculator_for(in, data);
    bool is_started[LIMIT_TRACKED_ELEMENTS] = {0};
    int count, total = fact_small_count(data);
    union element *to = from ? track_elements(in, infer_output(in, 0), &count) : NULL;

    if (!to)
        return false;
    for (int i = 0; i < count && (operation == DO_ADD || operation == DO_MUL); i++)
        to[i] = element_from_whole(&calc, dim_const(operation == DO_MUL));
    for (int i = 0; i < total; i++) {
        int at = reduced_position(data, axes, i);
        union element next = from[i];

        /* Runtimes combine floats in any order, which changes nothing only for whole numbers. */
        if (operation != DO_MIN && operation != DO_MAX)
            next = element_from_whole(&calc, element_as_whole(calc.dtype, next));
        to[at] = is_started[at] ? element_binary(&calc, operation, to[at], next) : next;
        is_started[at] = true;
    }
    return true;
}

static void reduce_spread(struct infer *in, const struct axes *axes, enum operation operation)
{
    const struct fact *data = infer_input(in, 0);
    struct fact *out = infer_output(in, 0);
    struct spread spread = fact_spread(in->pool, data);
    struct dim combined = dim_const(1), result = DIM_UNKNOWN;

    if (!dim_is_known(spread.least))
        return;
    for (int i = 0; i < data->rank; i++)
        if (axes_has(axes, i))
            combined = dim_mul(in->pool, combined, data->dims[i]);

    if (operation == DO_ADD && spread_is_uniform(&spread))
        result = dim_mul(in->pool, spread.first, combined);
    else if ((operation == DO_MIN || operation == DO_MAX) && proved_at_least(in, combined, 1) &&
             (spread_is_uniform(&spread) || fact_small_count(out) == 1))
        result = operation == DO_MIN ? spread.least : spread.greatest;
    track_spread(in, out, spread_uniform(result));
}

static void reduce(struct infer *in, enum operation operation)
{
    const struct fact *data = infer_input(in, 0);
    struct list list = operand_list(in, 1, "axes");
    struct axes axes;

    if (reduce_shape(in, &list, &axes) && operation != DO_NOTHING && data->contents &&
        infer_output(in, 0)->dtype == data->dtype && !reduce_elements(in, &axes, operation))
        reduce_spread(in, &axes, operation);
}

static void infer_reduce_other(struct infer *in)
{
    reduce(in, DO_NOTHING);
}

static void infer_reduce_sum(struct infer *in)
{
    reduce(in, DO_ADD);
}

static void infer_reduce_prod(struct infer *in)
{
    reduce(in, DO_MUL);
}

static void infer_reduce_min(struct infer *in)
{
    reduce(in, DO_MIN);
}

static void infer_reduce_max(struct infer *in)
{
    reduce(in, DO_MAX);
}

static void infer_arg_extreme(struct infer *in)
{
    struct axes axes;
    int axis;

    if (!operand_axis(in, 0, 0, &axis))
        return;
    axes.mask = (uint64_t)1 << axis;
    set_reduced_shape(in, &axes);

    struct dim is_empty = dim_eq(in->pool, infer_input_dim(in, 0, axis), dim_const(0));
    if (dim_is(is_empty, 0))
        return;

    struct dim gives_nothing =
        dim_eq(in->pool, fact_count(in->pool, infer_output(in, 0)), dim_const(0));
    REQUIRE(in, dim_or(in->pool, dim_not(in->pool, is_empty), gives_nothing), FAULT_SHAPE_MISMATCH,
            0, NO_SLOT, "axis %d of %s is empty, so it has no element to point at", axis,
            infer_shape_text(in, 0));
}

/* Returns the axis, or -1 if it is unknown or at fault. */
static int cumulative_axis(struct infer *in)
{
    struct dim given = infer_input_scalar(in, 1);
    int rank = rank_of(in, 0), axis;

    infer_same_shape(in);
    if (!expect_scalar(in, 1) || !expect_rank(in, 0, 1, LIMIT_RANK) || rank < 0 ||
        !dim_is_const(given) || !expect_axis(in, "axis", given.constant, rank, &axis))
        return -1;
    return axis;
}

static bool accumulate_elements(struct infer *in, int axis, enum operation operation)
{
    const struct fact *x = infer_input(in, 0);
    const union element *from = fact_small_elements(x);
    struct calculator calc = calculator_for(in, x);
    bool is_exclusive = infer_attr_int(in, "exclusive", 0),
         is_reversed = infer_attr_int(in, "reverse", 0);
    int count;
    union element *to = from ? track_elements(in, infer_output(in, 0), &count) : NULL;

    if (!to)
        return false;

    int inner = elements_from_axis(x, axis + 1), row = elements_from_axis(x, axis);
    for (int i = 0; i < count; i++) {
        int at = is_reversed ? count - 1 - i : i, before = is_reversed ? at + inner : at - inner;

        if (i % row >= inner)
            to[at] = element_binary(&calc, operation, to[before], from[is_exclusive ? before : at]);
        else
            to[at] =
                is_exclusive ? element_from_whole(&calc, dim_const(operation == DO_MUL)) : from[at];
    }
    return true;
}

/* Positions are often made by summing a mask of ones. */
static void accumulate_spread(struct infer *in, int axis)
{
    const struct fact *x = infer_input(in, 0);
    struct spread ones = fact_spread(in->pool, x);

    if (!spread_is_uniform(&ones))
        return;

    struct dim first = infer_attr_int(in, "exclusive", 0) ? dim_const(0) : ones.first;
    struct spread sums = spread_of_progression(in->pool, first, ones.first, x->dims[axis]);
    if (!runs_along(x, axis) || infer_attr_int(in, "reverse", 0))
        sums.step = DIM_UNKNOWN;
    track_spread(in, infer_output(in, 0), sums);
}

static void accumulate(struct infer *in, enum operation operation)
{
    const struct fact *x = infer_input(in, 0);
    int axis = cumulative_axis(in);

    if (axis >= 0 && x->contents && infer_output(in, 0)->dtype == x->dtype &&
        !accumulate_elements(in, axis, operation) && operation == DO_ADD)
        accumulate_spread(in, axis);
}

static void infer_cum_sum(struct infer *in)
{
    accumulate(in, DO_ADD);
}

static void infer_cum_prod(struct infer *in)
{
    accumulate(in, DO_MUL);
}

const struct shape_function shapes_reductions[] = {
    {DOMAIN_ONNX, "ArgMax", infer_arg_extreme},
    {DOMAIN_ONNX, "ArgMin", infer_arg_extreme},
    {DOMAIN_ONNX, "CumProd", infer_cum_prod},
    {DOMAIN_ONNX, "CumSum", infer_cum_sum},
    {DOMAIN_ONNX, "ReduceL1", infer_reduce_other},
    {DOMAIN_ONNX, "ReduceL2", infer_reduce_other},
    {DOMAIN_ONNX, "ReduceLogSum", infer_reduce_other},
    {DOMAIN_ONNX, "ReduceLogSumExp", infer_reduce_other},
    {DOMAIN_ONNX, "ReduceMax", infer_reduce_max},
    {DOMAIN_ONNX, "ReduceMean", infer_reduce_other},
    {DOMAIN_ONNX, "ReduceMin", infer_reduce_min},
    {DOMAIN_ONNX, "ReduceProd", infer_reduce_prod},
    {DOMAIN_ONNX, "ReduceSum", infer_reduce_sum},
    {DOMAIN_ONNX, "ReduceSumSquare", infer_reduce_other},
    {DOMAIN_MICROSOFT, "QLinearReduceMean", infer_quantized_reduce},
    {DOMAIN_MICROSOFT, "ReduceSumInteger", infer_quantized_reduce},
    {0},
};
