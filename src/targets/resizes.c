/* The quirks of a Resize. A limit asks them of its output. */
#include "targets/relations.h"

static enum truth keeps_axis(struct judge *judge, const struct value *value, int axis)
{
    const struct fact *x = input_fact(judge, value, 0),
                      *scales = input_fact(judge, value, value->producer->op->opset < 11 ? 1 : 2);
    const struct fact *y = inference_fact(judge->inference, node_output(value->producer, 0));
    size_t count = 0;
    const double *values = fact_reals(judge->arena, scales, &count);

    if (values && count == (size_t)x->rank && !node_attr(value->producer, "axes"))
        return truth_of(values[axis] == 1);
    return truth_of_dim(dim_eq(judge->inference->pool, size_of(x, axis), size_of(y, axis)));
}

/* The channels of an image may come first or last. */
enum truth has_image_axes(struct judge *judge, const struct value *value)
{
    bool is_linear = same_text(node_attr_text(value->producer, "mode", ""), "linear");
    int rank = input_fact(judge, value, 0)->rank;

    if (rank < 0)
        return TRUTH_UNDECIDED;
    if (rank != 4 && !(rank == 5 && is_linear))
        return truth_of(rank == 2 || (rank == 3 && is_linear));

    enum truth batch = keeps_axis(judge, value, 0), first = keeps_axis(judge, value, 1);
    enum truth last = rank == 4 ? keeps_axis(judge, value, 3) : TRUTH_NO;
    return MIN(batch, MAX(first, last));
}

/* Each size is a whole multiple of the input's. */
enum truth has_whole_factors(struct judge *judge, const struct value *value)
{
    const struct fact *in = input_fact(judge, value, 0),
                      *out = inference_fact(judge->inference, value);
    enum truth truth = in->rank < 0 || in->rank != out->rank ? TRUTH_UNDECIDED : TRUTH_YES;

    for (int axis = 0; axis < in->rank && in->rank == out->rank; axis++) {
        struct dim divides = dim_divides(judge->inference->pool, in->dims[axis], out->dims[axis]);

        truth = MIN(truth, truth_of_dim(divides));
    }
    return truth;
}

/* On some axis. */
enum truth has_factor_above_two(struct judge *judge, const struct value *value)
{
    struct dim_pool *pool = judge->inference->pool;
    const struct fact *in = input_fact(judge, value, 0),
                      *out = inference_fact(judge->inference, value);
    enum truth truth = in->rank < 0 ? TRUTH_UNDECIDED : TRUTH_NO;

    for (int axis = 0; axis < in->rank; axis++) {
        struct dim twice = dim_mul(pool, in->dims[axis], dim_const(2));
        enum truth here = truth_of_dim(dim_lt(pool, twice, size_of(out, axis)));

        truth = MAX(truth, here);
    }
    return truth;
}

/* It makes an axis shorter, at some size that the input may have. */
enum truth has_shrinking(struct judge *judge, const struct value *value)
{
    const struct fact *in = input_fact(judge, value, 0),
                      *out = inference_fact(judge->inference, value);
    size_t count = 0;
    const double *scales = fact_reals(judge->arena, input_fact(judge, value, 2), &count);
    enum truth truth = TRUTH_NO;

    for (size_t i = 0; scales && i < count; i++)
        if (scales[i] < 1)
            return TRUTH_YES;
    if (scales && count)
        return TRUTH_NO;
    if (in->rank < 0 || in->rank != out->rank)
        return TRUTH_UNDECIDED;
    for (int axis = 0; axis < in->rank; axis++) {
        struct dim shrinks = dim_lt(judge->inference->pool, out->dims[axis], in->dims[axis]);

        if (!dim_is_known(shrinks))
            truth = TRUTH_UNDECIDED;
        else if (!dim_is(shrinks, 0))
            return TRUTH_YES;
    }
    return truth;
}

/* A fixed size itself; of any other, a small power of two that always divides it. */
static int64_t known_factor(struct judge *judge, struct dim size)
{
    int64_t factor = 64;

    if (dim_is_const(size))
        return size.constant;
    while (factor > 1 && !dim_is(dim_divides(judge->inference->pool, dim_const(factor), size), 1))
        factor /= 2;
    return factor;
}

/* A scale gives a size with a fraction, at some size that the input may have. */
enum truth has_rounded_size(struct judge *judge, const struct value *value)
{
    const struct fact *in = input_fact(judge, value, 0);
    size_t count = 0;
    const double *scales = fact_reals(judge->arena, input_fact(judge, value, 2), &count);
    bool is_nearest = same_text(node_attr_text(value->producer, "mode", "nearest"), "nearest");

    if (node_input(value->producer, 3))
        return TRUTH_NO;
    if (!scales || count != (size_t)in->rank)
        return TRUTH_UNDECIDED;
    for (size_t axis = 0; axis < count; axis++) {
        double size = scales[axis] * (double)known_factor(judge, in->dims[axis]);

        /* To halve an odd size leaves the nearest neighbours the same. */
        if (size - floor(size) > 0.05 && !(is_nearest && scales[axis] == 0.5))
            return TRUTH_YES;
    }
    return TRUTH_NO;
}
