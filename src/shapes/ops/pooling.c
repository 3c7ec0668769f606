/* Pools, and the two operators that undo a sliding window: MaxUnpool and Col2Im. */
#include "shapes/nn/quantization.h"
#include "shapes/nn/window.h"

enum { X };

/*
 * Runtimes and ONNX's own inference divide towards zero here, so a window that overhangs by less
 * than a stride still gives one element.
 */
static struct dim floored_size(struct infer *in, struct dim slack, int64_t stride)
{
    struct dim size = plus(in, over(in, slack, stride), 1);
    if (stride == 1)
        return size;
    struct dim at_least_one = dim_max(in->pool, size, dim_const(1));
    return dim_select(in->pool, at_least(in, slack, 1 - stride), at_least_one, dim_const(0));
}

/*
 * Rounds up, but counts no window that would start in the padding at the end. The definition, and
 * so ONNX's own inference, counts that one before opset 22.
 */
static struct dim ceiled_size(struct infer *in, const struct window_axis *along, struct dim size)
{
    struct dim last_start = plus(in, window_slack(in, along, size), along->stride);
    struct dim end = dim_min(in->pool, last_start, dim_add(in->pool, size, along->before));
    struct dim count = dim_ceil_div(in->pool, end, dim_const(along->stride));

    if (in->opset < 22 && dim_is_const(count) && dim_is_const(last_start) &&
        !dim_is(dim_ceil_div(in->pool, last_start, dim_const(along->stride)), count.constant))
        in->lineage.doubts |= DOUBT_READING;
    return count;
}

/* A Conv with that much padding has room for its kernel even in an empty image. */
static bool may_pad_a_whole_kernel(const struct node *conv)
{
    const struct attr *pads = node_attr(conv, "pads"), *kernel = node_attr(conv, "kernel_shape");
    if (!pads)
        return false;
    if (conv->is_misfit || pads->reference || !kernel || pads->count != 2 * kernel->count)
        return true;
    for (uint32_t i = 0; i < kernel->count; i++) {
        int64_t padding;
        if (!checked_add(pads->ints[i], pads->ints[i + kernel->count], &padding) ||
            padding >= kernel->ints[i])
            return true;
    }
    return false;
}

/*
 * A pool whose window does not fit gives an empty tensor and does not fail. The layers that
 * usually follow do, and then the pool is the place to say so.
 */
static bool feeds_a_window(const struct infer *in)
{
    const struct value *output = node_output(in->node, 0);
    for (uint32_t i = 0; output && i < output->n_uses; i++) {
        const struct node *reader = output->uses[i].node;
        if (reader->graph == in->node->graph && output->uses[i].slot == X &&
            ((node_is(reader, "Conv") && !may_pad_a_whole_kernel(reader)) ||
             node_is(reader, "MaxPool") || node_is(reader, "AveragePool") ||
             node_is(reader, "GlobalAveragePool")))
            return true;
    }
    return false;
}

static bool check_not_empty(struct infer *in, int axis)
{
    return REQUIRE(in, at_least(in, infer_input_dim(in, X, axis), 1), FAULT_WINDOW_TOO_LARGE, X,
                   NO_SLOT, "axis %d of %s is empty, so there is nothing to pool", axis,
                   operand_text(in, X));
}

static bool pool_axis(struct infer *in, const struct window *window, int index, int axis,
                      struct dim *result)
{
    struct dim size = infer_input_dim(in, X, axis);
    struct window_axis along = window_along(in, window, index, dim_const(window->kernel[index]));
    if (!check_not_empty(in, axis))
        return false;
    if (window_is_same(window)) {
        *result = dim_ceil_div(in->pool, size, dim_const(along.stride));
        return true;
    }

    struct dim slack = window_slack(in, &along, size);
    struct dim overhang = times(in, dim_const(along.stride), feeds_a_window(in) ? 1 : 2);
    if (!infer_require(in, at_least(in, dim_add(in->pool, slack, overhang), 1))) {
        window_fail(in, &along, axis);
        return false;
    }
    *result = infer_attr_int(in, "ceil_mode", 0) == 1 ? ceiled_size(in, &along, size)
                                                      : floored_size(in, slack, along.stride);
    return true;
}

static bool read_pool(struct infer *in, struct window *window)
{
    if (!expect_rank(in, X, 3, LIMIT_RANK) || !window_read(in, window_rank(in), window))
        return false;
    return window->kernel != NULL;
}

static void infer_pool(struct infer *in)
{
    struct layout layout = layout_of(in);
    struct window window;
    if (!read_pool(in, &window))
        return;

    struct dim *sizes =
        set_image(in, 0, layout, window.rank, infer_input_dim(in, X, layout.channel_axis));
    for (int i = 0; i < window.rank; i++)
        if (!pool_axis(in, &window, i, layout.first_spatial + i, &sizes[i]))
            return;
}

static void infer_max_pool(struct infer *in)
{
    infer_pool(in);
    const struct fact *y = infer_output(in, 0);
    infer_set_shape(in, 1, y->dims, y->rank);
}

static void infer_qlinear_pool(struct infer *in)
{
    infer_pool(in);
    expect_per_tensor(in, 1, 4);
}

static void infer_global_pool(struct infer *in)
{
    struct layout layout = layout_of(in);
    int rank = rank_of(in, X) - 2;
    if (!expect_rank(in, X, 2, LIMIT_RANK) || rank < 0)
        return;
    struct dim *sizes = set_image(in, 0, layout, rank, infer_input_dim(in, X, layout.channel_axis));
    for (int i = 0; i < rank; i++) {
        sizes[i] = dim_const(1);
        check_not_empty(in, layout.first_spatial + i);
    }
}

static void infer_qlinear_global_pool(struct infer *in)
{
    infer_global_pool(in);
    expect_per_tensor(in, 1, 4);
}

static void unpool(struct infer *in)
{
    enum { INDICES = 1, OUTPUT_SHAPE };
    struct layout layout = layout_of(in);
    struct window window;
    if (!read_pool(in, &window) || !expect_same_shape(in, INDICES, X) ||
        !EXPECT_PARAMETER(in, OUTPUT_SHAPE, X, dim_const(window.rank + 2)))
        return;

    if (infer_has_input(in, OUTPUT_SHAPE)) {
        int count;
        const struct dim *wanted = infer_input_list(in, OUTPUT_SHAPE, &count);
        infer_set_rank(in, 0, window.rank + 2);
        if (wanted &&
            expect_elements(in, OUTPUT_SHAPE, NO_SLOT, dim_const(0), dim_const(INT64_MAX)))
            infer_set_shape(in, 0, wanted, count);
        return;
    }
    struct dim *sizes =
        set_image(in, 0, layout, window.rank, infer_input_dim(in, X, layout.channel_axis));
    for (int i = 0; i < window.rank; i++) {
        int axis = layout.first_spatial + i;
        struct window_axis along = window_along(in, &window, i, dim_const(window.kernel[i]));
        struct dim size = window_cover(in, &along, infer_input_dim(in, X, axis));
        if (!REQUIRE(in, at_least(in, size, 0), FAULT_WINDOW_TOO_LARGE, X, NO_SLOT,
                     "the padding leaves a size of %s for axis %d of %s", dim_text(in->pool, size),
                     axis, operand_text(in, X)))
            return;
        sizes[i] = size;
    }
}

/* The indices are positions in the flattened output. */
static void infer_max_unpool(struct infer *in)
{
    unpool(in);
    if (!in->has_failed)
        expect_elements(in, 1, NO_SLOT, dim_const(0),
                        plus(in, fact_count(in->pool, infer_output(in, 0)), -1));
}

enum { IMAGE_SHAPE = 1, BLOCK_SHAPE };

/* The number of places for a block in the image, or false after a fault. */
static bool count_blocks(struct infer *in, const struct window *window, const struct dim *image,
                         const struct dim *block, struct dim *blocks)
{
    *blocks = dim_const(1);
    for (int i = 0; i < window->rank; i++) {
        struct window_axis along = window_along(in, window, i, block[i]);
        struct dim slack = window_slack(in, &along, image[i]);
        struct dim are_filled = at_least(in, dim_min(in->pool, image[i], block[i]), 1);
        struct dim fits = dim_and(in->pool, at_least(in, slack, 0), are_filled);
        if (!REQUIRE(in, fits, FAULT_WINDOW_TOO_LARGE, IMAGE_SHAPE, BLOCK_SHAPE,
                     "a block of %s does not fit an image of %s",
                     dims_text(in->pool, block, window->rank),
                     dims_text(in->pool, image, window->rank)))
            return false;
        *blocks = dim_mul(in->pool, *blocks, plus(in, over(in, slack, along.stride), 1));
    }
    return true;
}

static void infer_col2im(struct infer *in)
{
    if (!expect_rank(in, X, 3, 3) || !expect_rank(in, IMAGE_SHAPE, 0, 1) ||
        !expect_same_shape(in, BLOCK_SHAPE, IMAGE_SHAPE))
        return;
    int rank, block_rank;
    const struct dim *image = infer_input_list(in, IMAGE_SHAPE, &rank);
    const struct dim *block = infer_input_list(in, BLOCK_SHAPE, &block_rank);
    struct window window;
    struct dim blocks;
    if (!image || !block || rank != block_rank || rank > LIMIT_RANK - 2 ||
        !window_read(in, rank, &window) || !count_blocks(in, &window, image, block, &blocks))
        return;

    struct dim area = dim_product(in->pool, block, rank), rows = infer_input_dim(in, X, 1);
    if (!REQUIRE(in, dim_divides(in->pool, area, rows), FAULT_SHAPE_MISMATCH, X, BLOCK_SHAPE,
                 "axis 1 of %s is %s, expected a multiple of the %s elements in a block",
                 operand_text(in, X), dim_text(in->pool, rows), dim_text(in->pool, area)))
        return;
    struct dim *sizes = set_image(in, 0, CHANNELS_FIRST, rank, dim_floor_div(in->pool, rows, area));
    memcpy(sizes, image, (size_t)rank * sizeof *sizes);
    REQUIRE_EQUAL(in, infer_input_dim(in, X, 2), blocks, FAULT_SHAPE_MISMATCH, X, IMAGE_SHAPE,
                  "%s holds %s blocks, but an image of %s has room for %s", operand_text(in, X),
                  dim_text(in->pool, infer_input_dim(in, X, 2)), dims_text(in->pool, image, rank),
                  dim_text(in->pool, blocks));
}

const struct shape_function shapes_pooling[] = {
    {DOMAIN_ONNX, "AveragePool", infer_pool},
    {DOMAIN_ONNX, "Col2Im", infer_col2im},
    {DOMAIN_ONNX, "GlobalAveragePool", infer_global_pool},
    {DOMAIN_ONNX, "GlobalLpPool", infer_global_pool},
    {DOMAIN_ONNX, "GlobalMaxPool", infer_global_pool},
    {DOMAIN_ONNX, "LpPool", infer_pool},
    {DOMAIN_ONNX, "MaxPool", infer_max_pool},
    {DOMAIN_ONNX, "MaxUnpool", infer_max_unpool},
    {DOMAIN_MICROSOFT, "MaxpoolWithMask", infer_pool},
    {DOMAIN_MICROSOFT, "NhwcMaxPool", infer_pool},
    {DOMAIN_MICROSOFT, "QLinearAveragePool", infer_qlinear_pool},
    {DOMAIN_MICROSOFT, "QLinearGlobalAveragePool", infer_qlinear_global_pool},
    {DOMAIN_NCHWC, "AveragePool", infer_pool},
    {DOMAIN_NCHWC, "GlobalAveragePool", infer_global_pool},
    {DOMAIN_NCHWC, "GlobalMaxPool", infer_global_pool},
    {DOMAIN_NCHWC, "MaxPool", infer_pool},
    {DOMAIN_NHWC, "AveragePool", infer_pool},
    {DOMAIN_NHWC, "GlobalAveragePool", infer_global_pool},
    {DOMAIN_NHWC, "GlobalLpPool", infer_global_pool},
    {DOMAIN_NHWC, "GlobalMaxPool", infer_global_pool},
    {DOMAIN_NHWC, "LpPool", infer_pool},
    {DOMAIN_NHWC, "MaxPool", infer_max_pool},
    {DOMAIN_NHWC, "MaxUnpool", infer_max_unpool},
    {DOMAIN_NHWC, "QLinearAveragePool", infer_qlinear_pool},
    {0},
};
