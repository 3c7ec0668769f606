/* Upsample, and the Resize that it became. */
#include "fix/opset/conversion.h"

#include "base/limits.h"

#define TRANSFORM "coordinate_transformation_mode"

enum { ROI = 1, SCALES, SIZES };

static bool has_word(struct conversion *c, const char *name, const char *fallback, const char *word)
{
    return same_text(node_attr_text(now(c), name, fallback), word);
}

static void scales_up(struct conversion *c)
{
    const struct attr *attr = node_attr(c->node, "scales");
    double *scales = NEW_ARRAY(c->fixer->arena, double, attr->count);

    for (uint32_t i = 0; i < attr->count; i++)
        scales[i] = attr->floats[i];
    edit_set_input(c->edit, c->node, 1, real_list(c, scales, attr->count));
    edit_remove_attr(c->edit, c->node, "scales");
}

static void scales_down(struct conversion *c)
{
    size_t count = 0;
    const double *given = known_reals(c, 1, &count);
    float *scales = NEW_ARRAY(c->fixer->arena, float, count);

    if (!given)
        refuse(c, "scales would have to be an attribute, and is not constant");
    for (size_t i = 0; given && i < count; i++)
        scales[i] = (float)given[i];
    edit_set_floats(c->edit, c->node, "scales", scales, given ? count : 0);
    edit_set_input(c->edit, c->node, 1, NULL);
}

/* Whether the scales are known, and none lies on that side of 1. */
static bool has_no_scale(struct conversion *c, uint32_t slot, bool below_one)
{
    size_t count = 0;
    const double *scales = known_reals(c, slot, &count);

    for (size_t i = 0; scales && i < count; i++)
        if (below_one ? scales[i] < 1 : scales[i] > 1)
            return false;
    return scales;
}

static void upsample_down(struct conversion *c)
{
    if (!has_no_scale(c, 1, true))
        refuse(c, "before opset 10 it can only enlarge, and its scales are not known to");
}

static void set_old_sampling(struct conversion *c, const struct node *node,
                             const struct value *scales, const char *rounding)
{
    edit_set_input(c->edit, node, ROI, c->to < 13 ? real_list(c, NULL, 0) : NULL);
    edit_set_input(c->edit, node, SCALES, scales);
    edit_set_text(c->edit, node, TRANSFORM, "asymmetric");
    if (rounding)
        edit_set_text(c->edit, node, "nearest_mode", rounding);
}

/* Opset 10 rounds a position down where it enlarges, and up where it shrinks. */
static void sampling_up(struct conversion *c)
{
    const struct value *scales = now(c)->inputs[1];

    if (!has_word(c, "mode", "nearest", "nearest")) {
        set_old_sampling(c, c->node, scales, NULL);
    } else if (node_is(c->node, "Upsample") || has_no_scale(c, 1, true)) {
        set_old_sampling(c, c->node, scales, "floor");
    } else if (has_no_scale(c, 1, false)) {
        set_old_sampling(c, c->node, scales, "ceil");
    } else { /* Each axis is sampled on its own, so one node can shrink and the next enlarge. */
        const struct value *one = edit_scalar(c->edit, c->node->graph, DTYPE_FLOAT, 1);
        const struct value *shrunk = add_op(c, "Resize", VALUES(c->node->inputs[0]));

        set_old_sampling(c, shrunk->producer, add_op(c, "Min", VALUES(scales, one)), "ceil");
        edit_set_input(c->edit, c->node, 0, shrunk);
        set_old_sampling(c, c->node, add_op(c, "Max", VALUES(scales, one)), "floor");
    }
}

static bool is_empty(struct conversion *c, uint32_t slot)
{
    return !node_input(c->node, slot) ||
           dim_is(fact_count(c->fixer->lint->inference->pool, input_fact(c, slot)), 0);
}

/* The whole factor of each axis, if the shapes show one; else NULL. */
static const struct value *whole_scales(struct conversion *c)
{
    struct dim_pool *pool = c->fixer->lint->inference->pool;
    const struct fact *x = input_fact(c, 0), *y = output_fact(c, 0);
    double scales[LIMIT_RANK];
    size_t count = 0;
    const double *given = is_empty(c, SIZES) ? known_reals(c, SCALES, &count) : NULL;

    for (int i = 0; i < x->rank && x->rank == y->rank; i++) {
        struct dim factor = dim_floor_div(pool, y->dims[i], x->dims[i]);

        if (!dim_is_const(factor) || factor.constant < 1 ||
            !dim_same(dim_mul(pool, x->dims[i], factor), y->dims[i]) ||
            (is_empty(c, SIZES) && (!given || given[i] != (double)factor.constant)))
            return NULL;
        scales[i] = (double)factor.constant;
    }
    return x->rank > 0 && x->rank == y->rank ? real_list(c, scales, (size_t)x->rank) : NULL;
}

static bool samples_as_opset_10(struct conversion *c, bool has_whole_scales)
{
    bool is_asymmetric = has_word(c, TRANSFORM, "half_pixel", "asymmetric");

    if (!has_word(c, "mode", "nearest", "nearest"))
        return is_asymmetric && has_word(c, "mode", "", "linear");
    if (is_asymmetric && has_word(c, "nearest_mode", "", "floor"))
        return has_whole_scales || has_no_scale(c, SCALES, true);
    /* With a whole factor, the nearest centre is that of the pixel that is repeated. */
    return has_whole_scales && has_word(c, TRANSFORM, "half_pixel", "half_pixel") &&
           starts_with(node_attr_text(now(c), "nearest_mode", "round"), "round");
}

static void sampling_down(struct conversion *c)
{
    const struct value *whole = whole_scales(c);

    if (!whole && !is_empty(c, SIZES))
        refuse(c, "Resize takes no sizes before opset 11, and these are no whole multiples");
    if (!samples_as_opset_10(c, whole))
        refuse(c, "Resize cannot sample in this way before opset 11");
    edit_set_inputs(c->edit, c->node,
                    VALUES(c->node->inputs[0], whole ? whole : node_input(now(c), SCALES)));
    for (const char *const *name = WORDS(TRANSFORM, "nearest_mode", "cubic_coeff_a",
                                         "exclude_outside", "extrapolation_value");
         *name; name++)
        edit_remove_attr(c->edit, c->node, *name);
}

/* Opset 13 lets inputs be omitted, and has no tf_half_pixel_for_nn. */
static void optional_up(struct conversion *c)
{
    if (c->node->op->opset < 11)
        return;
    for (uint32_t slot = ROI; slot <= SCALES; slot++)
        if (is_empty(c, slot))
            edit_set_input(c->edit, c->node, slot, NULL);
    if (!has_word(c, TRANSFORM, "", "tf_half_pixel_for_nn"))
        return;
    if (!has_word(c, "mode", "nearest", "nearest") || !has_word(c, "nearest_mode", "", "floor"))
        refuse(c, "tf_half_pixel_for_nn was withdrawn at opset 13");
    edit_set_text(c->edit, c->node, TRANSFORM, "half_pixel");
    edit_set_text(c->edit, c->node, "nearest_mode", "round_prefer_ceil");
}

static void optional_down(struct conversion *c)
{
    for (uint32_t slot = ROI; slot <= SCALES; slot++)
        if (!node_input(now(c), slot))
            edit_set_input(c->edit, c->node, slot, real_list(c, NULL, 0));
}

/* One entry for each axis: the listed one, or else that of `rest`. */
static const struct value *spread_over_axes(struct conversion *c, const struct value *listed,
                                            const struct value *rest)
{
    const struct attr *axes = node_attr(c->node, "axes");
    int rank = input_fact(c, 0)->rank;
    int64_t picks[LIMIT_RANK];

    for (int i = 0; i < rank; i++)
        picks[i] = (int64_t)axes->count + i;
    for (uint32_t i = 0; i < axes->count; i++)
        picks[axis_from_front(c, axes->ints[i], rank)] = i;

    const struct value *both = add_op(c, "Concat", VALUES(listed, rest));
    edit_set_int(c->edit, both->producer, "axis", 0);
    return add_op(c, "Gather",
                  VALUES(both, edit_ints(c->edit, c->node->graph, picks, (size_t)rank)));
}

static const struct value *scales_for_all_axes(struct conversion *c, const struct attr *axes,
                                               int rank)
{
    double scales[LIMIT_RANK];
    size_t count = 0;
    const double *given = known_reals(c, SCALES, &count);

    for (int i = 0; i < rank; i++)
        scales[i] = 1;
    for (uint32_t i = 0; given && i < axes->count; i++)
        scales[axis_from_front(c, axes->ints[i], rank)] = given[i];

    const struct value *list = real_list(c, scales, (size_t)rank);
    return given ? list : spread_over_axes(c, c->node->inputs[SCALES], list);
}

static void axes_down(struct conversion *c)
{
    const struct attr *axes = node_attr(c->node, "axes");
    int rank = input_fact(c, 0)->rank;

    edit_remove_attr(c->edit, c->node, "axes");
    if (!axes || !axes->count)
        return;
    if (rank < 0 || has_word(c, TRANSFORM, "", "tf_crop_and_resize"))
        refuse(c, "its attribute axes cannot be expressed there");
    else if (is_empty(c, SIZES))
        edit_set_input(c->edit, c->node, SCALES, scales_for_all_axes(c, axes, rank));
    else
        edit_set_input(c->edit, c->node, SIZES,
                       spread_over_axes(c, c->node->inputs[SIZES],
                                        add_op(c, "Shape", VALUES(c->node->inputs[0]))));
}

static void symmetric_down(struct conversion *c)
{
    if (has_word(c, TRANSFORM, "", "half_pixel_symmetric"))
        refuse(c, "half_pixel_symmetric came with opset 19");
}

const struct op_change changes_of_resize[] = {
    {"Upsample Resize", 9, scales_up, scales_down},
    {"Resize", 10, NULL, upsample_down},
    {"Upsample Resize", 11, sampling_up, sampling_down},
    {"Resize", 13, optional_up, optional_down},
    {"Resize", 18, NULL, axes_down},
    {"Resize", 19, NULL, symmetric_down},
    {0},
};
