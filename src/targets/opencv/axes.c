/* The shapes of the layers that treat each axis by itself, such as a Conv or a Slice. */
#include "targets/folding.h"
#include "targets/opencv/blob.h"

static int64_t window_item(const struct node *node, const char *name, int index, int64_t fallback)
{
    int64_t item = attr_item(node_attr(node, name), index, fallback);

    return MAX(MIN(item, INT16_MAX), 0);
}

/* The 0 of a free size goes through the formula like any other, in unsigned arithmetic. */
static int32_t convolved(struct importer *importer, const struct extent *in, int axis)
{
    const struct node *node = importer->node;
    const struct extent *weights = input_extent(importer, 1);
    int step = axis - 2;
    int64_t stride = window_item(node, "strides", step, 1);

    if (stride < 1 || weights->rank != in->rank || weights->at[axis] < 1 ||
        in->at[axis] > INT16_MAX || in->at[axis] < -INT16_MAX ||
        !same_text(node_attr_text(node, "auto_pad", "NOTSET"), "NOTSET"))
        return SIZE_UNKNOWN;

    int64_t room = in->at[axis] + window_item(node, "pads", step, 0) +
                   window_item(node, "pads", step + in->rank - 2, 0) -
                   window_item(node, "dilations", step, 1) * MIN(weights->at[axis] - 1, INT16_MAX) -
                   1;
    return (int32_t)((uint64_t)room / (uint64_t)stride + 1);
}

bool has_true_operands(struct importer *importer)
{
    for (uint32_t slot = 1; slot < importer->node->n_inputs; slot++)
        if (importer->node->inputs[slot] && !input_blob(importer, slot)->is_true)
            return false;
    return true;
}

static int32_t resized(struct importer *importer, int32_t size, int axis)
{
    const struct node *node = importer->node;
    const struct fact *scales =
        inference_fact(importer->inference, node_input(node, node->n_inputs == 2 ? 1 : 2));
    size_t count = 0;
    const double *factors = fact_reals(importer->inference->arena, scales, &count);

    if (!factors || count != 4 || axis >= 4 || size == SIZE_UNKNOWN ||
        !(factors[axis] > 0 && factors[axis] < 1e6) || !has_true_operands(importer))
        return SIZE_UNKNOWN;
    return narrowed((int64_t)(size * factors[axis]));
}

/* The size of an axis that does not have its true size in the input. */
static int32_t untrue_size(struct importer *importer, const struct extent *in, int axis,
                           bool is_kept)
{
    int32_t size = in->at[axis];

    switch (importer->parser) {
    case PARSER_CONV:
        return axis >= 2 ? convolved(importer, in, axis) : axis ? SIZE_UNKNOWN : size;
    case PARSER_GLOBAL_POOL:
    case PARSER_POOL:
        return axis < 2 ? size : SIZE_UNKNOWN;
    case PARSER_RESIZE:
        return axis < 2 ? size : resized(importer, size, axis);
    case PARSER_SLICE:
        return size ? SIZE_UNKNOWN : 0;
    case PARSER_SPLIT:
    case PARSER_PAD:
        return is_kept ? size : SIZE_UNKNOWN;
    default:
        return SIZE_UNKNOWN;
    }
}

/* For operators that keep the rank, and that OpenCV gets right on the true sizes. */
bool axis_by_axis(struct importer *importer, const struct extent *in, const struct value *output,
                  struct extent *out)
{
    const struct fact *x = inference_fact(importer->inference, importer->node->inputs[0]);
    const struct fact *y = inference_fact(importer->inference, output);
    bool is_pool = importer->parser == PARSER_POOL || importer->parser == PARSER_GLOBAL_POOL;
    bool is_true = has_true_operands(importer);

    if (is_pool && importer->has_dynamic_shapes) {
        *out = *in;
        return true;
    }
    if (x->rank != y->rank || x->rank < 1 ||
        (x->rank != in->rank && !(x->rank == 1 && importer->folds && in->at[1] == 1)))
        return true;
    if (importer->parser == PARSER_CONV && in->rank > 2 && !in->at[1])
        return false;
    *out = *in;
    for (int axis = 0; axis < x->rank; axis++)
        out->at[axis] =
            is_true && in->at[axis] != SIZE_UNKNOWN &&
                    in->at[axis] == true_size(importer, x->dims[axis])
                ? true_size(importer, y->dims[axis])
                : untrue_size(importer, in, axis, dim_same(x->dims[axis], y->dims[axis]));
    return true;
}
