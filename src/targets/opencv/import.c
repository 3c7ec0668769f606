#include "targets/opencv/blob.h"
#include "targets/opencv/fusions.h"

static const struct {
    char op_type[22];
    uint8_t parser;
} parsers[] = {
    {"Abs", PARSER_LAYER},
    {"AveragePool", PARSER_POOL},
    {"BatchNormalization", PARSER_LAYER},
    {"Cast", PARSER_CAST},
    {"Clip", PARSER_LAYER},
    {"Concat", PARSER_CONCAT},
    {"Constant", PARSER_CONSTANT},
    {"ConstantOfShape", PARSER_FILL},
    {"Conv", PARSER_CONV},
    {"CumSum", PARSER_LAYER},
    {"Dropout", PARSER_IDENTITY},
    {"Elu", PARSER_LAYER},
    {"Expand", PARSER_EXPAND},
    {"Flatten", PARSER_FLATTEN},
    {"Gather", PARSER_GATHER},
    {"GatherElements", PARSER_GATHER_ELEMENTS},
    {"Gemm", PARSER_GEMM},
    {"GlobalAveragePool", PARSER_GLOBAL_POOL},
    {"GlobalMaxPool", PARSER_GLOBAL_POOL},
    {"GroupNormalization", PARSER_CHANNEL_NORM},
    {"Identity", PARSER_IDENTITY},
    {"InstanceNormalization", PARSER_CHANNEL_NORM},
    {"LRN", PARSER_LAYER},
    {"LayerNormalization", PARSER_LAYER_NORM},
    {"LeakyRelu", PARSER_LAYER},
    {"MatMul", PARSER_MATMUL},
    {"MaxPool", PARSER_POOL},
    {"Neg", PARSER_LAYER},
    {"Not", PARSER_IDENTITY},
    {"PRelu", PARSER_LAYER},
    {"Pad", PARSER_PAD},
    {"Range", PARSER_RANGE},
    {"Relu", PARSER_LAYER},
    {"Reshape", PARSER_RESHAPE},
    {"Resize", PARSER_RESIZE},
    {"Shape", PARSER_SHAPE},
    {"Slice", PARSER_SLICE},
    {"Split", PARSER_SPLIT},
    {"Squeeze", PARSER_SQUEEZE},
    {"Tanh", PARSER_LAYER},
    {"Transpose", PARSER_TRANSPOSE},
    {"Unsqueeze", PARSER_UNSQUEEZE},
    {"Upsample", PARSER_RESIZE},
};

static enum parser parser_of(const struct node *node)
{
    for (size_t i = 0; i < ARRAY_LEN(parsers); i++)
        if (*parsers[i].op_type == *node->op->type->text && node_is(node, parsers[i].op_type))
            return parsers[i].parser;
    if (node_has(node, OP_ELEMENTWISE))
        return node->op->signature->max_inputs > 1 ? PARSER_ARITHMETIC : PARSER_ACTIVATION;
    return node_has(node, OP_REDUCTION) ? PARSER_REDUCE
           : node_has(node, OP_SOFTMAX) ? PARSER_LAYER
                                        : PARSER_OTHER;
}

static enum depth depth_of(int64_t dtype)
{
    if (dtype == DTYPE_INT32 || dtype == DTYPE_INT64)
        return DEPTH_INTEGER;
    return dtype == DTYPE_FLOAT ? DEPTH_FLOAT : DEPTH_UNKNOWN;
}

static void store(struct importer *importer, const struct value *value)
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

/* False if a free size of it does not stand as 1. */
static bool take_input(struct importer *importer, const struct declaration *input)
{
    struct blob *blob = blob_of(importer, input->value);
    struct extent extent = true_extent(importer, input->value);
    bool has_ones = true;

    if (!input->type || input->type->rank != extent.rank || extent.rank < 1)
        extent.rank = -1;
    for (int axis = extent.rank >= 3; axis < extent.rank; axis++)
        importer->has_dynamic_shapes |=
            extent.at[axis] == SIZE_UNKNOWN && input->type->dims[axis].param->length;
    for (int axis = 0; axis < extent.rank; axis++) {
        if (extent.at[axis] != SIZE_UNKNOWN)
            continue;
        if (!axis && !importer->has_dynamic_shapes)
            extent.at[axis] = 1;
        else if (!input->type->dims[axis].value)
            extent.at[axis] = 0;
        has_ones &= extent.at[axis] == 1;
    }
    importer->has_vector_input |= extent.rank < 2;
    *blob = (struct blob){.is_layer = true, .is_fed = true, .extent = extent};
    return has_ones && extent.rank >= 0;
}

static void take_sources(struct importer *importer, const struct graph *graph)
{
    const struct inference *inference = importer->inference;
    size_t n_symbols = dim_symbol_count(inference->pool);
    bool has_ones = true;

    for (uint32_t i = 0; i < graph->n_values; i++)
        if (!graph->values[i]->producer)
            store(importer, graph->values[i]);
    for (uint32_t i = 0; i < graph->n_inputs; i++)
        if (input_must_be_fed(&graph->inputs[i]))
            has_ones &= take_input(importer, &graph->inputs[i]);

    int64_t *ones = NEW_ARRAY(inference->arena, int64_t, n_symbols + 1);
    for (size_t i = 0; i < n_symbols; i++)
        ones[i] = 1;
    importer->ones = has_ones ? ones : NULL;
}

static void mark_fused(struct importer *importer, const struct value *value, int room)
{
    if (!value || !value->producer || !room || blob_of(importer, value)->is_fused)
        return;
    blob_of(importer, value)->is_fused = true;
    for (uint32_t slot = 0; !node_is(value->producer, "Shape") && slot < value->producer->n_inputs;
         slot++)
        mark_fused(importer, value->producer->inputs[slot], room - 1);
}

static void mark_dropped_sizes(struct importer *importer)
{
    enum { LONGEST_PATTERN = 12 };

    for (const char *const *op = WORDS("Expand", "Resize", "Upsample"); *op; op++)
        for (const struct node *node = model_nodes_of(importer->inference->model, *op); node;
             node = node->next_of_op)
            mark_fused(importer, opencv_dropped_sizes(node), LONGEST_PATTERN);
}

enum holding { HELD_UNKNOWN, HELD_AS_CONSTANT, HELD_AS_LAYER };

/* Some parsers fold whatever has the elements of a constant. */
static enum holding by_elements(struct importer *importer, uint32_t n_operands)
{
    enum holding holding = HELD_AS_CONSTANT;

    for (uint32_t slot = 0; slot < n_operands; slot++) {
        const struct blob *blob = input_blob(importer, slot);

        if (!blob->is_constant && blob->is_layer)
            return HELD_AS_LAYER;
        holding = blob->is_constant ? holding : HELD_UNKNOWN;
    }
    return holding;
}

/* Others fold only what has not become a layer. */
static enum holding by_layers(struct importer *importer, uint32_t n_operands)
{
    enum holding holding = HELD_AS_CONSTANT;

    for (uint32_t slot = 0; slot < n_operands; slot++) {
        const struct blob *blob = input_blob(importer, slot);

        if (blob->is_layer)
            return HELD_AS_LAYER;
        holding = blob == &importer->absent || (blob->is_constant && !blob->may_be_layer)
                      ? holding
                      : HELD_UNKNOWN;
    }
    return holding;
}

static enum holding holding_of_result(struct importer *importer, enum import_fault *fault)
{
    switch (importer->parser) {
    case PARSER_CAST:
    case PARSER_EXPAND:
    case PARSER_FLATTEN:
    case PARSER_SLICE:
    case PARSER_SQUEEZE:
    case PARSER_TRANSPOSE:
    case PARSER_UNSQUEEZE:
        return by_elements(importer, 1);
    case PARSER_CHANNEL_NORM:
    case PARSER_GATHER:
    case PARSER_GATHER_ELEMENTS:
        return by_elements(importer, importer->node->n_inputs);
    case PARSER_ACTIVATION:
    case PARSER_IDENTITY:
    case PARSER_RESHAPE:
        return by_layers(importer, 1);
    case PARSER_ARITHMETIC:
    case PARSER_CONCAT:
        return by_layers(importer, importer->node->n_inputs);
    case PARSER_FILL:
    case PARSER_RANGE:
    case PARSER_SHAPE:
        return HELD_AS_CONSTANT;
    case PARSER_GEMM:
    case PARSER_MATMUL:
        return HELD_AS_LAYER;
    case PARSER_OTHER:
        return by_elements(importer, 1) == HELD_AS_LAYER ? HELD_AS_LAYER : HELD_UNKNOWN;
    default:
        if (by_layers(importer, importer->node->n_inputs) == HELD_AS_CONSTANT)
            *fault = IMPORT_NO_INPUT;
        return by_layers(importer, 1) == HELD_AS_LAYER ? HELD_AS_LAYER : HELD_UNKNOWN;
    }
}

/* Arithmetic turns a column into a row, if it knows that to be a vector. */
static void make_operand_of_arithmetic(struct importer *importer, struct blob *blob)
{
    struct extent *extent = &blob->extent;
    bool is_in_patterns = blob->depth != DEPTH_INTEGER && blob->has_rank && !blob->rank;

    if (is_in_patterns || opencv_may_fuse_norm(importer->node)) {
        blob->may_be_layer = true;
        return;
    }
    blob->is_layer = true;
    blob->is_reshaped = extent->rank == 1 || (blob->has_rank && blob->rank == 1);
    if (extent->rank == 2 && blob->has_rank && blob->rank == 1 && extent->at[1] == 1)
        *extent = (struct extent){2, {1, extent->at[0]}};
    extent_widen(extent);
}

/* What a layer does with a constant among its inputs. */
static enum import_fault take_constant(struct importer *importer, uint32_t slot, struct blob *blob)
{
    bool was_layer = blob->is_layer;

    switch (importer->parser) {
    case PARSER_ARITHMETIC:
        if (opencv_fuses_bias(importer->node))
            return was_layer ? IMPORT_SECOND_LAYER : IMPORT_FINE;
        if (!was_layer)
            make_operand_of_arithmetic(importer, blob);
        return IMPORT_FINE;
    case PARSER_CHANNEL_NORM:
    case PARSER_GATHER:
        blob->is_layer = true;
        return IMPORT_FINE;
    case PARSER_CONCAT:
    case PARSER_GATHER_ELEMENTS:
    case PARSER_MATMUL:
        if (importer->parser == PARSER_MATMUL && slot)
            return IMPORT_FINE;
        blob->is_layer = true;
        return was_layer ? IMPORT_SECOND_LAYER : IMPORT_FINE;
    case PARSER_GEMM:
    case PARSER_LAYER_NORM:
        /* It counts the operand twice. */
        if (was_layer && slot && importer->node->n_inputs == 3)
            return IMPORT_SECOND_LAYER;
        return importer->parser == PARSER_GEMM && slot == 2 && !blob->has_rank ? IMPORT_NO_RANK
                                                                               : IMPORT_FINE;
    case PARSER_RESHAPE:
        /* Given two layers, it takes the shape of the second. */
        if (extent_total(&blob->extent, 0, blob->extent.rank) ==
            extent_total(input_extent(importer, 0), 0, input_extent(importer, 0)->rank))
            return IMPORT_FINE;
        /* fall through */
    case PARSER_PAD:
    case PARSER_SLICE:
    case PARSER_SPLIT:
    case PARSER_SQUEEZE:
    case PARSER_UNSQUEEZE:
        return was_layer && slot ? IMPORT_SECOND_LAYER : IMPORT_FINE;
    case PARSER_OTHER:
        blob->may_be_layer = true;
        return IMPORT_FINE;
    default:
        return IMPORT_FINE;
    }
}

/* It notes no shape for an initializer, unless that is an input too or has become a layer. */
static bool lacks_shape(struct importer *importer)
{
    const struct value *value = node_input(importer->node, 0);
    const struct blob *blob = input_blob(importer, 0);

    return blob->is_constant && !blob->is_layer && !blob->may_be_layer && !value->producer &&
           !value->extra->input;
}

static enum import_fault check_operands(struct importer *importer, enum holding holding)
{
    enum parser parser = importer->parser;
    bool takes_sizes = parser == PARSER_EXPAND || parser == PARSER_RESHAPE;
    bool stores_all = parser == PARSER_FILL || parser == PARSER_RANGE;
    bool stores_rest = takes_sizes || parser == PARSER_SLICE || parser == PARSER_RESIZE;
    enum import_fault fault = IMPORT_FINE;
    unsigned depths = 0;

    for (uint32_t slot = 0; slot < importer->node->n_inputs; slot++) {
        struct blob *blob = input_blob(importer, slot);
        enum import_fault here = IMPORT_FINE;

        depths |= 1U << blob->depth;
        if (!blob->is_constant)
            here = blob->is_layer && !blob->is_fed && (stores_all || (stores_rest && slot))
                       ? IMPORT_NOT_FOLDED
                       : here;
        else if (takes_sizes && slot && blob->depth == DEPTH_FLOAT)
            here = IMPORT_MIXED_TYPES;
        else if (parser == PARSER_GATHER && slot && !blob->has_rank)
            here = IMPORT_NO_RANK;
        else if (holding == HELD_AS_LAYER)
            here = take_constant(importer, slot, blob);
        else if (!holding)
            blob->may_be_layer = true;
        fault = fault ? fault : here;
    }
    if (parser == PARSER_SQUEEZE && lacks_shape(importer) &&
        importer->node->n_inputs + importer->node->n_attrs > 1)
        return IMPORT_NO_INPUT;
    if (fault || !importer->folds)
        return fault;
    if (parser == PARSER_ARITHMETIC || parser == PARSER_CONCAT)
        return (depths >> DEPTH_FLOAT & depths >> DEPTH_INTEGER & 1) ? IMPORT_MIXED_TYPES : fault;
    return parser == PARSER_ACTIVATION && input_extent(importer, 0)->rank == 1 ? IMPORT_BARE_SCALAR
                                                                               : fault;
}

/* It gives every size, whatever `start` and `end` say. */
static enum import_fault take_shape(struct importer *importer, struct blob *result)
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

static void fold(struct importer *importer, const struct value *output, struct blob *result)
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

/* An input has one axis while the model is read, and comes as a matrix. */
static bool is_column(struct importer *importer, const struct value *value)
{
    const struct blob *blob = blob_of(importer, value);

    return blob->is_layer && blob->extent.at[0] > 1 &&
           (blob->is_constant ? blob->extent.rank == 2 : !value->producer) &&
           inference_fact(importer->inference, value)->rank == 1;
}

/* Of a layer that is accepted. */
static enum import_fault doubt(struct importer *importer)
{
    const struct node *node = importer->node;

    if (importer->parser == PARSER_SQUEEZE || importer->parser == PARSER_UNSQUEEZE) {
        const struct fact *x = inference_fact(importer->inference, node->inputs[0]);

        return importer->ones && x->rank > 0 && !dim_is_const(x->dims[0]) ? IMPORT_FIXED_BATCH
                                                                          : IMPORT_FINE;
    }
    for (uint32_t slot = 0; importer->parser == PARSER_ARITHMETIC && slot < node->n_inputs;
         slot++) {
        if (node->inputs[slot] && is_column(importer, node->inputs[slot]) &&
            inference_fact(importer->inference, node->outputs[0])->rank > 1)
            return IMPORT_COLUMN;
    }
    return IMPORT_FINE;
}

static enum import_fault import_node(struct importer *importer)
{
    const struct node *node = importer->node;
    enum import_fault fault = IMPORT_FINE;

    if (importer->parser == PARSER_CONSTANT) {
        store(importer, node->outputs[0]);
        return fault;
    }
    if (blob_of(importer, node->outputs[0])->is_fused)
        return IMPORT_UNKNOWN;

    enum holding holding = holding_of_result(importer, &fault);
    importer->folds = holding == HELD_AS_CONSTANT && importer->parser != PARSER_SHAPE;
    if (importer->parser == PARSER_SHAPE)
        return take_shape(importer, blob_of(importer, node->outputs[0]));
    fault = fault ? fault : check_operands(importer, holding);
    for (uint32_t slot = 0; holding && slot < node->n_outputs; slot++) {
        struct blob result = {
            .is_constant = importer->folds, .is_layer = !importer->folds, .extent = EXTENT_UNKNOWN};

        if (!node->outputs[slot])
            continue;
        if (!fault && !work_out_extent(importer, node->outputs[slot], &result.extent)) {
            fault = IMPORT_MISFIT;
            result.extent = EXTENT_UNKNOWN;
        }
        for (uint32_t i = 0; i < node->n_inputs; i++)
            result.is_fed |=
                node->inputs[i] && !input_blob(importer, i)->is_constant &&
                (input_blob(importer, i)->is_fed || !input_blob(importer, i)->is_layer);
        if (importer->folds)
            fold(importer, node->outputs[slot], &result);
        *blob_of(importer, node->outputs[slot]) = result;
    }
    return fault             ? fault
           : !holding        ? IMPORT_UNKNOWN
           : importer->folds ? IMPORT_FINE
                             : doubt(importer);
}

const struct import_faults *opencv_import_faults(const struct inference *inference)
{
    const struct model *model = inference->model;
    struct importer importer = {.inference = inference,
                                .blobs = NEW_ARRAY(inference->arena, struct blob, model->n_values)};
    struct import_faults *faults = NEW(inference->arena, struct import_faults);
    uint8_t *parser_of_op = NEW_ARRAY(inference->arena, uint8_t, model->n_op_types + 1);

    faults->by_node = NEW_ARRAY(inference->arena, uint8_t, model->n_nodes);
    take_sources(&importer, model->graph);
    mark_dropped_sizes(&importer);
    for (uint32_t i = 0; i < model->graph->n_nodes; i++) {
        const struct node *node = importer.node = model->graph->nodes[i];

        if (node->op->status != NODE_OPERATOR || node->is_misfit || node->op->domain->length ||
            !node_output(node, 0))
            continue;

        uint8_t *parser = &parser_of_op[node->op->chain];
        *parser = *parser ? *parser : (uint8_t)parser_of(node);
        importer.parser = *parser;
        faults->by_node[node->id] = (uint8_t)import_node(&importer);
        faults->met |= 1U << faults->by_node[node->id];
    }
    return faults;
}
