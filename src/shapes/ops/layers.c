/* Layers that keep their input's shape, or nearly: softmax, dropout and fused activations. */
#include "shapes/nn/quantization.h"
#include "shapes/values/operands.h"

enum { X, BIAS };

static void check_softmax_axis(struct infer *in, int64_t fallback)
{
    int axis;
    infer_same_shape(in);
    operand_axis(in, X, fallback, &axis);
}

static void infer_softmax(struct infer *in)
{
    check_softmax_axis(in, in->opset < 13 ? 1 : -1);
}

static void infer_qlinear_softmax(struct infer *in)
{
    check_softmax_axis(in, -1);
    expect_per_tensor(in, 1, 4);
}

/* The ratio counts only while training. */
static void check_dropout(struct infer *in, uint32_t ratio, uint32_t training)
{
    infer_same_shape(in);
    if (!expect_scalar(in, ratio) || !expect_scalar(in, training) ||
        !dim_is(infer_input_scalar(in, training), 1))
        return;
    size_t count;
    const double *value = fact_reals(in->arena, infer_input(in, ratio), &count);
    if (value && count == 1 && !(*value >= 0 && *value < 1))
        fail_between(in, FAULT_INPUT_VALUE, ratio, NO_SLOT,
                     "ratio is %g, expected at least 0 and less than 1", *value);
}

static void infer_dropout(struct infer *in)
{
    infer_copy_shape(in, 1, X);
    check_dropout(in, 1, 2);
    if (expect_rank(in, 1, 0, 0))
        expect_rank(in, 2, 0, 0);
}

static void check_bias(struct infer *in)
{
    if (infer_has_input(in, BIAS) && expect_rank(in, X, 1, LIMIT_RANK))
        EXPECT_PARAMETER(in, BIAS, X, infer_input_dim(in, X, -1));
}

static void infer_biased(struct infer *in)
{
    infer_same_shape(in);
    check_bias(in);
}

static void infer_bias_add(struct infer *in)
{
    infer_biased(in);
    expect_same_shape(in, 2, X);
}

static void infer_bias_split_gelu(struct infer *in)
{
    struct dim half;
    check_bias(in);
    if (expect_parts(in, X, -1, "its halves", 2, &half))
        set_last_dim(in, 0, X, half);
}

static void infer_bias_dropout(struct infer *in)
{
    infer_copy_shape(in, 1, X);
    check_dropout(in, 3, 4);
    expect_same_shape(in, 2, X);
}

/* The mask packs a bit for each element into 32-bit words. */
static void infer_bitmask_dropout(struct infer *in)
{
    infer_same_shape(in);
    INFER_SHAPE(in, 1, dim_ceil_div(in->pool, count_of(in, X), dim_const(32)));
}

static void infer_complex_mul(struct infer *in)
{
    infer_broadcast_inputs(in, 0, (const uint32_t[]){0, 1}, 2);
}

static void infer_all_finite(struct infer *in)
{
    infer_set_rank(in, 0, 0);
}

/* A mixture of experts. The weights' last axes depend on packing and on fused activations. */
static void check_experts(struct infer *in, uint32_t second_layer)
{
    enum { ROUTER = 1, FIRST_LAYER };
    infer_same_shape(in);
    if (!expect_rank(in, X, 2, 3) || !expect_rank(in, ROUTER, 2, 3) ||
        !expect_rank(in, FIRST_LAYER, 3, 3) || !expect_rank(in, second_layer, 3, 3) ||
        !expect_same_dim(in, FIRST_LAYER, 0, second_layer, 0, "experts") ||
        !expect_same_dim(in, ROUTER, -1, FIRST_LAYER, 0, "experts"))
        return;

    struct dim experts = infer_input_dim(in, FIRST_LAYER, 0);
    const struct fact *x = infer_input(in, X);
    if (x->rank > 0 && rank_of(in, ROUTER) == 2 &&
        !EXPECT_SHAPE(in, FAULT_SHAPE_MISMATCH, ROUTER, X,
                      dim_product(in->pool, x->dims, x->rank - 1), experts))
        return;
    /* A gate that is fused into the first layer doubles it. */
    struct dim second = count_of(in, second_layer);
    struct dim doubled = times(in, second, 2);
    if (REQUIRE(in, is_either(in, count_of(in, FIRST_LAYER), second, doubled),
                FAULT_PARAMETER_SHAPE, FIRST_LAYER, second_layer,
                "%s and %s are not the two layers of the same experts",
                operand_text(in, FIRST_LAYER), operand_text(in, second_layer)))
        expect_attr_range(in, "k", 1, dim_is_const(experts) ? experts.constant : INT64_MAX);
}

static void infer_moe(struct infer *in)
{
    check_experts(in, 4);
}

static void infer_qmoe(struct infer *in)
{
    /* With other formats of weights, the layers' sizes need not be in proportion. */
    if (infer_attr(in, "quant_type") || infer_attr(in, "fc1_expert_weight_bits") ||
        infer_attr(in, "fc2_expert_weight_bits") || infer_attr(in, "weights_prepacked"))
        infer_same_shape(in);
    else
        check_experts(in, 5);
}

const struct shape_function shapes_layers[] = {
    {DOMAIN_ONNX, "Dropout", infer_dropout},
    {DOMAIN_ONNX, "Hardmax", infer_softmax},
    {DOMAIN_ONNX, "LogSoftmax", infer_softmax},
    {DOMAIN_ONNX, "Softmax", infer_softmax},
    {DOMAIN_MICROSOFT, "BiasAdd", infer_bias_add},
    {DOMAIN_MICROSOFT, "BiasDropout", infer_bias_dropout},
    {DOMAIN_MICROSOFT, "BiasGelu", infer_biased},
    {DOMAIN_MICROSOFT, "BiasSoftmax", infer_softmax},
    {DOMAIN_MICROSOFT, "BiasSplitGelu", infer_bias_split_gelu},
    {DOMAIN_MICROSOFT, "BitmaskBiasDropout", infer_bitmask_dropout},
    {DOMAIN_MICROSOFT, "BitmaskDropout", infer_bitmask_dropout},
    {DOMAIN_MICROSOFT, "ComplexMul", infer_complex_mul},
    {DOMAIN_MICROSOFT, "ComplexMulConj", infer_complex_mul},
    {DOMAIN_MICROSOFT, "FastGelu", infer_biased},
    {DOMAIN_MICROSOFT, "Gelu", infer_same_shape},
    {DOMAIN_MICROSOFT, "IsAllFinite", infer_all_finite},
    {DOMAIN_MICROSOFT, "MoE", infer_moe},
    {DOMAIN_MICROSOFT, "QLinearSoftmax", infer_qlinear_softmax},
    {DOMAIN_MICROSOFT, "QMoE", infer_qmoe},
    {DOMAIN_MICROSOFT, "QOrderedGelu", infer_same_shape},
    {DOMAIN_MICROSOFT, "QuickGelu", infer_same_shape},
    {DOMAIN_MICROSOFT, "SampleOp", infer_same_shape},
    {0},
};
