/* The quirks of an operand whose shape need not be that of the first. Asked of the first output. */
#include "base/limits.h"
#include "targets/quirks.h"

struct pair {
    struct dim_pool *pool;
    const struct fact *x, *other;
};

/* False unless both ranks are known. */
static bool read_pair(struct judge *judge, const struct value *output, struct pair *pair)
{
    *pair = (struct pair){judge->inference->pool,
                          inference_fact(judge->inference, node_input(output->producer, 0)),
                          inference_fact(judge->inference, node_input(output->producer, 1))};
    return pair->x->rank >= 0 && pair->other->rank >= 0;
}

/* Counts back from the end, where broadcasting lines the axes up. */
static struct dim size_from_end(const struct fact *fact, int back)
{
    return back <= fact->rank ? fact->dims[fact->rank - back] : dim_const(1);
}

/* Whether the last `count` axes of the two are alike. */
static enum truth end_alike(const struct pair *pair, int count)
{
    enum truth truth = TRUTH_YES;

    for (int back = 1; back <= count; back++) {
        enum truth here = truth_of_dim(
            dim_eq(pair->pool, size_from_end(pair->x, back), size_from_end(pair->other, back)));

        truth = MIN(truth, here);
    }
    return truth;
}

/* An untrained PRelu has one slope many times, which may be applied along any axis. */
static bool is_uniform(struct judge *judge, const struct fact *fact)
{
    size_t count = 0, i = 1;
    const double *values = fact_reals(judge->arena, fact, &count);

    while (values && i < count && values[i] == values[0])
        i++;
    return values && i >= count;
}

/* Of a PRelu: it has neither one slope, nor one for each channel or each element of a sample. */
enum truth has_odd_slopes(struct judge *judge, const struct value *value)
{
    struct pair pair;

    if (!read_pair(judge, value, &pair))
        return TRUTH_UNDECIDED;

    int rank = pair.x->rank;
    struct dim count = fact_count(pair.pool, pair.other);
    if (rank < 2 || dim_is(count, 1) || dim_same(count, size_from_end(pair.other, rank - 1)))
        return TRUTH_NO;

    enum truth fills_sample = end_alike(&pair, rank - 1);
    if (!dim_is(size_from_end(pair.other, rank), 1))
        fills_sample = TRUTH_NO;
    return MIN(TRUTH_YES - fills_sample,
               is_uniform(judge, pair.other) ? TRUTH_UNDECIDED : TRUTH_YES);
}

/* Of a PRelu: its slopes are for the last axis, but happen to be as many as the channels. */
enum truth has_lookalike_slopes(struct judge *judge, const struct value *value)
{
    struct pair pair;

    if (!read_pair(judge, value, &pair))
        return TRUTH_UNDECIDED;
    if (pair.other->rank != 1 || pair.x->rank < 3 || dim_is(pair.other->dims[0], 1) ||
        is_uniform(judge, pair.other))
        return TRUTH_NO;
    return truth_of_dim(dim_eq(pair.pool, pair.other->dims[0], pair.x->dims[1]));
}

/* Of a MatMul: several matrices on the right are each used more than once. */
enum truth has_partial_batch(struct judge *judge, const struct value *value)
{
    struct pair pair;
    enum truth repeats = TRUTH_NO;
    bool has_several = false;

    if (!read_pair(judge, value, &pair))
        return pair.other->rank >= 0 && pair.other->rank <= 2 ? TRUTH_NO : TRUTH_UNDECIDED;
    for (int back = 3; back <= MAX(pair.x->rank, pair.other->rank); back++) {
        struct dim left = size_from_end(pair.x, back);

        if (!dim_is(size_from_end(pair.other, back), 1))
            has_several = true;
        else if (!dim_is(left, 1))
            repeats = MAX(repeats, dim_is_const(left) ? TRUTH_YES : TRUTH_UNDECIDED);
    }
    return has_several ? repeats : TRUTH_NO;
}

static int n_normalised(const struct value *value, const struct pair *pair)
{
    int64_t axis = MAX(MIN(node_attr_int(value->producer, "axis", -1), LIMIT_RANK), -LIMIT_RANK);

    return (int)(axis < 0 ? -axis : pair->x->rank - axis);
}

/* Of a layer normalisation: its scale has not just the axes that are normalised. */
enum truth has_broadcast_scale(struct judge *judge, const struct value *value)
{
    struct pair pair;

    if (!read_pair(judge, value, &pair))
        return TRUTH_UNDECIDED;

    int count = n_normalised(value, &pair);
    /* OpenCV takes a matrix for a column here, and fails only if the lengths differ. */
    if (count == 1 && pair.other->rank == 2)
        return dim_same(pair.other->dims[0], size_from_end(pair.x, 1)) ? TRUTH_UNDECIDED
                                                                       : TRUTH_YES;
    return count != pair.other->rank ? TRUTH_YES : TRUTH_YES - end_alike(&pair, count);
}

/* The same, where it has another rank and cannot be reshaped to them. */
enum truth has_misfit_scale(struct judge *judge, const struct value *value)
{
    struct pair pair;

    if (!read_pair(judge, value, &pair))
        return TRUTH_UNDECIDED;

    int count = n_normalised(value, &pair);
    if (count == pair.other->rank || count < 1 || count > pair.x->rank)
        return TRUTH_NO;
    return truth_of_dim(dim_ne(pair.pool, fact_count(pair.pool, pair.other),
                               dim_product(pair.pool, pair.x->dims + pair.x->rank - count, count)));
}

/* Of a GatherElements: on an axis that it does not gather along, the indices are the shorter. */
enum truth has_short_indices(struct judge *judge, const struct value *value)
{
    struct pair pair;
    int64_t along = node_attr_int(value->producer, "axis", 0);
    enum truth truth = TRUTH_NO;

    if (!read_pair(judge, value, &pair) || pair.x->rank != pair.other->rank)
        return TRUTH_UNDECIDED;
    for (int axis = 0; axis < pair.x->rank; axis++) {
        enum truth here =
            truth_of_dim(dim_ne(pair.pool, pair.other->dims[axis], pair.x->dims[axis]));

        if (axis != along && axis - pair.x->rank != along)
            truth = MAX(truth, here);
    }
    return truth;
}

/* Of an Expand: it repeats its input, and the last size of the result is 1. */
enum truth has_short_last_axis(struct judge *judge, const struct value *value)
{
    const struct fact *out = inference_fact(judge->inference, value);
    struct pair pair;

    if (!read_pair(judge, value, &pair) || out->rank < 1 || !dim_is(size_from_end(out, 1), 1))
        return TRUTH_NO;
    return truth_of_dim(
        dim_lt(pair.pool, fact_count(pair.pool, pair.x), fact_count(pair.pool, out)));
}
