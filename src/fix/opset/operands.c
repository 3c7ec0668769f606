/* Operands that were attributes and became inputs, or became optional. */
#include "fix/opset/conversion.h"

#include "base/limits.h"

#include <float.h>
#include <math.h>

#define REDUCTIONS                                                                                 \
    "ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd "    \
    "ReduceSumSquare"

static void axes_up(struct conversion *c)
{
    ints_to_input(c, "axes", 1);
}

static void unsqueeze_down(struct conversion *c)
{
    input_to_ints(c, 1, "axes");
    if (!c->refusal && !node_attr(now(c), "axes"))
        replace_with(c, c->node->inputs[0]);
}

static void squeeze_down(struct conversion *c)
{
    input_to_ints(c, 1, "axes");
    if (node_input(c->node, 1) && !node_attr(now(c), "axes"))
        refuse(c, "runtimes disagree on what an empty list of axes means");
}

static void reduction_down(struct conversion *c)
{
    bool may_skip = node_attr_int(c->node, "noop_with_empty_axes", 0);

    input_to_ints(c, 1, "axes");
    edit_remove_attr(c->edit, c->node, "noop_with_empty_axes");
    if (c->refusal || !may_skip || node_attr(now(c), "axes"))
        return;
    if (word_index(WORDS("ReduceSum", "ReduceMean", "ReduceMax", "ReduceMin", "ReduceProd"),
                   c->node->op->type->text) >= 0)
        replace_with(c, c->node->inputs[0]);
    else
        refuse(c, "runtimes disagree on what it does with no axes to reduce");
}

static void split_up(struct conversion *c)
{
    ints_to_input(c, "split", 1);
}

static void split_down(struct conversion *c)
{
    input_to_ints(c, 1, "split");
}

/* ONNX Runtime refuses num_outputs for an empty axis. */
static void count_up(struct conversion *c)
{
    uint32_t count = c->node->n_outputs;

    if (node_input(now(c), 1))
        return;
    if (dim_is(size_of(input_fact(c, 0), node_attr_int(c->node, "axis", 0)), 0))
        edit_set_input(
            c->edit, c->node, 1,
            edit_ints(c->edit, c->node->graph, NEW_ARRAY(c->fixer->arena, int64_t, count), count));
    else
        edit_set_int(c->edit, c->node, "num_outputs", count);
}

/* Every part but the last has the size of the axis over their number, rounded up. */
static const struct value *computed_parts(struct conversion *c, int64_t axis)
{
    int64_t count = c->node->n_outputs;
    int64_t *shares = NEW_ARRAY(c->fixer->arena, int64_t, 2 * count), *rest = shares + count;

    for (int64_t i = 0; i < count; i++)
        shares[i] = i < count - 1 ? 1 : 1 - count;
    rest[count - 1] = 1;

    const struct value *shape = add_op(c, "Shape", VALUES(c->node->inputs[0]));
    const struct value *length = add_op(c, "Gather", VALUES(shape, INT_LIST(c, axis)));
    const struct value *padded = add_op(c, "Add", VALUES(length, INT_LIST(c, count - 1)));
    const struct value *part = add_op(c, "Div", VALUES(padded, INT_LIST(c, count)));
    const struct value *parts =
        add_op(c, "Mul", VALUES(part, edit_ints(c->edit, c->node->graph, shares, (size_t)count)));
    const struct value *last =
        add_op(c, "Mul", VALUES(length, edit_ints(c->edit, c->node->graph, rest, (size_t)count)));
    return add_op(c, "Add", VALUES(parts, last));
}

/* Before opset 18, parts that are not listed must be equal. */
static void count_down(struct conversion *c)
{
    int64_t count = c->node->n_outputs, axis = node_attr_int(c->node, "axis", 0);
    struct dim length = size_of(input_fact(c, 0), axis);

    edit_remove_attr(c->edit, c->node, "num_outputs");
    if (node_input(c->node, 1) ||
        dim_is(dim_divides(c->fixer->lint->inference->pool, dim_const(count), length), 1))
        return;
    if (!dim_is_const(length)) {
        edit_set_input(c->edit, c->node, 1, computed_parts(c, axis));
        return;
    }

    int64_t *parts = NEW_ARRAY(c->fixer->arena, int64_t, count), part = length.constant / count + 1;
    for (int64_t i = 0; i < count; i++)
        parts[i] = i < count - 1 ? part : length.constant - i * part;
    edit_set_input(c->edit, c->node, 1, edit_ints(c->edit, c->node->graph, parts, (size_t)count));
}

static void slice_up(struct conversion *c)
{
    ints_to_input(c, "starts", 1);
    ints_to_input(c, "ends", 2);
    ints_to_input(c, "axes", 3);
}

static void slice_down(struct conversion *c)
{
    size_t count = 0;
    const int64_t *steps = known_ints(c, 4, &count);
    bool has_steps = node_input(c->node, 4) && !steps;

    for (size_t i = 0; steps && i < count; i++)
        has_steps |= steps[i] != 1;
    if (has_steps)
        refuse(c, "Slice has no steps before opset 10");
    edit_set_input(c->edit, c->node, 4, NULL);
    input_to_ints(c, 3, "axes");
    input_to_ints(c, 2, "ends");
    input_to_ints(c, 1, "starts");
}

static void int_to_input(struct conversion *c, const char *name, uint32_t slot,
                         const struct value *value)
{
    edit_set_input(c->edit, c->node, slot, value);
    edit_remove_attr(c->edit, c->node, name);
}

static void input_to_int(struct conversion *c, uint32_t slot, const char *name, int64_t fallback)
{
    size_t count = 0;
    const int64_t *value = known_ints(c, slot, &count);

    if (node_input(c->node, slot) && (!value || count != 1))
        refuse(c, "%s would have to be an attribute, and is not constant", name);
    edit_set_int(c->edit, c->node, name, value ? *value : fallback);
    edit_set_input(c->edit, c->node, slot, NULL);
}

static void top_k_up(struct conversion *c)
{
    int_to_input(c, "k", 1, INT_LIST(c, node_attr_int(c->node, "k", 0)));
}

static void top_k_down(struct conversion *c)
{
    input_to_int(c, 1, "k", 0);
}

/* The default changed too, from 1 to -2. */
static void dft_up(struct conversion *c)
{
    int_to_input(c, "axis", 2,
                 edit_int(c->edit, c->node->graph, node_attr_int(c->node, "axis", 1)));
}

static void dft_down(struct conversion *c)
{
    input_to_int(c, 2, "axis", -2);
}

/* The input has the type of the data. */
static void real_to_input(struct conversion *c, const char *name, uint32_t slot)
{
    const struct attr *attr = node_attr(now(c), name);
    const struct value *value = NULL;
    enum dtype dtype = input_fact(c, 0)->dtype;

    if (!attr)
        return;
    if (dtype || c->to >= 15)
        value = edit_scalar(c->edit, c->node->graph, dtype ? dtype : DTYPE_FLOAT,
                            attr_as_float(attr, 0));
    if (value && !dtype)
        value = add_op(c, "CastLike", VALUES(value, c->node->inputs[0]));
    if (!value)
        refuse(c, "%s would have to be an input of the data's type, which is not known", name);
    edit_set_input(c->edit, c->node, slot, value);
    edit_remove_attr(c->edit, c->node, name);
}

/* False if the input is given, and no float attribute can hold it. */
static bool read_real(struct conversion *c, uint32_t slot, float *value)
{
    size_t count = 0;
    const double *given = known_reals(c, slot, &count);

    if (!given || count != 1)
        return !node_input(now(c), slot);
    *value = (float)*given;
    return *value == *given;
}

static void clip_up(struct conversion *c)
{
    real_to_input(c, "min", 1);
    real_to_input(c, "max", 2);
}

/* A bound that is left out is the largest number: of the type from opset 11, of float before. */
static void clip_down(struct conversion *c)
{
    float max = input_fact(c, 0)->dtype == DTYPE_DOUBLE ? INFINITY : FLT_MAX, min = -max;

    if (!read_real(c, 1, &min) || !read_real(c, 2, &max) || !(min <= max)) {
        if (!substitute(c))
            refuse(c, "its bounds would have to be attributes, and are not constant");
        return;
    }
    edit_set_float(c->edit, c->node, "min", min);
    edit_set_float(c->edit, c->node, "max", max);
    edit_set_inputs(c->edit, c->node, VALUES(c->node->inputs[0]));
}

static void pad_up(struct conversion *c)
{
    ints_to_input(c, "pads", 1);
    if (node_attr_float(c->node, "value", 0) != 0)
        real_to_input(c, "value", 2);
    edit_remove_attr(c->edit, c->node, "value");
}

static void pad_down(struct conversion *c)
{
    float value = 0;

    if (!read_real(c, 2, &value))
        refuse(c, "constant_value would have to be a float attribute");
    if (value != 0)
        edit_set_float(c->edit, c->node, "value", value);
    edit_set_input(c->edit, c->node, 2, NULL);
    input_to_ints(c, 1, "pads");
}

/* Picks a start and an end for every axis from the pads, with a 0 after them for the others. */
static void pad_axes_down(struct conversion *c)
{
    size_t n_axes = 0, n_pads = 0;
    const int64_t *axes = known_ints(c, 3, &n_axes), *pads = known_ints(c, 1, &n_pads);
    int rank = input_fact(c, 0)->rank;
    int64_t picks[2 * LIMIT_RANK];

    if (!node_input(c->node, 3))
        return;
    if (!axes || rank < 0) {
        refuse(c, "its axes, or the rank of its data, are not known");
        return;
    }
    for (int i = 0; i < 2 * rank; i++)
        picks[i] = (int64_t)(2 * n_axes);
    for (size_t i = 0; i < n_axes; i++) {
        int64_t axis = axis_from_front(c, axes[i], rank);

        if (axis < 0 || axis >= rank)
            continue;
        picks[axis] = (int64_t)i;
        picks[axis + rank] = (int64_t)(n_axes + i);
    }
    for (int i = 0; pads && i < 2 * rank; i++)
        picks[i] = picks[i] < (int64_t)n_pads ? pads[picks[i]] : 0;

    const struct value *all = edit_ints(c->edit, c->node->graph, picks, 2 * (size_t)rank);
    if (!pads) {
        const struct value *padded =
            add_op(c, "Concat", VALUES(c->node->inputs[1], INT_LIST(c, 0)));

        edit_set_int(c->edit, padded->producer, "axis", 0);
        all = add_op(c, "Gather", VALUES(padded, all));
    }
    edit_set_input(c->edit, c->node, 1, all);
    edit_set_input(c->edit, c->node, 3, NULL);
}

/* Before opset 12 it has no way to be told to train, so the ratio has no effect. */
static void dropout_up(struct conversion *c)
{
    edit_remove_attr(c->edit, c->node, "ratio");
}

static void dropout_down(struct conversion *c)
{
    size_t count = 0;
    const int64_t *is_training = known_ints(c, 2, &count);

    if (node_input(c->node, 2) && (!is_training || *is_training))
        refuse(c, "Dropout cannot be told to train before opset 12");
    edit_remove_attr(c->edit, c->node, "seed");
    edit_set_inputs(c->edit, c->node, VALUES(c->node->inputs[0]));
}

static void gemm_down(struct conversion *c)
{
    enum dtype dtype = input_fact(c, 0)->dtype;

    if (!node_input(c->node, 2) && dtype)
        edit_set_input(c->edit, c->node, 2, edit_scalar(c->edit, c->node->graph, dtype, 0));
}

/* Before opset 12 it holds a tensor and nothing else. */
static void constant_down(struct conversion *c)
{
    const struct tensor *tensor = value_tensor(node_output(c->node, 0));

    if (node_attr(c->node, "value") || !tensor)
        return;
    edit_remove_attr(c->edit, c->node, c->node->attrs[0].name->text);
    edit_set_tensor(c->edit, c->node, "value", tensor);
}

/* Before opset 15 it gives every size. */
static void shape_down(struct conversion *c)
{
    int64_t start = node_attr_int(c->node, "start", 0),
            end = node_attr_int(c->node, "end", INT64_MAX);

    edit_remove_attr(c->edit, c->node, "start");
    edit_remove_attr(c->edit, c->node, "end");
    if ((start == 0 && end == INT64_MAX) || !node_output(c->node, 0))
        return;

    const struct value *part = c->node->outputs[0], *whole = edit_detach(c->edit, c->node, 0);
    const struct node *slice =
        edit_add(c->edit, c->node->graph, c->node, "Slice", VALUES(whole), VALUES(part));
    if (c->to < 10) {
        edit_set_ints(c->edit, slice, "starts", &start, 1);
        edit_set_ints(c->edit, slice, "ends", &end, 1);
    } else {
        edit_set_input(c->edit, slice, 1, INT_LIST(c, start));
        edit_set_input(c->edit, slice, 2, INT_LIST(c, end));
    }
}

const struct op_change changes_of_operands[] = {
    {"Slice", 10, slice_up, slice_down},
    {"TopK", 10, top_k_up, top_k_down},
    {"Clip", 11, clip_up, clip_down},
    {"Gemm", 11, NULL, gemm_down},
    {"Pad", 11, pad_up, pad_down},
    {"Constant", 12, NULL, constant_down},
    {"Dropout", 12, dropout_up, dropout_down},
    {"ReduceSum", 13, axes_up, reduction_down},
    {"Split", 13, split_up, split_down},
    {"Squeeze", 13, axes_up, squeeze_down},
    {"Unsqueeze", 13, axes_up, unsqueeze_down},
    {"Shape", 15, NULL, shape_down},
    {REDUCTIONS, 18, axes_up, reduction_down},
    {"Pad", 18, NULL, pad_axes_down},
    {"Split", 18, count_up, count_down},
    {"DFT", 20, dft_up, dft_down},
    {0},
};
