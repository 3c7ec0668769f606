/* Changes after which the same node would compute something else, or less would be allowed. */
#include "fix/opset/conversion.h"

#include "base/limits.h"
#include "fix/simplify/simplifier.h"

/* Whether every axis after this one has a size of 1, so that it acts as the last. */
static bool acts_as_last(const struct fact *x, int64_t axis)
{
    if (x->rank < 0)
        return axis == -1;
    for (int64_t i = (axis < 0 ? axis + x->rank : axis) + 1; i < x->rank; i++)
        if (!dim_is(x->dims[i], 1))
            return false;
    return true;
}

/* Puts a node after the one in hand, which takes over its first output. */
static const struct node *append(struct conversion *c, const char *op)
{
    const struct value *result = c->node->outputs[0], *raw = edit_detach(c->edit, c->node, 0);

    return edit_add(c->edit, c->node->graph, c->node, op, VALUES(raw), VALUES(result));
}

/* Before opset 13 it works over all axes from `axis` on, and from then on over that one alone. */
static void softmax_up(struct conversion *c)
{
    int64_t axis = node_attr_int(c->node, "axis", 1);
    const struct value *x = c->node->inputs[0];

    if (!acts_as_last(input_fact(c, 0), axis)) {
        const struct value *rows = add_op(c, "Flatten", VALUES(x));

        edit_set_int(c->edit, rows->producer, "axis", axis);
        edit_set_input(c->edit, c->node, 0, rows);

        const struct node *restore = append(c, "Reshape");
        edit_set_input(c->edit, restore, 1, add_op(c, "Shape", VALUES(x)));
        if (c->to >= 14)
            edit_set_int(c->edit, restore, "allowzero", 1);
        axis = 1;
    }
    edit_set_int(c->edit, c->node, "axis", axis);
}

static void softmax_down(struct conversion *c)
{
    int64_t axis = node_attr_int(c->node, "axis", -1), order[LIMIT_RANK];
    int rank = input_fact(c, 0)->rank;

    edit_set_int(c->edit, c->node, "axis", axis);
    if (acts_as_last(input_fact(c, 0), axis))
        return;
    if (rank < 0) {
        refuse(c, "its axis would have to be moved to the end, and the rank is not known");
        return;
    }
    axis = axis_from_front(c, axis, rank);
    for (int i = 0; i < rank; i++)
        order[i] = i == axis ? rank - 1 : i == rank - 1 ? axis : i;

    const struct value *swapped = add_op(c, "Transpose", VALUES(c->node->inputs[0]));
    edit_set_ints(c->edit, swapped->producer, "perm", order, (size_t)rank);
    edit_set_input(c->edit, c->node, 0, swapped);
    edit_set_int(c->edit, c->node, "axis", rank - 1);
    edit_set_ints(c->edit, append(c, "Transpose"), "perm", order, (size_t)rank);
}

static const int64_t *from_front(struct conversion *c, const int64_t *axes, size_t count, int rank)
{
    int64_t *turned = NEW_ARRAY(c->fixer->arena, int64_t, count);

    for (size_t i = 0; i < count; i++)
        turned[i] = axis_from_front(c, axes[i], rank);
    return turned;
}

/* Counting axes from the back came with opset 11. */
static void axes_down(struct conversion *c)
{
    const struct attr *axes = node_attr(now(c), "axes");
    int64_t axis = node_attr_int(now(c), "axis", 0);
    int rank = (node_is(c->node, "Unsqueeze") || node_is(c->node, "OneHot") ? output_fact
                                                                            : input_fact)(c, 0)
                   ->rank;

    if (axis < 0)
        edit_set_int(c->edit, c->node, "axis", axis_from_front(c, axis, rank));
    if (axes)
        edit_set_ints(c->edit, c->node, "axes", from_front(c, axes->ints, axes->count, rank),
                      axes->count);
}

static void slice_axes_down(struct conversion *c)
{
    size_t count = 0;
    const int64_t *axes = known_ints(c, 3, &count);

    if (axes)
        edit_set_input(c->edit, c->node, 3,
                       edit_ints(c->edit, c->node->graph,
                                 from_front(c, axes, count, input_fact(c, 0)->rank), count));
}

/* Whether a 0 in the Reshape's shape could stand where the input's axis is not empty. */
static bool may_copy_wrongly(struct conversion *c, const struct inference *inference)
{
    const struct fact *x = inference_fact(inference, c->node->inputs[0]);
    const struct fact *y = inference_fact(inference, node_output(c->node, 0));
    size_t count = 0;
    const struct dim *shape =
        fact_elements(inference_fact(inference, node_input(c->node, 1)), &count);

    /* With allowzero, a shape that has a -1 may have no 0. */
    for (size_t i = 0; shape && i < count; i++)
        if (dim_is(shape[i], -1))
            return false;
    for (int i = 0; i < y->rank; i++) {
        bool is_copied =
            i < x->rank && dim_is_known(x->dims[i]) && dim_same(x->dims[i], y->dims[i]);

        if (!is_copied && !dim_is(dim_lt(inference->pool, dim_const(0), y->dims[i]), 1))
            return true;
    }
    return y->rank < 0;
}

/* In an empty tensor a -1 comes out as 0, provided that no other size is 0. */
static void infer_empty_axis(struct conversion *c)
{
    const struct value *shape = node_input(now(c), 1);
    const struct value *is_size = edit_cast(c->edit, c->node, shape, DTYPE_BOOL);
    const struct value *is_empty = add_op(c, "Not", VALUES(is_size));
    const struct value *ones = edit_cast(c->edit, c->node, is_empty, DTYPE_INT64);

    edit_set_input(c->edit, c->node, 1, add_op(c, "Sub", VALUES(shape, ones)));
    fixer_log(c->fixer, "%s no longer has allowzero, and takes -1 for a size of 0",
              node_label(c->fixer->arena, c->node));
    fixer_assume(c->fixer, "two axes of its result are never empty at once");
}

/* With allowzero a 0 in the shape is a size; without, it copies the input's. */
static void reshape_down(struct conversion *c)
{
    edit_remove_attr(c->edit, c->node, "allowzero");
    if (!node_attr_int(c->node, "allowzero", 0))
        return;

    const struct inference *any = fixer_any_feed(c->fixer);
    const struct fact *x = inference_fact(any, c->node->inputs[0]);
    const struct fact *y = inference_fact(any, node_output(c->node, 0));
    int64_t shape[LIMIT_RANK];
    int n_empty = 0;

    if (!may_copy_wrongly(c, any))
        return;
    for (int i = 0; i < y->rank; i++)
        n_empty += dim_is(y->dims[i], 0);
    if (spell_reshape(any->pool, x, y, shape))
        edit_set_input(c->edit, c->node, 1,
                       edit_ints(c->edit, c->node->graph, shape, (size_t)y->rank));
    else if (n_empty > 1 ||
             (!c->fixer->request->is_unsafe && may_copy_wrongly(c, c->fixer->lint->inference)))
        refuse(c, "a size in its shape may be 0, which there means the input's size%s",
               n_empty > 1 ? "" : " (--unsafe assumes that at most one is)");
    else
        infer_empty_axis(c);
}

static void drop_later_outputs(struct conversion *c, const char *what)
{
    for (uint32_t slot = 1; slot < c->node->n_outputs; slot++)
        if (value_is_read(c->node->outputs[slot]))
            refuse(c, "%s", what);
    edit_set_outputs(c->edit, c->node, VALUES(now(c)->outputs[0]));
}

static void dropout_mask(struct conversion *c)
{
    drop_later_outputs(c, "its mask is read, and changed its type at opset 10");
}

/* Before opset 14, having more outputs is what asks for training. */
static void batch_norm(struct conversion *c)
{
    for (uint32_t slot = 1; slot < c->node->n_outputs; slot++)
        if (c->node->outputs[slot])
            refuse(c, "it is in training mode, whose outputs changed at opset 14");
    drop_later_outputs(c, "");
}

/* Old converters cleared `spatial` and still wrote one value for each channel. */
static void spatial_up(struct conversion *c)
{
    if (input_fact(c, 1)->rank == 1)
        edit_remove_attr(c->edit, c->node, "spatial");
}

/* Opset 18 has a scale and a bias for each group, and opset 21 for each channel. */
static void group_norm_up(struct conversion *c)
{
    /* The node is withdrawn, which counts as a fault, but its input is as it was inferred. */
    const struct fact *x = lint_fact(c->fixer->lint, c->node->inputs[0]);
    int64_t groups = node_attr_int(c->node, "num_groups", 1);

    if (groups < 1) {
        refuse(c, "its num_groups is %" PRId64, groups);
        return;
    }

    const struct value *shape = add_op(c, "Shape", VALUES(c->node->inputs[0]));
    const struct value *channels = add_op(c, "Gather", VALUES(shape, INT_LIST(c, 1)));
    const struct value *each = x->rank > 1 && dim_is_const(x->dims[1])
                                   ? INT_LIST(c, x->dims[1].constant / groups)
                                   : add_op(c, "Div", VALUES(channels, INT_LIST(c, groups)));

    for (uint32_t slot = 1; slot <= 2; slot++) {
        const struct value *column =
            add_op(c, "Reshape", VALUES(c->node->inputs[slot], INT_LIST(c, groups, 1)));
        const struct value *spread = add_op(c, "Expand", VALUES(column, each));

        edit_set_input(c->edit, c->node, slot,
                       add_op(c, "Reshape", VALUES(spread, INT_LIST(c, -1))));
    }
}

static void roi_align_up(struct conversion *c)
{
    edit_set_text(c->edit, c->node, "coordinate_transformation_mode", "output_half_pixel");
}

static void roi_align_down(struct conversion *c)
{
    if (!same_text(node_attr_text(c->node, "coordinate_transformation_mode", ""),
                   "output_half_pixel"))
        refuse(c, "RoiAlign cannot shift by half a pixel before opset 16");
    edit_remove_attr(c->edit, c->node, "coordinate_transformation_mode");
}

static void rename_mode(struct conversion *c, const char *const *from, const char *const *to)
{
    int index = word_index(from, node_attr_text(c->node, "mode", ""));

    if (index >= 0)
        edit_set_text(c->edit, c->node, "mode", to[index]);
}

static void grid_sample_up(struct conversion *c)
{
    rename_mode(c, WORDS("bilinear", "bicubic"), WORDS("linear", "cubic"));
}

static void grid_sample_down(struct conversion *c)
{
    if (input_fact(c, 0)->rank != 4 && input_fact(c, 1)->rank != 4)
        refuse(c, "GridSample takes only rank 4 before opset 20");
    rename_mode(c, WORDS("linear", "cubic"), WORDS("bilinear", "bicubic"));
}

static void refuse_words(struct conversion *c, const char *name, const char *const *words)
{
    const char *word = node_attr_text(c->node, name, "");

    if (word_index(words, word) >= 0)
        refuse(c, "there is no %s '%s' there", name, word);
}

static void scatter_down(struct conversion *c)
{
    refuse_words(c, "reduction", WORDS("min", "max"));
}

static void pad_down(struct conversion *c)
{
    refuse_words(c, "mode", WORDS("wrap"));
}

static void quantize_axis_down(struct conversion *c)
{
    if (!dim_is(fact_count(c->fixer->lint->inference->pool, input_fact(c, 1)), 1))
        refuse(c, "there is one scale for a whole tensor before opset 13");
    edit_remove_attr(c->edit, c->node, "axis");
}

/* Without output_dtype, the type is that of the zero point, or uint8. */
static void quantize_type_down(struct conversion *c)
{
    const struct fact *scale = input_fact(c, 1);
    enum dtype dtype = output_fact(c, 0)->dtype;

    edit_remove_attr(c->edit, c->node, "output_dtype");
    if (node_input(c->node, 2) || dtype == DTYPE_UINT8)
        return;

    const struct value *zero = edit_scalar(c->edit, c->node->graph, dtype, 0);
    if (!zero) {
        refuse(c, "it needs a zero point to tell its type");
        return;
    }
    if (scale->rank != 0)
        zero = add_op(c, "Expand", VALUES(zero, add_op(c, "Shape", VALUES(c->node->inputs[1]))));
    edit_set_input(c->edit, c->node, 2, zero);
}

static void dequantize_type_down(struct conversion *c)
{
    if (node_attr_int(c->node, "output_dtype", 0) == 0 ||
        output_fact(c, 0)->dtype == input_fact(c, 1)->dtype)
        edit_remove_attr(c->edit, c->node, "output_dtype");
}

static void variadic_down(struct conversion *c)
{
    for (uint32_t slot = 1; slot < c->node->n_inputs; slot++)
        if (!fact_shapes_are_same(input_fact(c, 0), input_fact(c, slot)))
            refuse(c, "it does not broadcast before opset 8");
}

static void if_down(struct conversion *c)
{
    const struct graph *a = c->node->attrs[0].graphs[0], *b = c->node->attrs[1].graphs[0];

    for (uint32_t i = 0; i < MIN(a->n_outputs, b->n_outputs); i++)
        if (!fact_shapes_are_same(lint_fact(c->fixer->lint, a->outputs[i].value),
                                  lint_fact(c->fixer->lint, b->outputs[i].value)))
            refuse(c, "its branches must give the same shapes before opset 11");
}

static void scan_batch(struct conversion *c)
{
    refuse(c, "Scan has a batch axis at opset 8, and none from opset 9 on");
}

static void scan_axes_down(struct conversion *c)
{
    for (const char *const *name = WORDS("scan_input_axes", "scan_output_axes"); *name; name++) {
        const struct attr *axes = node_attr(c->node, *name);

        for (uint32_t i = 0; axes && i < axes->count; i++)
            axis_from_front(c, axes->ints[i], -1);
    }
}

/* From opset 24, a mask that is shorter than the keys is padded. */
static void attention_down(struct conversion *c)
{
    const struct fact *mask = input_fact(c, 3), *key = input_fact(c, 1), *past = input_fact(c, 4);
    struct dim total = key->rank > 2 ? key->dims[key->rank - 2] : DIM_UNKNOWN;

    if (node_input(c->node, 4))
        total = dim_add(c->fixer->lint->inference->pool, total,
                        past->rank == 4 ? past->dims[2] : DIM_UNKNOWN);
    if (mask->rank > 0 &&
        dim_is(dim_lt(c->fixer->lint->inference->pool, mask->dims[mask->rank - 1], total), 1))
        refuse(c, "a short mask is not padded before opset 24");
}

/* Before opset 22, ceil_mode also counts a window that starts in the padding at the end. */
static void pool_down(struct conversion *c)
{
    const struct attr *kernel = node_attr(c->node, "kernel_shape"),
                      *pads = node_attr(c->node, "pads");
    const struct attr *strides = node_attr(c->node, "strides"),
                      *dilations = node_attr(c->node, "dilations");
    const struct fact *x = input_fact(c, 0), *y = output_fact(c, 0);

    if (!node_attr_int(c->node, "ceil_mode", 0) || !strides || x->rank != y->rank)
        return;
    for (int i = 0; i < x->rank - 2; i++) {
        struct dim_pool *pool = c->fixer->lint->inference->pool;
        int64_t span = (kernel->ints[i] - 1) * (dilations ? dilations->ints[i] : 1) + 1;
        int64_t padding = pads ? pads->ints[i] + pads->ints[i + x->rank - 2] : 0;
        struct dim slack = dim_add(pool, x->dims[i + 2], dim_const(padding - span));
        struct dim last = dim_ceil_div(pool, slack, dim_const(strides->ints[i]));

        if (dim_is(dim_le(pool, y->dims[i + 2], last), 1))
            refuse(c, "ceil_mode gives it one more window before opset 22");
    }
}

/* onnx's checker cannot expand it without this attribute from opset 18 on. */
static void mean_variance_up(struct conversion *c)
{
    if (!node_attr(c->node, "axes"))
        edit_set_ints(c->edit, c->node, "axes", (const int64_t[]){0, 2, 3}, 3);
}

/* Before opset 18 they take nothing but an optional. */
static void optional_down(struct conversion *c)
{
    if (input_fact(c, 0)->kind != TYPE_OPTIONAL)
        refuse(c, "it takes only an optional before opset 18");
}

const struct op_change changes_of_meaning[] = {
    {"Max Min Sum Mean", 8, NULL, variadic_down},
    {"BatchNormalization", 9, spatial_up, NULL},
    {"Scan", 9, scan_batch, scan_batch},
    {"Dropout", 10, dropout_mask, dropout_mask},
    {"ArgMax ArgMin Compress Concat Flatten Gather Hardmax LogSoftmax OneHot ReduceL1 ReduceL2 "
     "ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum "
     "ReduceSumSquare ScatterElements Softmax Split Squeeze Unsqueeze",
     11, NULL, axes_down},
    {"If", 11, NULL, if_down},
    {"Scan", 11, NULL, scan_axes_down},
    {"Slice", 11, NULL, slice_axes_down},
    {"Softmax LogSoftmax Hardmax", 13, softmax_up, softmax_down},
    {"QuantizeLinear DequantizeLinear", 13, NULL, quantize_axis_down},
    {"BatchNormalization", 14, batch_norm, batch_norm},
    {"Reshape", 14, NULL, reshape_down},
    {"RoiAlign", 16, roi_align_up, roi_align_down},
    {"OptionalGetElement OptionalHasElement", 18, NULL, optional_down},
    {"ScatterElements ScatterND", 18, NULL, scatter_down},
    {"MeanVarianceNormalization", 18, mean_variance_up, NULL},
    {"Pad", 19, NULL, pad_down},
    {"GridSample", 20, grid_sample_up, grid_sample_down},
    {"GroupNormalization", 21, group_norm_up, NULL},
    {"QuantizeLinear", 21, NULL, quantize_type_down},
    {"AveragePool LpPool MaxPool", 22, NULL, pool_down},
    {"DequantizeLinear", 23, NULL, dequantize_type_down},
    {"Attention", 24, NULL, attention_down},
    {0},
};
