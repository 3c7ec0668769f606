/* The shapes that OpenCV 4 works out, wherever they can differ from ONNX's. */
#include "targets/opencv/blob.h"
#include "targets/opencv/fusions.h"

static bool differ(int32_t a, int32_t b)
{
    return a != b && a != SIZE_UNKNOWN && b != SIZE_UNKNOWN;
}

static bool is_whole(const struct extent *extent)
{
    for (int axis = 0; axis < extent->rank; axis++)
        if (extent->at[axis] == SIZE_UNKNOWN)
            return false;
    return extent->rank >= 0;
}

static bool has_negative(const struct extent *extent)
{
    for (int axis = 0; axis < extent->rank; axis++)
        if (extent->at[axis] < 0 && extent->at[axis] != SIZE_UNKNOWN)
            return true;
    return false;
}

/* -1 if it is out of range. */
static int axis_in(int64_t axis, int rank)
{
    return axis < -rank || axis >= rank ? -1 : (int)(axis < 0 ? axis + rank : axis);
}

/* Of the sizes from `first` to `end`, but for that at `skipped`. */
static int32_t product(const struct extent *extent, int first, int skipped, int end)
{
    int32_t total = 1;

    for (int axis = first; axis < end && total != SIZE_UNKNOWN; axis++)
        if (axis != skipped)
            total = extent->at[axis] == SIZE_UNKNOWN ? SIZE_UNKNOWN
                                                     : narrowed((int64_t)total * extent->at[axis]);
    return total;
}

static void insert(struct extent *extent, int axis, int32_t size)
{
    if (extent->rank < 0 || extent->rank == MOST_AXES) {
        extent->rank = -1;
        return;
    }
    for (int later = extent->rank++; later > axis; later--)
        extent->at[later] = extent->at[later - 1];
    extent->at[axis] = size;
}

/* It takes the larger size, so a 1 beats the 0 of a free size. */
static bool broadcast(struct extent *extent, const struct extent *other)
{
    if (other->rank < 0)
        extent->rank = -1;
    while (extent->rank >= 0 && extent->rank < other->rank)
        insert(extent, 0, 1);
    for (int axis = 0; extent->rank >= 0 && axis < other->rank; axis++) {
        int32_t *size = &extent->at[extent->rank - other->rank + axis], theirs = other->at[axis];

        if (differ(*size, theirs) && *size != 1 && theirs != 1)
            return false;
        *size = MIN(*size, theirs) == SIZE_UNKNOWN && MAX(*size, theirs) <= 1 ? SIZE_UNKNOWN
                                                                              : MAX(*size, theirs);
    }
    return true;
}

static bool arithmetic(struct importer *importer, struct extent *out)
{
    const struct node *node = importer->node;

    if (node->n_inputs == 1 || biased_product(node)) {
        *out = *input_extent(importer, node->n_inputs > 1 && value_tensor(node->inputs[0]));
        return true;
    }
    out->rank = 0;
    for (uint32_t slot = 0; slot < node->n_inputs; slot++) {
        const struct blob *blob = input_blob(importer, slot);
        bool is_scalar = blob->is_constant && blob->has_rank && !blob->rank && !importer->folds;

        if (!broadcast(out, is_scalar ? &(struct extent){2, {1, 1}} : input_extent(importer, slot)))
            return false;
    }
    return true;
}

static bool expand(struct importer *importer, const struct extent *in, struct extent *out)
{
    const struct blob *data = input_blob(importer, 0);
    struct extent sizes = input_elements(importer, 1);

    *out = *in;
    if (importer->folds && data->has_rank && data->rank == 1)
        out->rank = 1;
    return !has_negative(&sizes) && broadcast(out, &sizes);
}

/* Sizes that are all given may stand for the last axes alone. */
static bool reshape_last_axes(const struct extent *in, const struct extent *sizes,
                              struct extent *out)
{
    int64_t total = extent_total(sizes, 0, sizes->rank);

    for (int kept = 0; kept < in->rank; kept++) {
        if (extent_total(in, kept, in->rank) != total)
            continue;
        *out = *sizes;
        while (kept--)
            insert(out, 0, in->at[kept]);
        return true;
    }
    return false;
}

static bool reshape(struct importer *importer, const struct extent *in, struct extent *out)
{
    struct extent sizes = listed_operand(importer, "shape");
    int64_t total = extent_total(in, 0, in->rank);
    int open = -1;

    if (importer->has_dynamic_shapes) {
        *out = sizes;
        return !importer->folds || !has_negative(&sizes);
    }
    if (total <= 0 || in->rank < 1 || sizes.rank < 1 || !is_whole(&sizes))
        return true;
    if (extent_total(&sizes, 0, sizes.rank) > 0)
        return reshape_last_axes(in, &sizes, out);
    for (int axis = 0; axis < sizes.rank; axis++) {
        if (!sizes.at[axis] && axis >= in->rank)
            return false;
        open = sizes.at[axis] < 0 ? axis : open;
        sizes.at[axis] = sizes.at[axis] < 0 ? 1 : sizes.at[axis] ? sizes.at[axis] : in->at[axis];
    }

    int64_t given = extent_total(&sizes, 0, sizes.rank);
    if (given <= 0)
        return true;
    if (open >= 0)
        sizes.at[open] = (int32_t)(total / given);
    *out = sizes;
    return open < 0 ? total == given : !(total % given);
}

/* Leaves out, or sets to 1, the axes that are listed. Squeeze passes over any other than 1. */
static bool drop_axes(struct importer *importer, const struct extent *in, bool keeps,
                      struct extent *out)
{
    struct extent axes = listed_operand(importer, "axes");
    bool is_squeeze = importer->parser == PARSER_SQUEEZE;
    uint32_t listed = axes.rank || is_squeeze ? 0 : UINT32_MAX;

    if (!is_whole(&axes) ||
        (!axes.rank && node_attr_int(importer->node, "noop_with_empty_axes", 0)))
        return true;
    for (int i = 0; i < axes.rank; i++) {
        int axis = axis_in(axes.at[i], in->rank);

        if (axis < 0 || (is_squeeze && in->at[axis] == SIZE_UNKNOWN))
            return axis >= 0 || !is_squeeze;
        listed |= (uint32_t)(!is_squeeze || in->at[axis] == 1) << axis;
    }
    out->rank = 0;
    for (int axis = 0; axis < in->rank; axis++)
        if (!(listed >> axis & 1) || keeps)
            out->at[out->rank++] = listed >> axis & 1 ? 1 : in->at[axis];
    if (!out->rank)
        *out = is_squeeze ? EXTENT_UNKNOWN : (struct extent){1, {1}};
    return true;
}

static bool unsqueeze(struct importer *importer, const struct extent *in, struct extent *out)
{
    const struct blob *data = input_blob(importer, 0);
    struct extent axes = listed_operand(importer, "axes");

    if (!is_whole(&axes))
        return true;
    *out = *in;
    if (importer->folds && data->has_rank && data->rank == 1)
        out->rank = 1;
    for (int i = 0, rank = out->rank; i < axes.rank && out->rank >= 0; i++) {
        int axis = axes.at[i] < 0 ? axes.at[i] + rank + 1 : axes.at[i];

        if (axis < 0 || axis > out->rank)
            return false;
        insert(out, axis, 1);
    }

    int64_t before = extent_total(in, 0, in->rank), after = extent_total(out, 0, out->rank);
    return before < 0 || after < 0 || before == after;
}

static bool flatten(struct importer *importer, const struct extent *in, struct extent *out)
{
    int axis = axis_in(node_attr_int(importer->node, "axis", 1), in->rank);

    if (axis > 0 || (!axis && extent_total(in, 0, in->rank) > 0))
        *out = (struct extent){2, {product(in, 0, -1, axis), product(in, axis, -1, in->rank)}};
    return axis >= 0;
}

static bool transpose(struct importer *importer, const struct extent *in, struct extent *out)
{
    struct extent order = listed_operand(importer, "perm");
    bool moves = false;

    for (int axis = 0; axis < order.rank; axis++) {
        if (order.at[axis] < 0 || order.at[axis] >= order.rank)
            return true;
        moves |= order.at[axis] != axis;
    }
    if (order.rank < 0 || (moves && order.rank != in->rank))
        return order.rank < 0;
    *out = *in;
    for (int axis = 0; (moves || !order.rank) && axis < in->rank; axis++)
        out->at[axis] = in->at[moves ? order.at[axis] : in->rank - 1 - axis];
    return true;
}

/* A fold first reshapes each part to the first that has the most axes. */
static bool concat(struct importer *importer, struct extent *out)
{
    const struct extent *first = input_extent(importer, 0);
    int64_t sum = 0;

    for (uint32_t slot = 0; slot < importer->node->n_inputs; slot++) {
        if (input_extent(importer, slot)->rank < 0)
            return true;
        if (importer->folds && input_extent(importer, slot)->rank > first->rank)
            first = input_extent(importer, slot);
    }

    int axis = axis_in(node_attr_int(importer->node, "axis", 1), first->rank);
    for (uint32_t slot = 0; axis >= 0 && slot < importer->node->n_inputs; slot++) {
        const struct extent *part = input_extent(importer, slot);

        if (axis >= part->rank || (part->rank != first->rank && !importer->folds))
            return importer->folds;
        if (importer->folds &&
            differ(product(part, 0, axis, part->rank), product(first, 0, axis, first->rank)))
            return false;
        for (int other = 0; other < part->rank && !importer->folds; other++)
            if (other != axis && differ(part->at[other], first->at[other]))
                return false;
        sum = part->at[axis] == SIZE_UNKNOWN ? INT64_MIN / 2 : sum + part->at[axis];
    }
    if (axis >= 0) {
        *out = *first;
        out->at[axis] = narrowed(sum);
    }
    return true;
}

static bool gather(struct importer *importer, const struct extent *in, struct extent *out)
{
    const struct blob *index = input_blob(importer, 1);
    struct extent data = *in, indices = *input_extent(importer, 1);

    if (importer->folds)
        extent_widen(&data);

    int axis = axis_in(node_attr_int(importer->node, "axis", 0), data.rank);
    if (index->is_constant)
        indices.rank =
            index->has_rank && (index->rank <= indices.rank || !index->rank) ? index->rank : -1;
    if (axis < 0 || indices.rank < 0)
        return true;
    out->rank = 0;
    for (int i = 0; i < data.rank + indices.rank - 1 && out->rank >= 0; i++)
        insert(out, i,
               i < axis                  ? data.at[i]
               : i < axis + indices.rank ? indices.at[i - axis]
                                         : data.at[i - indices.rank + 1]);
    /* A layer cannot give a scalar. */
    return out->rank || importer->has_vector_input;
}

static bool matmul(struct importer *importer, const struct extent *a, struct extent *out)
{
    const struct extent *b = input_extent(importer, 1);

    if (a->rank < 2 || b->rank < 2)
        return b->rank < 0;
    if (differ(a->at[a->rank - 1], b->at[b->rank - 2]))
        return false;

    const struct extent *longer = a->rank > b->rank ? a : b, *shorter = longer == a ? b : a;
    *out = *longer;
    for (int axis = 0; axis < shorter->rank - 2; axis++) {
        int32_t *size = &out->at[longer->rank - shorter->rank + axis], theirs = shorter->at[axis];

        if (differ(*size, theirs) && *size != 1 && theirs != 1)
            return false;
        *size = *size == 1 ? theirs : *size;
    }
    out->at[out->rank - 2] = a->at[a->rank - 2];
    out->at[out->rank - 1] = b->at[b->rank - 1];
    return true;
}

static bool gemm(struct importer *importer, const struct extent *a, struct extent *out)
{
    const struct extent *b = input_extent(importer, 1);
    bool turns_a = node_attr_int(importer->node, "transA", 0);
    bool turns_b = node_attr_int(importer->node, "transB", 0);

    if (a->rank != 2 || b->rank != 2)
        return a->rank >= 2;
    *out = (struct extent){2, {a->at[turns_a], b->at[!turns_b]}};
    return !differ(a->at[!turns_a], b->at[turns_b]);
}

static bool fits_scale(struct importer *importer, const struct extent *in)
{
    const struct extent *scale = input_extent(importer, 1);

    return node_attr_int(importer->node, "axis", -1) != -1 || scale->rank != 2 ||
           scale->at[1] != 1 || !differ(in->at[in->rank - 1], scale->at[0]);
}

/* Those that do not start from the shape of input 0. */
static bool make_extent(struct importer *importer, const struct value *output, struct extent *out)
{
    switch (importer->parser) {
    case PARSER_ARITHMETIC:
        return arithmetic(importer, out);
    case PARSER_CONCAT:
        return concat(importer, out);
    case PARSER_FILL:
        *out = input_elements(importer, 0);
        return true;
    case PARSER_GATHER_ELEMENTS:
        *out = *input_extent(importer, 1);
        return true;
    case PARSER_RANGE:
        if (input_blob(importer, 0)->is_true && has_true_operands(importer))
            *out = true_extent(importer, output);
        insert(out, 0, 1);
        return true;
    case PARSER_RESHAPE:
        return reshape(importer, input_extent(importer, 0), out);
    default:
        return true;
    }
}

bool work_out_extent(struct importer *importer, const struct value *output, struct extent *out)
{
    const struct extent *in = input_extent(importer, 0);

    switch (in->rank < 1 ? PARSER_OTHER : importer->parser) {
    case PARSER_ACTIVATION:
    case PARSER_CAST:
    case PARSER_CHANNEL_NORM:
    case PARSER_IDENTITY:
    case PARSER_LAYER:
    case PARSER_LAYER_NORM:
        *out = output == importer->node->outputs[0] ? *in : EXTENT_UNKNOWN;
        return importer->parser != PARSER_LAYER_NORM || fits_scale(importer, in);
    case PARSER_EXPAND:
        return expand(importer, in, out);
    case PARSER_FLATTEN:
        return flatten(importer, in, out);
    case PARSER_GATHER:
        return gather(importer, in, out);
    case PARSER_GEMM:
        return gemm(importer, in, out);
    case PARSER_MATMUL:
        return matmul(importer, in, out);
    case PARSER_REDUCE:
        return drop_axes(importer, in, node_attr_int(importer->node, "keepdims", 1), out);
    case PARSER_SQUEEZE:
        return drop_axes(importer, in, false, out);
    case PARSER_TRANSPOSE:
        return transpose(importer, in, out);
    case PARSER_UNSQUEEZE:
        return unsqueeze(importer, in, out);
    case PARSER_CONV:
    case PARSER_GLOBAL_POOL:
    case PARSER_PAD:
    case PARSER_POOL:
    case PARSER_RESIZE:
    case PARSER_SLICE:
    case PARSER_SPLIT:
        return axis_by_axis(importer, in, output, out);
    default:
        return make_extent(importer, output, out);
    }
}
