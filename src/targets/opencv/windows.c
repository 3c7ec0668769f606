/* Where OpenCV puts the first window under SAME padding. It overlooks dilation and SAME_LOWER. */
#include "targets/quirks.h"

/* `rest` is what the last stride leaves of the axis, which needs no padding. */
static int64_t total_padding(int64_t span, int64_t rest)
{
    return MAX(span - 1 - rest, 0);
}

/* The padding before an axis, as a release works it out. */
typedef int64_t padder(int64_t kernel, int64_t stride, int64_t rest);

static int64_t pad_in_4(int64_t kernel, int64_t stride, int64_t rest)
{
    return stride > kernel ? 0 : total_padding(kernel, rest) / 2;
}

static int64_t pad_in_5(int64_t kernel, int64_t stride, int64_t rest)
{
    (void)stride, (void)rest;
    return (kernel - 1) / 2;
}

static enum truth shifts_axis(struct judge *judge, const struct node *node, int index, padder *pad)
{
    const struct fact *weights = inference_fact(judge->inference, node_input(node, 1));
    struct dim size = inference_fact(judge->inference, node->inputs[0])->dims[index + 2];
    struct dim stored = index + 2 < weights->rank ? weights->dims[index + 2] : DIM_UNKNOWN;
    int64_t kernel = attr_item(node_attr(node, "kernel_shape"), index,
                               dim_is_const(stored) ? stored.constant : 0);
    int64_t stride = attr_item(node_attr(node, "strides"), index, 1);
    int64_t gap = attr_item(node_attr(node, "dilations"), index, 1);
    bool is_lower = same_text(node_attr_text(node, "auto_pad", ""), "SAME_LOWER");

    if (MIN(kernel, MIN(stride, gap)) < 1 || (kernel | stride | gap) > UINT8_MAX)
        return TRUTH_UNDECIDED;
    /* From either place, a pool may cover all of a small axis, and a dilated kernel miss it. */
    if (dim_is_const(size) && size.constant < (node_is(node, "Conv") ? gap : kernel))
        return TRUTH_UNDECIDED;
    /* ONNX Runtime itself overlooks a pool's dilation here. */
    if (!node_is(node, "Conv") && gap > 1)
        return TRUTH_UNDECIDED;

    struct dim_pool *pool = judge->inference->pool;
    struct dim left = dim_mod(pool, dim_sub(pool, size, dim_const(1)), dim_const(stride));
    for (int64_t rest = 0; rest < stride; rest++)
        if ((!dim_is_const(left) || left.constant == rest) &&
            (total_padding((kernel - 1) * gap + 1, rest) + is_lower) / 2 !=
                pad(kernel, stride, rest))
            return TRUTH_YES;
    return TRUTH_NO;
}

/* At some size that the input may have. */
static enum truth shifts_window(struct judge *judge, const struct node *node, padder *pad)
{
    int rank = inference_fact(judge->inference, node_input(node, 0))->rank;
    enum truth truth = rank < 0 ? TRUTH_UNDECIDED : TRUTH_NO;

    for (int index = 0; index < rank - 2; index++) {
        enum truth here = shifts_axis(judge, node, index, pad);

        truth = MAX(truth, here);
    }
    return truth;
}

enum truth has_shifted_window(struct judge *judge, const struct value *value)
{
    return shifts_window(judge, value->producer, pad_in_4);
}

enum truth has_uncentred_window(struct judge *judge, const struct value *value)
{
    return shifts_window(judge, value->producer, pad_in_5);
}
