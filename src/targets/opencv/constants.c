/* The constants that OpenCV 4 is given, and those that it works out. */
#include "targets/opencv/blob.h"
#include "targets/opencv/fusions.h"

static enum depth depth_of(int64_t dtype)
{
    if (dtype == DTYPE_INT32 || dtype == DTYPE_INT64)
        return DEPTH_INTEGER;
    return dtype == DTYPE_FLOAT ? DEPTH_FLOAT : DEPTH_UNKNOWN;
}

void take_stored_constant(struct importer *importer, const struct value *value)
{
    const struct tensor *tensor = value_tensor(value);
    struct blob *blob = blob_of(importer, value);

    if (!tensor || tensor->count < 0 || tensor->rank > MOST_AXES)
        return;
    *blob = (struct blob){.is_constant = true,
                          .is_true = true,
                          .has_rank = true,
                          .rank = (uint8_t)tensor->rank,
                          .depth = (uint8_t)depth_of(tensor->dtype),
                          .extent = {tensor->count ? MAX(tensor->rank, 1) : -1, {1}}};
    for (int axis = 0; axis < tensor->rank; axis++)
        blob->extent.at[axis] =
            tensor->count > INT32_MAX ? SIZE_UNKNOWN : (int32_t)tensor->dims[axis];
    if (tensor->rank)
        extent_widen(&blob->extent);
}

bool lacks_shape(struct importer *importer)
{
    const struct value *value = node_input(importer->node, 0);
    const struct blob *blob = input_blob(importer, 0);

    return blob->is_constant && !blob->is_layer && !blob->may_be_layer && !value->producer &&
           !value->extra->input;
}

/* It gives every size, whatever `start` and `end` say. */
enum import_fault fold_shape(struct importer *importer, struct blob *result)
{
    const struct blob *data = input_blob(importer, 0);
    struct extent sizes = *input_extent(importer, 0), truth;

    *result = (struct blob){.is_constant = true, .depth = DEPTH_INTEGER, .extent = EXTENT_UNKNOWN};
    if (lacks_shape(importer))
        return IMPORT_NO_INPUT;
    if (sizes.rank < 1)
        return IMPORT_UNKNOWN;
    if (data->is_constant && data->has_rank && data->rank == 1)
        sizes.rank = 1;
    truth = true_extent(importer, importer->node->inputs[0]);
    result->extent = (struct extent){1, {sizes.rank}};
    result->is_true = truth.rank == sizes.rank &&
                      true_extent(importer, importer->node->outputs[0]).at[0] == sizes.rank;

    enum import_fault fault = IMPORT_FINE;
    for (int axis = 0; axis < sizes.rank; axis++) {
        if (!sizes.at[axis])
            return IMPORT_UNSET_SIZE;
        fault = sizes.at[axis] == SIZE_UNKNOWN ? IMPORT_UNKNOWN : fault;
        result->is_true &= !fault && sizes.at[axis] == truth.at[axis];
    }
    if (!result->is_true)
        result->elements = arena_copy(importer->inference->arena, &sizes, 1, sizeof sizes);
    return fault;
}

/* Sizes that are not true are followed through the usual way to a Reshape. */
static const struct extent *untrue_elements(struct importer *importer)
{
    struct extent joined = {0};

    if (node_has(importer->node, OP_VIEW | OP_CAST))
        return input_blob(importer, 0)->elements;
    for (uint32_t slot = 0; importer->parser == PARSER_CONCAT && slot < importer->node->n_inputs;
         slot++) {
        struct extent part = input_elements(importer, slot);

        if (part.rank < 0 || joined.rank + part.rank > MOST_AXES)
            return NULL;
        for (int i = 0; i < part.rank; i++)
            joined.at[joined.rank++] = part.at[i];
    }
    return joined.rank ? arena_copy(importer->inference->arena, &joined, 1, sizeof joined) : NULL;
}

static enum depth folded_depth(struct importer *importer)
{
    const struct node *node = importer->node;
    const struct attr *value;

    switch (importer->parser) {
    case PARSER_CAST:
        return opencv_drops_cast(node) || node_attr_int(node, "to", 0) == DTYPE_BOOL
                   ? input_blob(importer, 0)->depth
                   : depth_of(node_attr_int(node, "to", 0));
    case PARSER_FILL:
        value = node_attr(node, "value");
        return attr_holds(value, ATTR_TENSOR) ? depth_of(value->tensors[0]->dtype) : DEPTH_FLOAT;
    case PARSER_RANGE:
        return DEPTH_FLOAT;
    default:
        return input_blob(importer, 0)->depth;
    }
}

/* Only a few parsers let a result have one axis, and fewer note its true rank. */
static void shape_as_constant(struct importer *importer, struct blob *result)
{
    enum parser parser = importer->parser;
    const struct blob *data = input_blob(importer, 0), *index = input_blob(importer, 1);
    struct extent *extent = &result->extent;

    if (parser != PARSER_CAST && parser != PARSER_SQUEEZE)
        extent_widen(extent);
    if (parser == PARSER_GATHER && index->rank < 2) {
        int rank = MAX(data->extent.rank - index->rank, 1);

        if (rank != extent->rank)
            extent->rank = rank == 1 && extent->rank == 2 && extent->at[1] == 1 ? 1 : -1;
    }
    if (parser == PARSER_RESHAPE && data->has_rank && data->rank == 1) {
        struct extent sizes = input_elements(importer, 1);

        result->has_rank = sizes.rank < 0 || (sizes.rank == 1 && sizes.at[0] < 0);
        extent->rank = sizes.rank < 0 ? -1 : extent->rank;
    }
    result->has_rank |=
        parser == PARSER_RANGE ||
        (data->has_rank && (parser == PARSER_CONCAT || parser == PARSER_FLATTEN ||
                            (parser == PARSER_CAST && !opencv_drops_cast(importer->node))));
    result->rank = parser == PARSER_RANGE ? 1 : data->rank;
}

void fold_constant(struct importer *importer, const struct value *output, struct blob *result)
{
    struct extent truth = true_extent(importer, output);
    int64_t count = extent_total(&truth, 0, truth.rank);

    shape_as_constant(importer, result);
    result->depth = (uint8_t)folded_depth(importer);
    result->is_true = count >= 0 && count == extent_total(&result->extent, 0, result->extent.rank);
    for (uint32_t slot = 0; importer->parser != PARSER_FILL && slot < importer->node->n_inputs;
         slot++)
        result->is_true &= !importer->node->inputs[slot] || input_blob(importer, slot)->is_true;
    if (!result->is_true)
        result->elements = untrue_elements(importer);
}
