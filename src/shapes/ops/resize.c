/* Resize and Upsample. Sizes come from scales in float arithmetic, as runtimes compute them. */
#include "shapes/values/operands.h"
#include "shapes/values/track.h"

#include <float.h>

enum { SLOT_ROI = 1, SLOT_SCALES, SLOT_SIZES };
enum policy { POLICY_STRETCH, POLICY_NOT_LARGER, POLICY_NOT_SMALLER };

static struct real scaled(const struct calculator *calc, struct dim size, struct real scale)
{
    return element_binary(calc, DO_MUL, element_from_whole(calc, size),
                          (union element){.real = scale})
        .real;
}

static struct real real_at(const struct fact *fact, int index)
{
    const union element *elements = dtype_is_float(fact->dtype) ? fact_small_elements(fact) : NULL;

    return elements && index < fact_small_count(fact) ? elements[index].real : REAL_NONE;
}

static struct dim scale_axis(struct infer *in, uint32_t slot, int axis, struct real scale)
{
    struct dim size = infer_input_dim(in, 0, axis);
    struct calculator calc = {in->arena, in->pool, DTYPE_FLOAT};
    bool only_grows = same_text(in->node->op->signature->name, "Upsample");

    if (scale.kind == REAL_CONSTANT && !(only_grows ? scale.constant >= 1 : scale.constant > 0)) {
        finding_help(fail_between(in, FAULT_RESIZE_ARGUMENTS, slot, NO_SLOT,
                                  "the scale of axis %d is %g, expected %s", axis, scale.constant,
                                  only_grows ? "1 or more" : "more than 0"),
                     only_grows ? "Upsample only enlarges. Use Resize, from opset 10, to shrink."
                                : "A scale of 1 leaves an axis as it is.");
        return DIM_UNKNOWN;
    }
    if (real_same(scale, real_const(1)))
        return size;

    struct dim result = real_to_dim(in->pool, scaled(&calc, size, scale), ROUND_DOWN);
    if (!dim_is_const(size) || MAX(size.constant, result.constant) < 1 << FLT_MANT_DIG)
        return result;

    /* Where float cannot hold the sizes, runtimes and the specification may part ways. */
    calc.dtype = DTYPE_DOUBLE;
    return dim_same(result, real_to_dim(in->pool, scaled(&calc, size, scale), ROUND_DOWN))
               ? result
               : DIM_UNKNOWN;
}

static bool check_length(struct infer *in, uint32_t slot, int count, const char *per)
{
    struct dim length = count_of(in, slot);
    if (infer_require_equal(in, length, dim_const(count)))
        return true;
    finding_help(fail_between(in, FAULT_RESIZE_ARGUMENTS, 0, slot,
                              "%s has %s value%s, expected %d for the input %s",
                              infer_input_name(in, slot), dim_text(in->pool, length),
                              dim_is(length, 1) ? "" : "s", count, infer_shape_text(in, 0)),
                 "Give %s for each axis%s.", per,
                 infer_attr(in, "axes") ? " in axes" : ", the batch and the channels included");
    return false;
}

static void resize_by_scales(struct infer *in, uint32_t slot, const struct axes *axes, bool crops)
{
    const struct fact *roi = infer_input(in, SLOT_ROI);

    if (!check_length(in, slot, axes->count, "a scale"))
        return;

    struct dim *dims = output_like_input(in, 0);
    for (int i = 0; dims && i < axes->count; i++) {
        int axis = axes->items[i];

        dims[axis] = scale_axis(in, slot, axis, real_at(infer_input(in, slot), i));
        /* The specification scales the cropped region, and ONNX Runtime the whole axis. */
        if (crops && !(real_same(real_at(roi, i), real_const(0)) &&
                       real_same(real_at(roi, i + axes->count), real_const(1))))
            dims[axis] = DIM_UNKNOWN;
    }
}

static void keep_aspect_ratio(struct infer *in, const struct axes *axes, enum policy policy,
                              struct dim *dims)
{
    struct calculator calc = {in->arena, in->pool, DTYPE_FLOAT},
                      wide = {in->arena, in->pool, DTYPE_DOUBLE};
    union element scale = ELEMENT_UNKNOWN;

    /* Where float cannot even hold the sizes, the specification's exact formula decides. */
    for (int i = 0; i < axes->count; i++)
        if (MAX(dims[axes->items[i]].constant, infer_input_dim(in, 0, axes->items[i]).constant) >
            1 << FLT_MANT_DIG)
            calc = wide;

    for (int i = 0; i < axes->count; i++) {
        int axis = axes->items[i];
        struct real before = real_from_dim(&calc, infer_input_dim(in, 0, axis));
        union element own = {.real = real_div(&calc, real_from_dim(&calc, dims[axis]), before)};

        scale = i ? element_binary(&calc, policy == POLICY_NOT_LARGER ? DO_MIN : DO_MAX, scale, own)
                  : own;
    }
    for (int i = 0; i < axes->count; i++) {
        struct real size = scaled(&calc, infer_input_dim(in, 0, axes->items[i]), scale.real);

        dims[axes->items[i]] =
            real_to_dim(in->pool, real_add(&wide, size, real_const(0.5)), ROUND_DOWN);
    }
}

static int policy_of(struct infer *in)
{
    return infer_attr_choice(in, "keep_aspect_ratio_policy",
                             WORDS("stretch", "not_larger", "not_smaller"), POLICY_STRETCH);
}

static void resize_to_sizes(struct infer *in, const struct axes *axes)
{
    int policy = policy_of(in);
    struct list sizes = {"sizes", .slot = SLOT_SIZES, .is_present = true};

    /* The definition asks for a number of elements, in no particular shape. */
    sizes.items = infer_input_list(in, SLOT_SIZES, &sizes.count);
    sizes.count = sizes.items ? sizes.count : -1;

    if (policy < 0 || !check_length(in, SLOT_SIZES, axes->count, "a size"))
        return;

    struct dim *dims = output_like_input(in, 0);
    if (!dims)
        dims = infer_set_rank(in, 0, axes->count);
    for (int i = 0; i < axes->count; i++) {
        struct dim size = i < sizes.count ? sizes.items[i] : DIM_UNKNOWN;

        if (!require_at_least(in, size, 0)) {
            list_fail(in, &sizes, FAULT_RESIZE_ARGUMENTS, "sizes is %s, expected no value below 0",
                      list_text(in, &sizes));
            size = DIM_UNKNOWN;
        }
        dims[axes->items[i]] = size;
    }
    if (policy != POLICY_STRETCH)
        keep_aspect_ratio(in, axes, (enum policy)policy, dims);
}

/* An empty tensor counts as absent: opset 11 has no other way to leave out the scales. */
static struct dim is_given(struct infer *in, uint32_t slot)
{
    if (!infer_has_input(in, slot))
        return dim_const(0);
    return dim_ne(in->pool, count_of(in, slot), dim_const(0));
}

/* The slot that decides the size, or 0 if that is unknown or after reporting a fault. */
static uint32_t deciding_slot(struct infer *in)
{
    struct dim has_scales = is_given(in, SLOT_SCALES), has_sizes = is_given(in, SLOT_SIZES);

    if (dim_is_const(has_scales) && dim_same(has_scales, has_sizes)) {
        finding_help(
            fail_between(in, FAULT_RESIZE_ARGUMENTS, SLOT_SCALES, SLOT_SIZES,
                         "Resize has %s, expected one of them",
                         has_sizes.constant ? "both scales and sizes" : "neither scales nor sizes"),
            "Give exactly one. Leave the other out, or pass an empty tensor for it.");
        return 0;
    }
    if (dim_is(has_scales, 1) || dim_is(has_sizes, 0))
        return SLOT_SCALES;
    return dim_is(has_sizes, 1) || dim_is(has_scales, 0) ? SLOT_SIZES : 0;
}

static bool find_axes(struct infer *in, uint32_t slot, struct axes *axes)
{
    struct list given = operand_list(in, NO_SLOT, "axes");
    int rank = rank_of(in, 0);

    if (rank < 0 && given.count == 0)
        rank = fact_small_count(infer_input(in, slot));
    if (rank < 0 || rank > LIMIT_RANK)
        return false;
    infer_set_rank(in, 0, rank);
    axes_from_front(axes, rank);
    return given.count == 0 || list_as_axes(in, &given, rank, REPEATS_REFUSED, axes);
}

/* Returns whether the node crops to its roi. */
static bool check_modes(struct infer *in)
{
    infer_attr_choice(in, "mode", WORDS("nearest", "linear", "cubic"), 0);
    policy_of(in);
    infer_attr_choice(in, "nearest_mode",
                      WORDS("round_prefer_floor", "round_prefer_ceil", "floor", "ceil"), 0);
    return infer_attr_choice(in, "coordinate_transformation_mode",
                             WORDS("tf_crop_and_resize", "half_pixel", "half_pixel_symmetric",
                                   "pytorch_half_pixel", "align_corners", "asymmetric",
                                   "tf_half_pixel_for_nn"),
                             1) == 0;
}

static void infer_resize(struct infer *in)
{
    bool crops = check_modes(in);
    uint32_t slot = in->opset < 11 ? 1 : deciding_slot(in);
    int rank = rank_of(in, 0);
    struct axes axes;

    if (slot == 0 && rank >= 0)
        infer_set_rank(in, 0, rank);
    if (slot == 0 || !find_axes(in, slot, &axes))
        return;
    if (slot == SLOT_SCALES && policy_of(in) > POLICY_STRETCH)
        finding_help(
            infer_fail(in, FAULT_RESIZE_ARGUMENTS,
                       "keep_aspect_ratio_policy is '%s', which applies to sizes and not to scales",
                       infer_attr_text(in, "keep_aspect_ratio_policy", "")),
            "Remove the attribute.");
    if (crops && infer_has_input(in, SLOT_ROI))
        check_length(in, SLOT_ROI, 2 * axes.count, "a start and an end");

    if (slot == SLOT_SIZES)
        resize_to_sizes(in, &axes);
    else
        resize_by_scales(in, slot, &axes, crops);
    name_unknown_sizes(in, 0);
}

/* The scales are two attributes at opset 1, and a list at opset 7. */
static void upsample_by_attributes(struct infer *in)
{
    const struct attr *attr = infer_attr(in, "scales");
    const float planar[] = {1, 1, infer_attr_float(in, "height_scale", 1),
                            infer_attr_float(in, "width_scale", 1)};
    bool is_listed = attr && attr->type == ATTR_FLOATS;
    const float *scales = is_listed ? attr->floats : planar;
    uint32_t count = is_listed ? attr->count : 4;
    int rank = rank_of(in, 0);

    if (rank >= 0 && (uint32_t)rank != count) {
        fail_between(in, FAULT_RESIZE_ARGUMENTS, 0, NO_SLOT,
                     "the scales are for rank %u, but the input %s has rank %d", count,
                     infer_shape_text(in, 0), rank);
    } else if (count <= LIMIT_RANK) {
        struct dim *dims = infer_set_rank(in, 0, (int)count);

        for (int i = 0; i < (int)count; i++)
            dims[i] = scale_axis(in, 0, i, real_const(scales[i]));
    }
}

static void infer_upsample(struct infer *in)
{
    struct axes axes;

    infer_attr_choice(
        in, "mode",
        in->opset < 7 ? WORDS("nearest", "bilinear", "linear") : WORDS("nearest", "linear"), 0);
    if (in->opset < 9)
        upsample_by_attributes(in);
    else if (find_axes(in, 1, &axes))
        resize_by_scales(in, 1, &axes, false);
    name_unknown_sizes(in, 0);
}

/* ONNX Runtime's blocked layout takes whole scales. */
static void infer_blocked_upsample(struct infer *in)
{
    struct list scales = operand_list(in, NO_SLOT, "scales");
    int rank = rank_of(in, 0);

    if (rank < 0 || !list_check_count(in, &scales, rank, "one for each axis of the input") ||
        !list_check_not_negative(in, &scales))
        return;

    struct dim *dims = output_like_input(in, 0);
    for (int i = 0; i < rank; i++)
        dims[i] = dim_mul(in->pool, dims[i], scales.items[i]);
}

const struct shape_function shapes_resize[] = {
    {DOMAIN_ONNX, "Resize", infer_resize},
    {DOMAIN_ONNX, "Upsample", infer_upsample},
    {DOMAIN_NCHWC, "Upsample", infer_blocked_upsample},
    {DOMAIN_NHWC, "Resize", infer_resize},
    {0},
};
