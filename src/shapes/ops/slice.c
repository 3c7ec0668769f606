/* Slice. Its operands are attributes before opset 10. */
#include "shapes/values/operands.h"
#include "shapes/values/track.h"

/* What a slice takes from one axis. */
struct run {
    struct dim first, step, count;
};

/* Exporters write "to the end" as the largest 32-bit or 64-bit integer. */
static bool is_far_end(struct dim index)
{
    return dim_is_const(index) && index.constant >= INT32_MAX;
}

static bool is_far_start(struct dim index)
{
    return dim_is_const(index) && index.constant <= -INT32_MAX;
}

/*
 * An index counted from the front. One counted from the back is raised to `lowest`, and any other
 * lowered to `highest`. Leaving out a limit that cannot change the count keeps expressions short.
 */
static struct dim resolve(struct dim_pool *pool, struct dim index, struct dim length,
                          const struct dim *lowest, const struct dim *highest)
{
    struct dim floor = lowest ? *lowest : dim_const(-1), ceiling = highest ? *highest : length;

    if (is_far_end(index))
        return dim_is_const(length) ? dim_min(pool, index, ceiling) : ceiling;
    if (is_far_start(index))
        return dim_is_const(length) ? dim_max(pool, dim_add(pool, index, length), floor) : floor;

    struct dim is_negative = dim_lt(pool, index, dim_const(0));
    struct dim from_back = dim_add(pool, index, length), from_front = index;
    if (lowest && !dim_is(is_negative, 0))
        from_back = dim_max(pool, from_back, floor);
    if (highest && !dim_is(is_negative, 1))
        from_front = dim_min(pool, index, ceiling);
    return dim_select(pool, is_negative, from_back, from_front);
}

static struct run forward_run(struct dim_pool *pool, struct dim length, struct dim start,
                              struct dim end, struct dim step)
{
    struct dim zero = dim_const(0);
    struct dim first = resolve(pool, start, length, &zero, NULL);
    struct dim span = dim_sub(pool, resolve(pool, end, length, NULL, &length), first);

    return (struct run){first, step, dim_max(pool, dim_ceil_div(pool, span, step), zero)};
}

static struct run backward_run(struct dim_pool *pool, struct dim length, struct dim start,
                               struct dim end, struct dim step)
{
    struct dim zero = dim_const(0), before = dim_const(-1), last = dim_add(pool, length, before);
    struct dim first = dim_min(pool, resolve(pool, start, length, &zero, &last), last);
    struct dim span = dim_sub(pool, resolve(pool, end, length, &before, NULL), first);

    /* By the specification this takes nothing, but ONNX Runtime runs on to the front. */
    if (dim_is(end, INT32_MAX) || dim_is(end, INT64_MAX))
        return (struct run){0};
    return (struct run){first, step, dim_max(pool, dim_ceil_div(pool, span, step), zero)};
}

static struct run slice_axis(struct infer *in, struct dim length, struct dim start, struct dim end,
                             struct dim step)
{
    struct dim is_forward = dim_lt(in->pool, dim_const(0), step);
    struct run run = {0};

    /* tf2onnx writes "to the end" as 10^9, which no dynamic axis is meant to reach. */
    if (dim_is(end, 1000000000) && dim_is(is_forward, 1) && !dim_is_const(length))
        end = dim_const(INT64_MAX);
    if (dim_is_const(is_forward))
        run =
            (is_forward.constant ? forward_run : backward_run)(in->pool, length, start, end, step);
    if (!dim_is_known(run.count))
        run.count = infer_data_dependent(in, dim_const(0), length);
    return run;
}

static bool slice_elements(struct infer *in, const struct axes *axes, const struct run *runs)
{
    const struct fact *data = infer_input(in, 0);
    struct view_axis view[LIMIT_RANK];

    for (int i = 0; i < data->rank; i++)
        view[i] = (struct view_axis){i, 0, 1};
    for (int i = 0; i < axes->count; i++) {
        if (!dim_is_const(runs[i].first) || !dim_is_const(runs[i].step))
            return false;
        view[axes->items[i]].start = runs[i].first.constant;
        view[axes->items[i]].step = runs[i].step.constant;
    }
    return track_view(in, infer_output(in, 0), data, view);
}

/* A buffer of positions, cut to the length of the input, is still a progression. */
static void slice_spread(struct infer *in, const struct axes *axes, const struct run *runs)
{
    struct dim_pool *pool = in->pool;
    const struct fact *data = infer_input(in, 0);
    struct spread spread = fact_spread(pool, data);

    if (spread_is_uniform(&spread)) {
        track_spread(in, infer_output(in, 0), spread);
        return;
    }
    for (int i = 0; i < axes->count && dim_is_known(spread.step); i++) {
        if (!runs_along(data, axes->items[i]))
            continue;

        struct dim first = dim_add(pool, spread.first, dim_mul(pool, runs[i].first, spread.step));
        struct dim step = dim_mul(pool, spread.step, runs[i].step);
        track_spread(in, infer_output(in, 0),
                     spread_of_progression(pool, first, step, runs[i].count));
    }
}

static bool check_lists(struct infer *in, const struct list *starts, const struct list *ends,
                        const struct list *axes, const struct list *steps)
{
    const struct list *others[] = {ends, axes, steps};

    for (size_t i = 0; i < ARRAY_LEN(others); i++)
        if ((i == 0 || others[i]->count != 0) &&
            !list_check_count(in, others[i], starts->count, "one for each of starts"))
            return false;
    for (int i = 0; i < steps->count; i++) {
        struct dim step = steps->items[i];

        if (dim_is_known(step) && !infer_require(in, dim_ne(in->pool, step, dim_const(0)))) {
            list_fail(in, steps, FAULT_INPUT_VALUE, "steps is %s, expected no 0",
                      list_text(in, steps));
            return false;
        }
    }
    return true;
}

static bool find_axes(struct infer *in, const struct list *given, const struct list *starts,
                      struct axes *axes)
{
    int rank = rank_of(in, 0);

    if (given->count != 0)
        return list_as_axes(in, given, rank, REPEATS_REFUSED, axes);
    if (starts->count > rank)
        list_fail(in, starts, FAULT_AXIS_OUT_OF_RANGE,
                  "starts has %d value%s, but the input %s has rank %d", starts->count,
                  plural((uint64_t)starts->count), infer_shape_text(in, 0), rank);
    if (starts->count < 0 || starts->count > rank)
        return false;
    axes_from_front(axes, starts->count);
    return true;
}

static struct dim entry(const struct list *list, int index)
{
    return index < list->count ? list->items[index] : DIM_UNKNOWN;
}

static void infer_slice(struct infer *in)
{
    const struct fact *data = infer_input(in, 0);
    struct list starts = operand_list(in, 1, "starts"), ends = operand_list(in, 2, "ends"),
                given_axes = operand_list(in, 3, "axes"), steps = operand_list(in, 4, "steps");
    struct run runs[LIMIT_RANK];
    struct axes axes;

    if (!check_lists(in, &starts, &ends, &given_axes, &steps) || data->rank < 0)
        return;
    if (!find_axes(in, &given_axes, &starts, &axes)) {
        infer_set_rank(in, 0, data->rank);
        return;
    }

    struct dim *dims = output_like_input(in, 0);
    for (int i = 0; i < axes.count; i++) {
        runs[i] = slice_axis(in, dims[axes.items[i]], entry(&starts, i), entry(&ends, i),
                             steps.count == 0 ? dim_const(1) : entry(&steps, i));
        dims[axes.items[i]] = runs[i].count;
    }
    if (data->contents && !slice_elements(in, &axes, runs))
        slice_spread(in, &axes, runs);
}

const struct shape_function shapes_slice[] = {
    {DOMAIN_ONNX, "DynamicSlice", infer_slice},
    {DOMAIN_ONNX, "Slice", infer_slice},
    {0},
};
