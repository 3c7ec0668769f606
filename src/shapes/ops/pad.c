/* Operators that add to or cut from the ends of axes. */
#include "shapes/values/operands.h"
#include "shapes/values/track.h"

/* The given axes, or all. If they are unknown, so is every size of the output. */
static bool find_axes(struct infer *in, const struct list *given, struct axes *axes)
{
    int rank = rank_of(in, 0);

    if (rank < 0)
        return false;
    infer_set_rank(in, 0, rank);
    axes_from_front(axes, rank);
    return !given->is_present || list_as_axes(in, given, rank, REPEATS_REFUSED, axes);
}

static struct list pads_of(struct infer *in)
{
    struct list pads = {"pads", .slot = 1, .is_present = true};

    if (in->node->op->signature->domain != DOMAIN_MICROSOFT)
        return operand_list(in, 1, in->opset < 2 ? "paddings" : "pads");

    /* This form also takes them as one row of a matrix. */
    pads.items = infer_input_list(in, 1, &pads.count);
    pads.count = pads.items ? pads.count : -1;
    return pads;
}

/* Exporters pad lists of sizes, such as the pads of another Pad. */
static void pad_list(struct infer *in, struct dim before)
{
    const struct fact *data = infer_input(in, 0), *value = infer_input(in, 2);
    struct fact *out = infer_output(in, 0);
    const union element *from = fact_small_elements(data), *given = fact_small_elements(value);
    struct calculator calc = calculator_for(in, out);
    union element fill = ELEMENT_UNKNOWN;
    int count;

    if (!from || !dim_is_const(before) || before.constant < -INT32_MAX || out->dtype != data->dtype)
        return;
    if (given && value->dtype == out->dtype && fact_small_count(value) == 1)
        fill = *given;
    else if (!infer_has_input(in, 2) && !infer_attr(in, "value"))
        fill = element_from_whole(&calc, dim_const(0));

    union element *to = track_elements(in, out, &count);
    for (int i = 0; to && i < count; i++) {
        int64_t source = i - before.constant;

        to[i] = source >= 0 && source < data->dims[0].constant ? from[source] : fill;
    }
}

/*
 * The specification lets a reflection run over the axis more than once, and runtimes refuse that.
 * So it is a limit on dynamic sizes, and a warning where the model itself fixes them.
 */
static void check_reflection(struct infer *in, int axis, struct dim pad, struct dim other_pad)
{
    struct dim cut = dim_min(in->pool, other_pad, dim_const(0));
    struct dim size = dim_add(in->pool, infer_input_dim(in, 0, axis), cut);
    struct dim is_idle = dim_le(in->pool, pad, dim_const(0));

    if (infer_require(in, dim_or(in->pool, is_idle, dim_lt(in->pool, pad, size))))
        return;

    struct finding *finding = (infer_input(in, 0)->lineage.free_axes ? infer_fail : infer_warn)(
        in, FAULT_WINDOW_TOO_LARGE,
        "a reflection of %s needs a longer axis, but axis %d of %s is %s", dim_text(in->pool, pad),
        axis, operand_text(in, 0), dim_text(in->pool, size));
    infer_blame(in, finding, 0);
    finding_help(finding,
                 "ONNX Runtime refuses it. Feed a longer input, pad less, or pad in mode 'edge'.");
}

static void infer_pad(struct infer *in)
{
    struct list pads = pads_of(in), given_axes = operand_list_or_scalar(in, 3, "axes");
    int mode = infer_attr_choice(in, "mode",
                                 in->opset >= 19 ? WORDS("constant", "reflect", "edge", "wrap")
                                                 : WORDS("constant", "reflect", "edge"),
                                 0);
    struct axes axes;

    expect_scalar(in, 2);
    if (!find_axes(in, &given_axes, &axes) ||
        !list_check_count(in, &pads, 2 * axes.count, "a start and an end for each axis"))
        return;

    struct dim *dims = output_like_input(in, 0);
    for (int i = 0; i < axes.count; i++) {
        struct dim *size = &dims[axes.items[i]];
        struct dim added = pads.count < 0
                               ? DIM_UNKNOWN
                               : dim_add(in->pool, pads.items[i], pads.items[i + axes.count]);

        *size = dim_add(in->pool, *size, added);
        if (!proved_at_least(in, added, 0) && !require_at_least(in, *size, 0)) {
            list_fail(in, &pads, FAULT_SHAPE_MISMATCH, "%s %s leaves axis %d of %s with size %s",
                      pads.name, list_text(in, &pads), axes.items[i], infer_shape_text(in, 0),
                      dim_text(in->pool, *size));
            *size = DIM_UNKNOWN;
        }
        for (int side = 0; mode == 1 && side < 2 && pads.count >= 0; side++)
            check_reflection(in, axes.items[i], pads.items[i + side * axes.count],
                             pads.items[i + !side * axes.count]);
    }
    name_unknown_sizes(in, 0);
    if (mode == 0 && pads.count == 2 && rank_of(in, 0) == 1)
        pad_list(in, pads.items[0]);
}

static void infer_center_crop_pad(struct infer *in)
{
    struct list shape = operand_list(in, 1, "shape"), given_axes = operand_list(in, 2, "axes");
    struct axes axes;

    if (!find_axes(in, &given_axes, &axes) ||
        !list_check_count(in, &shape, axes.count, "one for each axis") ||
        !list_check_not_negative(in, &shape))
        return;

    struct dim *dims = output_like_input(in, 0);
    for (int i = 0; i < axes.count; i++)
        dims[axes.items[i]] = shape.count < 0 ? DIM_UNKNOWN : shape.items[i];
    name_unknown_sizes(in, 0);
}

const struct shape_function shapes_pad[] = {
    {DOMAIN_ONNX, "CenterCropPad", infer_center_crop_pad},
    {DOMAIN_ONNX, "Pad", infer_pad},
    {DOMAIN_MICROSOFT, "Pad", infer_pad},
    {0},
};
