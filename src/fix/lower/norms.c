#include "fix/lower/speller.h"

#include <float.h>

static const struct value *mean_from(struct speller *s, const struct value *value, int first_axis)
{
    size_t count = (size_t)(s->in->rank - first_axis);
    int64_t *axes = NEW_ARRAY(s->arena, int64_t, count);

    for (size_t i = 0; i < count; i++)
        axes[i] = first_axis + (int64_t)i;
    return spell_on_axes(s, "ReduceMean", value, axes, count);
}

static void replace_statistic(struct speller *s, uint32_t slot, const struct value *value)
{
    edit_replace(s->edit, s->node->outputs[slot], spell_cast(s, value, s->dtype, DTYPE_FLOAT));
}

/* Also RMSNormalization, which leaves the mean in. The statistics are in float or better. */
const struct value *lower_layer_norm(struct speller *s)
{
    const struct node *node = s->node;
    int64_t axis = node_attr_int(node, "axis", -1);

    axis += axis < 0 ? MAX(s->in->rank, 0) : 0;
    if (!speller_has_reals(s) || !s->out->dtype || axis < 0 || axis >= s->in->rank ||
        node_attr_int(node, "stash_type", DTYPE_FLOAT) != DTYPE_FLOAT)
        return NULL;
    s->dtype = s->dtype == DTYPE_DOUBLE ? DTYPE_DOUBLE : DTYPE_FLOAT;

    const struct value *x = spell_cast(s, s->x, s->in->dtype, s->dtype);
    if (node_is(node, "LayerNormalization")) {
        const struct value *mean = mean_from(s, x, (int)axis);

        if (node_output(node, 1))
            replace_statistic(s, 1, mean);
        x = SPELL(s, "Sub", x, mean);
    }

    const struct value *variance = mean_from(s, SPELL(s, "Mul", x, x), (int)axis);
    const struct value *deviation =
        SPELL(s, "Sqrt",
              SPELL(s, "Add", variance, spell_number(s, node_attr_float(node, "epsilon", 1e-5F))));
    if (node_output(node, 2))
        replace_statistic(s, 2, SPELL(s, "Reciprocal", deviation));
    x = SPELL(s, "Mul", spell_cast(s, SPELL(s, "Div", x, deviation), s->dtype, s->out->dtype),
              node->inputs[1]);
    return node_input(node, 2) ? SPELL(s, "Add", x, node->inputs[2]) : x;
}

static const struct value *repeated(struct speller *s, double number, int64_t count)
{
    double *numbers = NEW_ARRAY(s->arena, double, count);

    for (int64_t i = 0; i < count; i++)
        numbers[i] = number;
    return spell_numbers(s, numbers, count);
}

/* Before opset 21, the scale and the bias are for each group, and since then for each channel. */
const struct value *lower_group_norm(struct speller *s)
{
    enum { MOST_GROUPS = 1 << 16 };
    int64_t groups = node_attr_int(s->node, "num_groups", 0);
    bool is_by_channel = s->node->op->opset >= 21;
    const struct value *scale = s->node->inputs[1], *bias = s->node->inputs[2];

    if (!speller_has_reals(s) || s->in->rank < 2 || groups < 1 || groups > MOST_GROUPS)
        return NULL;

    const struct value *x = SPELL(s, "Reshape", s->x, SPELL_INTS(s, 0, groups, -1));
    const struct value *gain = is_by_channel ? repeated(s, 1, groups) : scale;
    x = SPELL(s, "InstanceNormalization", x, gain, is_by_channel ? repeated(s, 0, groups) : bias);
    edit_set_float(s->edit, x->producer, "epsilon", node_attr_float(s->node, "epsilon", 1e-5F));
    x = SPELL(s, "Reshape", x, SPELL(s, "Shape", s->x));
    if (!is_by_channel)
        return x;

    int64_t *sizes = NEW_ARRAY(s->arena, int64_t, s->in->rank);
    for (int axis = 0; axis < s->in->rank - 1; axis++)
        sizes[axis] = axis ? 1 : -1;

    const struct value *column = spell_ints(s, sizes, (size_t)s->in->rank - 1);
    x = SPELL(s, "Mul", x, SPELL(s, "Reshape", scale, column));
    return SPELL(s, "Add", x, SPELL(s, "Reshape", bias, column));
}

/* One that standardises a stored weight. Any other in training mode is left for its warning. */
const struct value *lower_batch_norm(struct speller *s)
{
    const struct node *node = s->node;

    if (!speller_has_reals(s) || !value_tensor(s->x) || s->in->rank != 3 ||
        fixed_size(s->in, 0) != 1 || !node_output(node, 1) || later_output_is_read(node))
        return NULL;

    const struct value *y =
        SPELL(s, "InstanceNormalization", s->x, node->inputs[1], node->inputs[2]);
    edit_set_float(s->edit, y->producer, "epsilon", node_attr_float(node, "epsilon", 1e-5F));
    return y;
}

/* A vector of zeros stays so. */
const struct value *lower_lp_norm(struct speller *s)
{
    int64_t axis = node_attr_int(s->node, "axis", -1), p = node_attr_int(s->node, "p", 2);

    if (s->dtype != DTYPE_FLOAT || s->in->rank < 1 || (p != 1 && p != 2))
        return NULL;
    axis += axis < 0 ? s->in->rank : 0;

    const struct value *norm = spell_on_axes(s, p == 1 ? "ReduceL1" : "ReduceL2", s->x, &axis, 1);
    return SPELL(s, "Div", s->x, SPELL(s, "Max", norm, spell_number(s, FLT_MIN)));
}

/* Those that are a sum with something before or after it. */
const struct value *lower_reduction(struct speller *s)
{
    size_t count;
    const int64_t *axes = speller_list(s, 1, "axes", &count);
    const struct value *x = s->x;

    if (!axes || !speller_has_reals(s) ||
        (!count && node_attr_int(s->node, "noop_with_empty_axes", 0)))
        return NULL;
    if (!node_is(s->node, "ReduceLogSum"))
        x = node_is(s->node, "ReduceL1") ? SPELL(s, "Abs", x) : SPELL(s, "Mul", x, x);
    x = spell_with(s, spell_on_axes(s, "ReduceSum", x, axes, count), "keepdims",
                   node_attr_int(s->node, "keepdims", 1));
    if (node_is(s->node, "ReduceL2"))
        return SPELL(s, "Sqrt", x);
    return node_is(s->node, "ReduceLogSum") ? SPELL(s, "Log", x) : x;
}
