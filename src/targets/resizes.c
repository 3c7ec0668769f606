/* The quirks of a Resize. A limit asks them of its output. */
#include "shapes/stretch.h"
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

    if (node_input(value->producer, 3))
        return TRUTH_NO;
    if (!scales || count != (size_t)in->rank)
        return TRUTH_UNDECIDED;
    for (size_t axis = 0; axis < count; axis++) {
        double size = scales[axis] * (double)known_factor(judge, in->dims[axis]);

        if (size - floor(size) > 0.05)
            return TRUTH_YES;
    }
    return TRUTH_NO;
}

/* How a runtime samples in place of the way that it is given. */
typedef void sampling(const struct node *node, struct stretch *stretch);

/* The order of a runtime's arithmetic decides these. */
static bool is_near_tie(const struct stretch *stretch, int64_t index)
{
    float halves = 2 * stretch_source(stretch, index), miss = fabsf(halves - roundf(halves));

    return miss > 0 && miss < 1e-6F * fabsf(halves);
}

static bool picks_another(const struct node *node, struct stretch given, sampling *resample)
{
    enum { MOST_TRIED = 4096 };
    struct stretch taken = given;

    if (given.from < 1 || given.to < 1)
        return false;
    resample(node, &taken);
    for (int64_t i = 0; i < MIN(given.to, MOST_TRIED); i++)
        if (stretch_nearest(&given, i) != stretch_nearest(&taken, i) && !is_near_tie(&taken, i))
            return true;
    return false;
}

/* At a few of the sizes that the input may have. */
static bool scale_picks_another(struct judge *judge, const struct node *node, struct stretch given,
                                struct dim size, sampling *resample)
{
    int64_t factor = known_factor(judge, size);
    int n_tries = dim_is_const(size) ? 1 : 4;

    for (int i = 0; i < n_tries; i++) {
        given.from = dim_is_const(size) ? size.constant : (5 + i) * factor;
        given.to = (int64_t)fmin(fmax((float)given.from * given.scale, 0), INT32_MAX);
        if (picks_another(node, given, resample))
            return true;
    }
    return false;
}

static struct stretch between(struct stretch modes, int64_t from, int64_t to)
{
    return (struct stretch){modes.placement, modes.rounding, from, to,
                            (float)to / (float)MAX(from, 1)};
}

static enum truth size_picks_another(struct judge *judge, const struct node *node,
                                     struct stretch given, struct dim from, struct dim to,
                                     sampling *resample)
{
    static const int64_t ratios[][2] = {{4, 8}, {8, 4}, {5, 7}, {7, 5}};
    struct dim_pool *pool = judge->inference->pool;
    struct dim factor = dim_floor_div(pool, to, from);
    size_t n_others = 0;

    if (dim_is_const(from) && dim_is_const(to))
        return truth_of(picks_another(node, between(given, from.constant, to.constant), resample));
    if (dim_is_const(factor) && dim_is(dim_divides(pool, from, to), 1)) {
        given.scale = (float)factor.constant;
        return truth_of(scale_picks_another(judge, node, given, from, resample));
    }
    for (size_t i = 0; i < ARRAY_LEN(ratios); i++)
        n_others += picks_another(node, between(given, ratios[i][0], ratios[i][1]), resample);
    return n_others == ARRAY_LEN(ratios) ? TRUTH_YES : n_others ? TRUTH_UNDECIDED : TRUTH_NO;
}

static enum truth some_axis_picks_another(struct judge *judge, const struct value *value,
                                          sampling *resample)
{
    const struct node *node = value->producer;
    const struct fact *in = input_fact(judge, value, 0),
                      *out = inference_fact(judge->inference, value);
    size_t count = 0;
    const double *scales = fact_reals(judge->arena, input_fact(judge, value, 2), &count);
    struct stretch given = {0};
    enum truth truth = TRUTH_NO;

    if (in->rank < 0 || !stretch_read(node, &given))
        return TRUTH_UNDECIDED;
    for (int axis = 0; axis < in->rank && truth != TRUTH_YES; axis++) {
        enum truth here = TRUTH_NO;

        if (scales && count == (size_t)in->rank) {
            given.scale = (float)scales[axis];
            if (given.scale != 1)
                here = truth_of(scale_picks_another(judge, node, given, in->dims[axis], resample));
        } else if (!dim_same(in->dims[axis], size_of(out, axis))) {
            here = size_picks_another(judge, node, given, in->dims[axis], size_of(out, axis),
                                      resample);
        }
        truth = MAX(truth, here);
    }
    return truth;
}

static void sample_as_opencv5(const struct node *node, struct stretch *stretch)
{
    (void)node;
    stretch->scale = (float)stretch->to / (float)stretch->from;
    if (stretch->placement == PLACE_SYMMETRIC_HALF_PIXEL)
        stretch->placement = PLACE_ASYMMETRIC;
}

static void sample_as_opencv4(const struct node *node, struct stretch *stretch)
{
    sample_as_opencv5(node, stretch);
    stretch->rounding = stretch->placement == PLACE_ALIGN_CORNERS ? ROUND_HALF_UP : ROUND_DOWN;
    if (!node_attr(node, "coordinate_transformation_mode"))
        stretch->placement = PLACE_ASYMMETRIC;
    else if (stretch->placement != PLACE_ASYMMETRIC && stretch->placement != PLACE_ALIGN_CORNERS)
        stretch->placement = PLACE_TF_HALF_PIXEL;
}

/* Some nearest neighbour is another one in that release. */
enum truth has_opencv4_neighbour(struct judge *judge, const struct value *value)
{
    return some_axis_picks_another(judge, value, sample_as_opencv4);
}

enum truth has_opencv5_neighbour(struct judge *judge, const struct value *value)
{
    return some_axis_picks_another(judge, value, sample_as_opencv5);
}
