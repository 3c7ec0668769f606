#include "shapes/nn/window.h"

struct layout layout_of(const struct infer *in)
{
    const struct op_signature *signature = in->node->op->signature;
    if (signature->domain == DOMAIN_ONNX)
        return CHANNELS_FIRST;
    bool is_last = signature->domain == DOMAIN_NHWC || starts_with(signature->name, "Nhwc") ||
                   infer_attr_int(in, "channels_last", 0) != 0;
    return is_last ? CHANNELS_LAST : CHANNELS_FIRST;
}

struct dim *set_image(struct infer *in, uint32_t output, struct layout layout, int n_spatial,
                      struct dim channels)
{
    struct dim *dims = infer_set_rank(in, output, n_spatial + 2);
    dims[0] = infer_input_dim(in, 0, 0);
    dims[layout.channel_axis < 0 ? n_spatial + 1 : 1] = channels;
    return dims + layout.first_spatial;
}

int window_rank(const struct infer *in)
{
    if (rank_of(in, 0) >= 0)
        return rank_of(in, 0) - 2;
    int count;
    infer_attr_ints(in, "kernel_shape", &count);
    return count > 0 && count <= LIMIT_RANK - 2 ? count : -1;
}

/* Elsewhere an empty list counts as absent, but ONNX's own inference refuses it for a kernel. */
static bool check_not_empty(struct infer *in, const char *name)
{
    const struct attr *attr = infer_attr(in, name);

    if (!attr || attr->count || !node_has(in->node, OP_CONVOLUTION | OP_POOLING))
        return true;
    finding_help(
        infer_fail(in, FAULT_ATTRIBUTE_VALUE, "%s is empty, expected a value for each axis", name),
        "Remove the attribute, or give its values.");
    return false;
}

bool window_read(struct infer *in, int rank, struct window *window)
{
    int auto_pad = PAD_EXPLICIT;
    /* Some converters write an empty string for NOTSET. */
    if (infer_attr_text(in, "auto_pad", "")[0])
        auto_pad = infer_attr_choice(
            in, "auto_pad", WORDS("NOTSET", "SAME_UPPER", "SAME_LOWER", "VALID"), PAD_EXPLICIT);
    if (auto_pad < 0)
        return false;

    *window = (struct window){.rank = rank, .auto_pad = (enum auto_pad)auto_pad};
    for (const char *const *name = WORDS("kernel_shape", "strides", "dilations", "pads"); *name;
         name++)
        if (!check_not_empty(in, *name))
            return false;
    return rank > 0 && read_list(in, "kernel_shape", rank, 1, &window->kernel) &&
           read_list(in, "strides", rank, 1, &window->strides) &&
           read_list(in, "dilations", rank, 1, &window->dilations) &&
           read_list(in, "pads", 2 * rank, 0, &window->pads);
}

struct window_axis window_along(struct infer *in, const struct window *window, int axis,
                                struct dim kernel)
{
    const int64_t *pads = window->auto_pad == PAD_EXPLICIT ? window->pads : NULL;
    int64_t dilation = window->dilations ? window->dilations[axis] : 1;
    return (struct window_axis){
        .stride = window->strides ? window->strides[axis] : 1,
        .span = dilation == 1 ? kernel : plus(in, times(in, plus(in, kernel, -1), dilation), 1),
        .before = dim_const(pads ? pads[axis] : 0),
        .after = dim_const(pads ? pads[axis + window->rank] : 0),
    };
}

/* The least size that holds the window. */
static struct dim least_size(struct infer *in, const struct window_axis *along)
{
    return dim_sub(in->pool, along->span, dim_add(in->pool, along->before, along->after));
}

struct dim window_slack(struct infer *in, const struct window_axis *along, struct dim size)
{
    return dim_sub(in->pool, size, least_size(in, along));
}

struct dim window_cover(struct infer *in, const struct window_axis *along, struct dim size)
{
    struct dim strides = times(in, plus(in, size, -1), along->stride);
    return dim_add(in->pool, strides, least_size(in, along));
}

void window_fail(struct infer *in, const struct window_axis *along, int axis)
{
    struct dim padding = dim_add(in->pool, along->before, along->after);
    struct finding *finding = fail_between(
        in, FAULT_WINDOW_TOO_LARGE, 0, NO_SLOT, "the window spans %s, but axis %d of %s is %s%s",
        dim_text(in->pool, along->span), axis, operand_text(in, 0),
        dim_text(in->pool, infer_input_dim(in, 0, axis)),
        dim_is(padding, 0)
            ? ""
            : arena_printf(in->arena, " with %s of padding", dim_text(in->pool, padding)));
    finding_help(finding, "Feed a larger input, or pad more: this axis needs a size of %s here.",
                 dim_text(in->pool, least_size(in, along)));
}
