/* Operators whose elements are those of their operands, or given by their attributes. */
#include "ranges/step.h"

#include "model/constant.h"

static bool swaps_last_axes(const struct step *step)
{
    const struct attr *perm = frame_attr(step->frame, step->node, "perm");
    int rank = step->fact->rank;

    if (!node_is(step->node, "Transpose") || rank < 2)
        return false;
    return attr_holds(perm, ATTR_INTS)
               ? perm->count == (uint32_t)rank && perm->ints[rank - 2] == rank - 1
               : rank == 2;
}

/* The first row stays a row, or becomes a column, if its axis comes last or next to last. */
static struct sample transposed_sample(const struct step *step, struct sample sample)
{
    const struct attr *perm = frame_attr(step->frame, step->node, "perm");
    const struct fact *in = step_fact(step, 0);
    int rank = in->rank;

    if (sample.is_column || rank < 1 || !dim_is_const(in->dims[rank - 1]) ||
        !node_is(step->node, "Transpose"))
        return (struct sample){0};
    sample.count = (uint32_t)MIN(sample.count, in->dims[rank - 1].constant);
    sample.is_column = swaps_last_axes(step);
    return sample.is_column || (attr_holds(perm, ATTR_INTS) && perm->count == (uint32_t)rank &&
                                perm->ints[rank - 1] == rank - 1)
               ? sample
               : (struct sample){0};
}

static void keep_all(struct step *step)
{
    const struct node *node = step->node;
    const struct range *in = step_input(step, 0);
    struct range *out = &step->out;
    bool is_identity = node_is(node, "Identity"), is_expand = node_is(node, "Expand");

    *out = *in;
    out->is_rearranged |= !is_identity;
    out->is_free &= !is_expand && !node_is(node, "Tile");
    out->same = is_identity && in != &range_unknown ? range_identity(in) : NULL;
    if (!is_identity && !is_expand)
        out->relation = (struct relation){0};
    if (!node_has(node, OP_VIEW) || in->sample.is_column)
        out->sample = transposed_sample(step, in->sample);
}

/* Which elements are taken is not known, so only what is true of each remains. */
static void keep_some(struct step *step, const struct range *in)
{
    struct range *out = &step->out;

    range_set(out, in->extents[FOR_ALL]);
    memcpy(out->extents, in->extents, ENCLOSURES * sizeof *out->extents);
    out->is_whole = in->is_whole;
}

static void look_up(struct step *step)
{
    const struct range *table = step_input(step, 0);
    const struct fact *shape = step_fact(step, 0);

    keep_some(step, table);
    if (!table->is_fixed || shape->rank < 1 || !dim_is_const(shape->dims[0]) ||
        step_int(step, "axis", 0))
        return;

    /* An input takes every whole number in its range. */
    const struct range *index = step_input(step, 1);
    struct extent taken = index->extents[FOR_ALL];
    if (step->is_waiting || index->is_fixed || !index->source)
        return;
    if (taken.lo <= 0 && taken.hi >= (double)shape->dims[0].constant - 1)
        for (int kind = SOME_LOW; kind < EXTENT_KINDS; kind++)
            range_offer(&step->out, table->extents[kind]);

    struct dim width = step_count(step, shape, 1, shape->rank);
    int64_t row = step->view == VIEW_WHOLE && table->stored && dim_is_const(width)
                      ? ranges_sampled_row(step->ranges, index->source)
                      : -1;
    if (row >= 0 && row < shape->dims[0].constant)
        step->out.sample = sample_of(step, table, row * width.constant, width.constant);
}

static void slice(struct step *step)
{
    const struct range *in = step_input(step, 0);

    keep_some(step, in);
    range_offer_each(&step->out, in->extents[EACH_LOW]);
    range_offer_each(&step->out, in->extents[EACH_HIGH]);
    step->out.is_free = in->is_free;
    step->out.is_fixed = in->is_fixed;
}

static void join(struct step *step)
{
    const struct node *node = step->node;
    bool is_fixed = true;

    range_set(&step->out, EXTENT_EMPTY);
    step->out.is_whole = true;
    for (uint32_t i = 0; i < node->n_inputs; i++)
        range_widen(&step->out, step_input(step, i));
    for (uint32_t i = 0; !step->is_waiting && i < node->n_inputs; i++) {
        const struct fact *fact = step_fact(step, i);
        const struct range *part = step_input(step, i);

        is_fixed &= part->is_fixed;
        if (dim_is(step_count(step, fact, 0, fact->rank), 0))
            continue;
        for (int kind = FOR_LOWEST; kind < EXTENT_KINDS; kind++)
            if (kind != FOR_BLANK)
                range_offer(&step->out, part->extents[kind]);
    }
    step->out.is_fixed = is_fixed;
}

static void add_number(struct step *step, double number)
{
    struct range fill;

    range_set(&fill, extent_at(number));
    fill.is_whole = number == floor(number);
    range_widen(&step->out, &fill);
}

/* Some of the first operand, among other numbers. */
static void fill(struct step *step)
{
    const struct node *node = step->node;
    struct range room;

    keep_some(step, step_input(step, 0));
    if (!node_is(node, "Pad"))
        add_number(step, 0);
    else if (same_text(step_text(step, "mode", "constant"), "constant"))
        range_widen(&step->out, step_optional(step, 2, step_float(step, "value", 0), &room));
}

static void fill_shape(struct step *step)
{
    const struct attr *value = frame_attr(step->frame, step->node, "value");

    if (attr_holds(value, ATTR_TENSOR)) {
        step_stored(step, value->tensors[0]);
        step->out.is_rearranged = true;
    } else if (!value) {
        range_set(&step->out, extent_at(0));
        step->out.is_fixed = step->out.is_whole = true;
    }
}

static bool generate(struct step *step)
{
    const struct node *node = step->node;
    const struct attr *own = node->n_attrs == 1 && node_is(node, "Constant")
                                 ? frame_attr(step->frame, node, node->attrs->name->text)
                                 : NULL;
    const struct tensor *passed =
        own ? constant_of_attr(step->ranges->arena, own, step->value->name) : NULL;

    if (passed) {
        step_stored(step, passed);
    } else if (node_is(node, "ConstantOfShape")) {
        fill_shape(step);
    } else if (node_is(node, "Range")) {
        keep_some(step, step_input(step, 0));
        range_widen(&step->out, step_input(step, 1));
        step->out.is_whole &= step_input(step, 2)->is_whole;
    } else if (node_is(node, "OneHot")) {
        keep_some(step, step_input(step, 2));
    } else if (node_is(node, "RandomUniform") || node_is(node, "RandomUniformLike")) {
        range_set(&step->out, extent_hull(extent_at(step_float(step, "low", 0)),
                                          extent_at(step_float(step, "high", 1))));
    } else if (node_is(node, "EyeLike") || node_is(node, "Bernoulli")) {
        range_set(&step->out, (struct extent){0, 1});
    } else {
        return false;
    }
    return true;
}

/* Between its operand's elements, unless a cubic overshoots or a crop is filled in. */
static bool interpolate(struct step *step)
{
    if (!node_is(step->node, "Resize") && !node_is(step->node, "Upsample") &&
        !node_is(step->node, "GridSample"))
        return false;
    if (strstr(step_text(step, "mode", ""), "cubic"))
        return true;
    keep_some(step, step_input(step, 0));
    step->out.is_whole = false;
    if (node_is(step->node, "GridSample") ||
        same_text(step_text(step, "coordinate_transformation_mode", ""), "tf_crop_and_resize"))
        add_number(step, step_float(step, "extrapolation_value", 0));
    return true;
}

static bool scatter(struct step *step)
{
    if (!node_is(step->node, "ScatterND") && !node_is(step->node, "ScatterElements") &&
        !node_is(step->node, "Scatter"))
        return false;
    if (word_index(WORDS("none", "max", "min"), step_text(step, "reduction", "none")) < 0)
        return true;
    keep_some(step, step_input(step, 0));
    range_widen(&step->out, step_input(step, 2));
    return true;
}

bool step_move(struct step *step)
{
    const struct node *node = step->node;

    if (step->value->slot && !node_is(node, "Split"))
        return false;
    if (node_has(node, OP_KEEPS))
        keep_all(step);
    else if (node_is(node, "Gather"))
        look_up(step);
    else if (node_has(node, OP_SELECTS))
        slice(step);
    else if (node_has(node, OP_PICKS))
        keep_some(step, step_input(step, 0));
    else if (node_has(node, OP_FILLS))
        fill(step);
    else if (node_is(node, "Concat"))
        join(step);
    else
        return generate(step) || interpolate(step) || scatter(step);
    return true;
}
