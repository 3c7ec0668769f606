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
            take_stored_constant(importer, graph->values[i]);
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
        if (biased_product(importer->node))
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

static bool may_be_fed(struct importer *importer)
{
    for (uint32_t slot = 0; slot < importer->node->n_inputs; slot++) {
        const struct blob *blob = input_blob(importer, slot);

        if (blob != &importer->absent && !blob->is_constant && (blob->is_fed || !blob->is_layer))
            return true;
    }
    return false;
}

static enum import_fault import_node(struct importer *importer)
{
    const struct node *node = importer->node;
    enum import_fault fault = IMPORT_FINE;

    if (importer->parser == PARSER_CONSTANT) {
        take_stored_constant(importer, node->outputs[0]);
        return fault;
    }
    if (blob_of(importer, node->outputs[0])->is_fused)
        return IMPORT_UNKNOWN;

    enum holding holding = holding_of_result(importer, &fault);
    importer->folds = holding == HELD_AS_CONSTANT && importer->parser != PARSER_SHAPE;
    if (importer->parser == PARSER_SHAPE)
        return fold_shape(importer, blob_of(importer, node->outputs[0]));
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
        result.is_fed = may_be_fed(importer);
        if (importer->folds)
            fold_constant(importer, node->outputs[slot], &result);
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
