/* Convolutions: plain, transposed, deformable, causal, quantised and fused. */
#include "shapes/nn/quantization.h"
#include "shapes/nn/window.h"

enum { X };

struct convolution {
    uint32_t weights, bias;
    struct layout weight_layout;
    /* Set by read_convolution. */
    struct layout layout;
    struct window window;
    int64_t group;
};

static struct dim kernel_size(struct infer *in, const struct convolution *conv, int axis)
{
    if (conv->window.kernel)
        return dim_const(conv->window.kernel[axis]);
    return infer_input_dim(in, conv->weights, conv->weight_layout.first_spatial + axis);
}

static bool check_kernel(struct infer *in, const struct convolution *conv)
{
    const int64_t *kernel = conv->window.kernel;
    uint32_t w = conv->weights;
    for (int i = 0; i < conv->window.rank && rank_of(in, w) >= 0; i++) {
        struct dim stored = infer_input_dim(in, w, conv->weight_layout.first_spatial + i);
        if (kernel && !infer_require_equal(in, stored, dim_const(kernel[i]))) {
            finding_help(fail_between(in, FAULT_PARAMETER_SHAPE, w, NO_SLOT,
                                      "kernel_shape is %s, which is not the kernel of %s",
                                      text_of_ints(in->arena, kernel, (size_t)conv->window.rank),
                                      operand_text(in, w)),
                         "Correct kernel_shape, or remove it: the weights imply it.");
            return false;
        }
        if (!kernel && !REQUIRE(in, at_least(in, stored, 1), FAULT_PARAMETER_SHAPE, w, NO_SLOT,
                                "%s has an empty kernel", operand_text(in, w)))
            return false;
    }
    return true;
}

static bool read_convolution(struct infer *in, struct convolution *conv)
{
    uint32_t w = conv->weights;
    conv->layout = layout_of(in);
    conv->group = 1;
    if (!expect_rank(in, X, 3, LIMIT_RANK) || !expect_rank(in, w, 3, LIMIT_RANK))
        return false;
    if (rank_of(in, X) >= 0 && rank_of(in, w) >= 0 && rank_of(in, X) != rank_of(in, w)) {
        fail_between(in, FAULT_INPUT_RANK, X, w, "%s and %s differ in rank: %d and %d",
                     operand_text(in, X), operand_text(in, w), rank_of(in, X), rank_of(in, w));
        return false;
    }
    int rank = rank_of(in, w) >= 0 ? rank_of(in, w) - 2 : window_rank(in);
    if (!read_positive(in, "group", &conv->group) || !window_read(in, rank, &conv->window))
        return false;
    if (conv->window.pads && conv->window.auto_pad != PAD_EXPLICIT) {
        finding_help(infer_fail(in, FAULT_OPERATOR_ARGUMENTS, "pads is given, but auto_pad is %s",
                                infer_attr_text(in, "auto_pad", "")),
                     "Remove one of the two attributes.");
        return false;
    }
    return check_kernel(in, conv);
}

static void advise_on_channels(struct infer *in, struct finding *finding,
                               const struct convolution *conv, struct dim channels,
                               struct dim per_group)
{
    struct dim group = dim_floor_div(in->pool, channels, per_group);
    struct dim filters = infer_input_dim(in, conv->weights, 0);
    struct dim expected = times(in, per_group, conv->group);
    if (conv->layout.channel_axis == 1 && dim_same(infer_input_dim(in, X, -1), expected))
        finding_help(finding, "The input may have its channels last; transpose them to axis 1.");
    else if (dim_is_const(group) && dim_same(dim_mul(in->pool, group, per_group), channels) &&
             dim_is(dim_divides(in->pool, group, filters), 1))
        advise_int(finding, "group", group.constant);
}

static bool check_channels(struct infer *in, const struct convolution *conv)
{
    uint32_t w = conv->weights;
    struct dim channels = infer_input_dim(in, X, conv->layout.channel_axis);
    struct dim per_group = infer_input_dim(in, w, conv->weight_layout.channel_axis);
    struct dim expected = times(in, per_group, conv->group);
    if (infer_require_equal(in, channels, expected))
        return true;
    struct finding *finding = fail_between(
        in, FAULT_CONV_CHANNELS, X, w,
        "%s has %s channel%s, but %s with group %" PRId64 " takes %s", operand_text(in, X),
        dim_text(in->pool, channels), dim_is(channels, 1) ? "" : "s", operand_text(in, w),
        conv->group, dim_text(in->pool, expected));
    advise_on_channels(in, finding, conv, channels, per_group);
    return false;
}

static bool check_groups(struct infer *in, const struct convolution *conv)
{
    struct dim first = infer_input_dim(in, conv->weights, 0);
    return conv->group == 1 ||
           REQUIRE(in, dim_divides(in->pool, dim_const(conv->group), first), FAULT_CONV_CHANNELS,
                   conv->weights, NO_SLOT,
                   "axis 0 of %s is %s, expected a multiple of group (%" PRId64 ")",
                   operand_text(in, conv->weights), dim_text(in->pool, first), conv->group);
}

/* Sets the output, and returns its spatial sizes, or NULL after a fault. */
static const struct dim *slide(struct infer *in, const struct convolution *conv)
{
    struct dim *sizes =
        set_image(in, 0, conv->layout, conv->window.rank, infer_input_dim(in, conv->weights, 0));
    for (int i = 0; i < conv->window.rank; i++) {
        int axis = conv->layout.first_spatial + i;
        struct dim size = infer_input_dim(in, X, axis);
        struct window_axis along = window_along(in, &conv->window, i, kernel_size(in, conv, i));
        struct dim slack =
            window_is_same(&conv->window) ? plus(in, size, -1) : window_slack(in, &along, size);
        if (!infer_require(in, at_least(in, slack, 0))) {
            window_fail(in, &along, axis);
            return NULL;
        }
        sizes[i] = plus(in, over(in, slack, along.stride), 1);
    }
    return sizes;
}

static const struct dim *convolve(struct infer *in, struct convolution *conv)
{
    if (!read_convolution(in, conv))
        return NULL;
    bool fits =
        check_channels(in, conv) && check_groups(in, conv) &&
        EXPECT_PARAMETER(in, conv->bias, conv->weights, infer_input_dim(in, conv->weights, 0));
    const struct dim *sizes = slide(in, conv);
    return fits ? sizes : NULL;
}

static void infer_conv(struct infer *in)
{
    convolve(in, &(struct convolution){.weights = 1, .bias = 2, .weight_layout = CHANNELS_FIRST});
}

static void infer_nhwc_conv(struct infer *in)
{
    convolve(in, &(struct convolution){.weights = 1, .bias = 2, .weight_layout = CHANNELS_LAST});
}

static void infer_fused_conv(struct infer *in)
{
    enum { Z = 3 };
    infer_conv(in);
    const struct fact *y = infer_output(in, 0);
    if (y->rank >= 0)
        expect_shape(in, FAULT_SHAPE_MISMATCH, Z, X, y->dims, y->rank);
}

/* Channels are padded to the machine's block size, so they need not match the weights. */
static void infer_blocked_conv(struct infer *in)
{
    struct convolution conv = {.weights = 1, .weight_layout = CHANNELS_FIRST};
    if (read_convolution(in, &conv))
        slide(in, &conv);
}

static void infer_conv_integer(struct infer *in)
{
    enum { W = 1, X_ZERO, W_ZERO };
    struct convolution conv = {.weights = W, .bias = NO_SLOT, .weight_layout = CHANNELS_FIRST};
    if (convolve(in, &conv) && expect_per_tensor(in, X_ZERO, X_ZERO))
        expect_per_channel(in, W_ZERO, W, infer_input_dim(in, W, 0));
}

enum { X_SCALE = 1, X_ZERO_POINT, QUANTIZED_W, W_SCALE, W_ZERO_POINT, Y_SCALE, Y_ZERO_POINT, BIAS };

static void infer_qlinear_conv(struct infer *in)
{
    struct convolution conv = {
        .weights = QUANTIZED_W, .bias = BIAS, .weight_layout = CHANNELS_FIRST};
    struct dim filters = infer_input_dim(in, QUANTIZED_W, 0);
    if (convolve(in, &conv) && expect_per_tensor(in, X_SCALE, X_ZERO_POINT) &&
        expect_per_channel(in, W_SCALE, QUANTIZED_W, filters) &&
        expect_per_channel(in, W_ZERO_POINT, QUANTIZED_W, filters))
        expect_per_tensor(in, Y_SCALE, Y_ZERO_POINT);
}

static void infer_deform_conv(struct infer *in)
{
    enum { W = 1, OFFSET, B, MASK };
    struct convolution conv = {.weights = W, .bias = B, .weight_layout = CHANNELS_FIRST};
    int64_t groups = 1;
    struct dim part;
    if (!convolve(in, &conv) || !read_positive(in, "offset_group", &groups) ||
        !expect_parts(in, X, 1, "offset_group", groups, &part))
        return;

    const struct fact *y = infer_output(in, 0);
    if (y->rank < 0)
        return;
    struct dim *dims = arena_copy(in->arena, y->dims, (size_t)y->rank, sizeof *dims);
    dims[1] = dim_const(groups);
    for (int i = 0; i < conv.window.rank; i++)
        dims[1] = dim_mul(in->pool, dims[1], kernel_size(in, &conv, i));
    if (!expect_shape(in, FAULT_SHAPE_MISMATCH, MASK, X, dims, y->rank))
        return;
    dims[1] = times(in, dims[1], conv.window.rank);
    expect_shape(in, FAULT_SHAPE_MISMATCH, OFFSET, X, dims, y->rank);
}

/* ONNX Runtime also takes an output_shape that starts with the batch and the channels. */
static bool read_output_shape(struct infer *in, int rank, const int64_t **sizes)
{
    int count;
    const int64_t *given = infer_attr_ints(in, "output_shape", &count);
    if (count != rank + 2)
        return read_list(in, "output_shape", rank, 1, sizes);
    *sizes = given[2] > 0 && given[count - 1] > 0 && rank <= 2 ? given + 2 : NULL;
    return *sizes != NULL;
}

/* `pads` is NULL to use the attribute's. */
static void spread(struct infer *in, const struct convolution *conv, const struct dim *pads,
                   struct dim *sizes)
{
    int rank = conv->window.rank;
    const int64_t *extra, *wanted;
    if (!read_list(in, "output_padding", rank, 0, &extra) || !read_output_shape(in, rank, &wanted))
        return;
    for (int i = 0; i < rank; i++) {
        int axis = conv->layout.first_spatial + i;
        struct dim size = infer_input_dim(in, X, axis);
        struct window_axis along = window_along(in, &conv->window, i, kernel_size(in, conv, i));
        if (pads && conv->window.auto_pad == PAD_EXPLICIT) {
            along.before = pads[i];
            along.after = pads[i + rank];
        }
        struct dim result = plus(in, window_cover(in, &along, size), extra ? extra[i] : 0);
        if (wanted)
            result = dim_const(wanted[i]);
        else if (window_is_same(&conv->window)) /* Padding only ever crops. */
            result = dim_min(in->pool, result, times(in, size, along.stride));
        if (!REQUIRE(in, at_least(in, result, 1), FAULT_WINDOW_TOO_LARGE, X, conv->weights,
                     "the padding leaves a size of %s for axis %d of %s",
                     dim_text(in->pool, result), axis, operand_text(in, X)))
            return;
        sizes[i] = result;
    }
}

/* Sets the output but for its spatial sizes, which it returns; NULL after a fault. */
static struct dim *start_transposed(struct infer *in, struct convolution *conv)
{
    uint32_t w = conv->weights;
    conv->weight_layout = CHANNELS_FIRST;
    if (!read_convolution(in, conv))
        return NULL;

    struct dim channels = infer_input_dim(in, X, conv->layout.channel_axis);
    struct dim expected = infer_input_dim(in, w, 0);
    struct dim filters = times(in, infer_input_dim(in, w, 1), conv->group);
    if (!infer_require_equal(in, channels, expected)) {
        finding_help(fail_between(in, FAULT_CONV_CHANNELS, X, w,
                                  "%s has %s channel%s, but %s takes %s", operand_text(in, X),
                                  dim_text(in->pool, channels), dim_is(channels, 1) ? "" : "s",
                                  operand_text(in, w), dim_text(in->pool, expected)),
                     "Unlike those of Conv, these weights have the input channels on axis 0.");
        filters = DIM_UNKNOWN;
    } else if (!check_groups(in, conv)) {
        filters = DIM_UNKNOWN;
    } else {
        EXPECT_PARAMETER(in, conv->bias, w, filters);
    }
    return set_image(in, 0, conv->layout, conv->window.rank, filters);
}

static void convolve_transposed(struct infer *in, uint32_t weights, uint32_t bias)
{
    struct convolution conv = {.weights = weights, .bias = bias};
    struct dim *sizes = start_transposed(in, &conv);
    if (sizes)
        spread(in, &conv, NULL, sizes);
}

static void infer_conv_transpose(struct infer *in)
{
    convolve_transposed(in, 1, 2);
}

static void infer_qlinear_conv_transpose(struct infer *in)
{
    convolve_transposed(in, QUANTIZED_W, BIAS);
}

static void infer_dynamic_pads(struct infer *in)
{
    enum { W = 1, PADS, B };
    struct convolution conv = {.weights = W, .bias = B};
    struct dim *sizes = start_transposed(in, &conv);
    if (!sizes || !EXPECT_PARAMETER(in, PADS, X, dim_const(2 * conv.window.rank)))
        return;
    int count;
    const struct dim *pads = infer_input_list(in, PADS, &count);
    if (pads && count == 2 * conv.window.rank)
        spread(in, &conv, pads, sizes);
}

static void infer_causal_conv(struct infer *in)
{
    enum { W = 1, B, PAST };
    infer_same_shape(in);
    /* ONNX Runtime's version also has forms with other layouts and longer states. */
    if (infer_attr_choice(in, "activation", WORDS("none", "silu", "swish"), 0) < 0 ||
        infer_attr_int(in, "ndim", 1) != 1 || infer_attr_int(in, "dilation", 1) != 1 ||
        infer_attr_int(in, "channels_last", 0) || infer_attr_int(in, "state_window", 0) ||
        !expect_rank(in, X, 3, 3) || !expect_rank(in, W, 3, 3))
        return;

    struct dim batch = infer_input_dim(in, X, 0), channels = infer_input_dim(in, X, 1);
    struct dim carried = plus(in, infer_input_dim(in, W, 2), -1);
    if (!REQUIRE(in, at_least(in, carried, 0), FAULT_PARAMETER_SHAPE, W, NO_SLOT,
                 "%s has an empty kernel", operand_text(in, W)))
        return;
    INFER_SHAPE(in, 1, batch, channels, infer_either(carried, infer_input_dim(in, PAST, 2)));
    if (EXPECT_PARAMETER(in, W, X, channels, dim_const(1), infer_input_dim(in, W, 2)) &&
        EXPECT_PARAMETER(in, B, X, channels))
        EXPECT_SHAPE(in, FAULT_SHAPE_MISMATCH, PAST, X, batch, channels, carried);
}

const struct shape_function shapes_convolution[] = {
    {DOMAIN_ONNX, "CausalConvWithState", infer_causal_conv},
    {DOMAIN_ONNX, "Conv", infer_conv},
    {DOMAIN_ONNX, "ConvInteger", infer_conv_integer},
    {DOMAIN_ONNX, "ConvTranspose", infer_conv_transpose},
    {DOMAIN_ONNX, "DeformConv", infer_deform_conv},
    {DOMAIN_ONNX, "QLinearConv", infer_qlinear_conv},
    {DOMAIN_MICROSOFT, "CausalConvWithState", infer_causal_conv},
    {DOMAIN_MICROSOFT, "ConvTransposeWithDynamicPads", infer_dynamic_pads},
    {DOMAIN_MICROSOFT, "FusedConv", infer_fused_conv},
    {DOMAIN_MICROSOFT, "NhwcConv", infer_nhwc_conv},
    {DOMAIN_MICROSOFT, "NhwcFusedConv", infer_fused_conv},
    {DOMAIN_MICROSOFT, "QLinearConv", infer_qlinear_conv},
    {DOMAIN_NCHWC, "Conv", infer_blocked_conv},
    {DOMAIN_NHWC, "Conv", infer_conv},
    {DOMAIN_NHWC, "ConvTranspose", infer_conv_transpose},
    {DOMAIN_NHWC, "QLinearConv", infer_qlinear_conv},
    {DOMAIN_NHWC, "QLinearConvTranspose", infer_qlinear_conv_transpose},
    {0},
};
