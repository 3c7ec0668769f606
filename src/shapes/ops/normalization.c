/* Normalisations, with those that ONNX Runtime fuses with a residual sum. */
#include "shapes/nn/window.h"
#include "shapes/values/operands.h"

enum { X, SCALE, BIAS };

static void check_batch_norm_outputs(struct infer *in)
{
    if (in->node->op->signature->since < 14)
        return;
    bool is_training = infer_attr_int(in, "training_mode", 0) != 0;
    if (is_training && in->node->n_outputs != 3)
        finding_help(infer_fail(in, FAULT_OPERATOR_ARGUMENTS,
                                "training_mode is set, which takes 3 outputs, not %" PRIu32,
                                in->node->n_outputs),
                     "Export the model in evaluation mode.");
    else if (!is_training && (infer_has_output(in, 1) || infer_has_output(in, 2)))
        finding_help(infer_fail(in, FAULT_OPERATOR_ARGUMENTS,
                                "running statistics are outputs, but training_mode is not set"),
                     "Keep only the first output.");
}

static void infer_batch_norm(struct infer *in)
{
    enum { VARIANCE = 4 };
    const struct fact *x = infer_input(in, X);
    infer_same_shape(in);
    if (!expect_rank(in, X, 1, LIMIT_RANK))
        return;

    struct dim channels =
        x->rank == 1 ? dim_const(1) : infer_input_dim(in, X, layout_of(in).channel_axis);
    for (uint32_t slot = SCALE; slot <= VARIANCE; slot++) {
        /* Old converters cleared `spatial` and still wrote one value for each channel. */
        if (rank_of(in, slot) != 1 && !infer_attr_int(in, "spatial", 1)) {
            if (x->rank > 1)
                expect_shape(in, FAULT_PARAMETER_SHAPE, slot, X, x->dims + 1, x->rank - 1);
            infer_copy_shape(in, slot, slot);
            continue;
        }
        if (EXPECT_PARAMETER(in, slot, X, channels))
            channels = infer_either(channels, infer_input_dim(in, slot, 0));
        if (infer_has_output(in, slot))
            INFER_SHAPE(in, slot, channels);
    }
    check_batch_norm_outputs(in);
}

static void check_affine(struct infer *in, struct dim length)
{
    if (EXPECT_PARAMETER(in, SCALE, X, length))
        EXPECT_PARAMETER(in, BIAS, X, length);
}

static void infer_instance_norm(struct infer *in)
{
    infer_same_shape(in);
    if (expect_rank(in, X, 2, LIMIT_RANK))
        check_affine(in, infer_input_dim(in, X, layout_of(in).channel_axis));
}

static bool check_groups(struct infer *in, const char *name, int axis, int64_t *groups)
{
    struct dim part;
    *groups = 1;
    infer_same_shape(in);
    return expect_rank(in, X, 2, LIMIT_RANK) && read_positive(in, name, groups) &&
           expect_parts(in, X, axis, name, *groups, &part);
}

static void infer_group_norm(struct infer *in)
{
    int64_t groups;
    /* Opset 18 scales each group, and opset 21 each channel. */
    if (check_groups(in, "num_groups", 1, &groups))
        check_affine(in, in->opset < 21 ? dim_const(groups) : infer_input_dim(in, X, 1));
}

static void infer_fused_group_norm(struct infer *in)
{
    int axis = infer_attr_int(in, "channels_last", 1) ? -1 : 1;
    int64_t groups;
    infer_copy_shape(in, 1, X);
    if (check_groups(in, "groups", axis, &groups))
        check_affine(in, infer_input_dim(in, X, axis));
}

/* The statistics keep the input's rank, with a size of 1 from `axis` on. */
static void set_statistics(struct infer *in, uint32_t slot, enum dtype dtype, int axis)
{
    if (!infer_has_output(in, slot))
        return;
    infer_set_dtype(in, slot, dtype);
    int rank = rank_of(in, X);
    if (rank < 0)
        return;
    struct dim *dims = infer_set_rank(in, slot, rank);
    for (int i = 0; i < rank; i++)
        dims[i] = i < axis ? infer_input_dim(in, X, i) : dim_const(1);
}

static void infer_layer_norm(struct infer *in)
{
    const struct fact *x = infer_input(in, X);
    int axis = 0;
    infer_same_shape(in);
    if (x->rank >= 0 && !expect_axis(in, "axis", infer_attr_int(in, "axis", -1), x->rank, &axis))
        return;
    for (uint32_t slot = 1; slot < in->node->n_outputs; slot++)
        set_statistics(in, slot, infer_attr_dtype(in, "stash_type", DTYPE_FLOAT), axis);
    if (x->rank >= 0 && expect_broadcast_to(in, FAULT_PARAMETER_SHAPE, SCALE, x->dims, x->rank))
        expect_broadcast_to(in, FAULT_PARAMETER_SHAPE, BIAS, x->dims, x->rank);
}

static void infer_skip_layer_norm(struct infer *in)
{
    enum { SKIP = 1, GAMMA, SUM = 3 };
    const struct fact *x = infer_input(in, X);
    infer_same_shape(in);
    infer_copy_shape(in, SUM, X);
    set_statistics(in, 1, DTYPE_FLOAT, x->rank - 1);
    set_statistics(in, 2, DTYPE_FLOAT, x->rank - 1);
    if (!expect_rank(in, X, 2, 3) || !expect_rank(in, SKIP, 2, 3) ||
        !expect_same_dim(in, X, -1, SKIP, -1, "hidden size") ||
        !expect_same_dim(in, X, -2, SKIP, -2, "sequence length"))
        return;
    if (x->rank >= 0 && !expect_broadcast_to(in, FAULT_BROADCAST, SKIP, x->dims, x->rank))
        return;
    for (uint32_t slot = GAMMA; slot < in->node->n_inputs; slot++)
        EXPECT_PARAMETER(in, slot, X, infer_input_dim(in, X, -1));
}

static void infer_lp_norm(struct infer *in)
{
    int axis;
    infer_same_shape(in);
    if (expect_attr_range(in, "p", 1, 2))
        operand_axis(in, X, -1, &axis);
}

static void infer_mean_variance_norm(struct infer *in)
{
    int count, axis;
    const int64_t *axes = infer_attr_ints(in, "axes", &count);
    infer_same_shape(in);
    for (int i = 0; i < count && rank_of(in, X) >= 0; i++)
        if (!expect_axis(in, "an entry of axes", axes[i], rank_of(in, X), &axis))
            return;
}

static void infer_lrn(struct infer *in)
{
    infer_same_shape(in);
    if (expect_attr_range(in, "size", 1, INT64_MAX))
        expect_rank(in, X, 2, LIMIT_RANK);
}

const struct shape_function shapes_normalization[] = {
    {DOMAIN_ONNX, "BatchNormalization", infer_batch_norm},
    {DOMAIN_ONNX, "GroupNormalization", infer_group_norm},
    {DOMAIN_ONNX, "InstanceNormalization", infer_instance_norm},
    {DOMAIN_ONNX, "LRN", infer_lrn},
    {DOMAIN_ONNX, "LayerNormalization", infer_layer_norm},
    {DOMAIN_ONNX, "LpNormalization", infer_lp_norm},
    {DOMAIN_ONNX, "MeanVarianceNormalization", infer_mean_variance_norm},
    {DOMAIN_ONNX, "RMSNormalization", infer_layer_norm},
    {DOMAIN_ONNX, "SimplifiedLayerNormalization", infer_layer_norm},
    {DOMAIN_MICROSOFT, "GroupNorm", infer_fused_group_norm},
    {DOMAIN_MICROSOFT, "QOrderedLayerNormalization", infer_same_shape},
    {DOMAIN_MICROSOFT, "SkipGroupNorm", infer_fused_group_norm},
    {DOMAIN_MICROSOFT, "SkipLayerNormalization", infer_skip_layer_norm},
    {DOMAIN_MICROSOFT, "SkipSimplifiedLayerNormalization", infer_skip_layer_norm},
    {DOMAIN_NHWC, "BatchNormalization", infer_batch_norm},
    {DOMAIN_NHWC, "InstanceNormalization", infer_instance_norm},
    {DOMAIN_NHWC, "LRN", infer_lrn},
    {0},
};
