/* Quantising and dequantising, and element-wise operators on quantised data. */
#include "shapes/nn/quantization.h"

enum { X, SCALE, ZERO_POINT };

/* `[]` and `[1]` both mean one value for the whole tensor. */
static bool check_zero_point(struct infer *in)
{
    const struct fact *scale = infer_input(in, SCALE), *zero = infer_input(in, ZERO_POINT);
    if (scale->rank < 0 || zero->rank < 0)
        return true;
    if (scale->rank == 0 && zero->rank == 1)
        return expect_count(in, FAULT_QUANT_PARAM_SHAPE, ZERO_POINT, SCALE, dim_const(1));
    return expect_shape(in, FAULT_QUANT_PARAM_SHAPE, ZERO_POINT, SCALE, scale->dims, scale->rank);
}

static void check_per_axis(struct infer *in, int64_t given_axis)
{
    const struct fact *x = infer_input(in, X);
    struct dim length = infer_input_dim(in, SCALE, 0);
    int axis;
    /* An axis that does not exist is harmless while the scale has one element. */
    if ((given_axis < -x->rank || given_axis >= x->rank) &&
        infer_require_equal(in, length, dim_const(1)))
        return;
    if (!expect_axis(in, "axis", given_axis, x->rank, &axis) ||
        infer_require(in, is_either(in, length, dim_const(1), x->dims[axis])))
        return;

    struct finding *finding = fail_between(
        in, FAULT_QUANT_PARAM_SHAPE, SCALE, X, "%s has %s values, but axis %d of %s is %s",
        infer_input_name(in, SCALE), dim_text(in->pool, length), axis, operand_text(in, X),
        dim_text(in->pool, x->dims[axis]));
    for (int i = x->rank - 1; i >= 0; i--) {
        if (!dim_same(x->dims[i], length))
            continue;
        advise_int(finding, "axis", i);
        if (!infer_attr(in, "axis"))
            finding_help(finding, "Setting axis to %d would fit; it is 1 by default.", i);
    }
}

static void check_blocks(struct infer *in, int64_t given_axis, int64_t block)
{
    const struct fact *x = infer_input(in, X);
    int axis;
    if (!expect_axis(in, "axis", given_axis, x->rank, &axis))
        return;
    struct dim *dims = arena_copy(in->arena, x->dims, (size_t)x->rank, sizeof *dims);
    dims[axis] = dim_ceil_div(in->pool, dims[axis], dim_const(block));
    expect_shape(in, FAULT_QUANT_PARAM_SHAPE, SCALE, X, dims, x->rank);
}

static void check_granularity(struct infer *in)
{
    infer_same_shape(in);
    if (!expect_attr_range(in, "block_size", 0, INT64_MAX) || !check_zero_point(in) ||
        rank_of(in, SCALE) <= 0 || dim_is(count_of(in, SCALE), 1))
        return;

    int64_t axis = infer_attr_int(in, "axis", 1), block = infer_attr_int(in, "block_size", 0);
    if (!op_attribute(in->node->op->signature, "axis")) {
        if (!infer_require_equal(in, count_of(in, SCALE), dim_const(1)))
            finding_help(fail_between(in, FAULT_QUANT_PARAM_SHAPE, SCALE, NO_SLOT,
                                      "%s has shape %s, expected a scalar at opset %d",
                                      infer_input_name(in, SCALE), infer_shape_text(in, SCALE),
                                      in->opset),
                         "Quantising each channel takes opset 13 or later.");
    } else if (block == 0 && rank_of(in, SCALE) > 1) {
        REQUIRE_EQUAL(in, count_of(in, SCALE), dim_const(1), FAULT_QUANT_PARAM_SHAPE, SCALE, X,
                      "%s has shape %s, expected a scalar or a list, as there is no block_size",
                      infer_input_name(in, SCALE), infer_shape_text(in, SCALE));
    } else if (rank_of(in, X) >= 0) {
        if (block > 0)
            check_blocks(in, axis, block);
        else
            check_per_axis(in, axis);
    }
}

/* 0 stands for an absent attribute. */
static enum dtype output_dtype(struct infer *in, enum dtype fallback)
{
    return infer_attr_int(in, "output_dtype", 0) ? infer_attr_dtype(in, "output_dtype", fallback)
                                                 : fallback;
}

static void infer_quantize(struct infer *in)
{
    enum dtype zero = infer_input(in, ZERO_POINT)->dtype;
    enum dtype wanted = output_dtype(in, infer_has_input(in, ZERO_POINT) ? zero : DTYPE_UINT8);
    if (zero && wanted && wanted != zero) {
        finding_help(fail_between(in, FAULT_QUANT_ZERO_POINT_TYPE, ZERO_POINT, NO_SLOT,
                                  "y_zero_point is %s, but output_dtype is %s", dtype_name(zero),
                                  dtype_name(wanted)),
                     "Store the zero point as %s, or remove output_dtype.", dtype_name(wanted));
        wanted = DTYPE_UNKNOWN;
    }
    infer_set_dtype(in, 0, wanted);
    check_granularity(in);
}

static void infer_dequantize(struct infer *in)
{
    if (in->node->op->signature->since >= 23)
        infer_set_dtype(in, 0, output_dtype(in, infer_input(in, SCALE)->dtype));
    check_granularity(in);
}

static void infer_dynamic_quantize(struct infer *in)
{
    infer_same_shape(in);
    infer_set_rank(in, 1, 0);
    infer_set_rank(in, 2, 0);
}

static void infer_dequantize_with_order(struct infer *in)
{
    infer_set_dtype(in, 0, infer_attr_dtype(in, "to", DTYPE_UNKNOWN));
    infer_same_shape(in);
}

static void infer_quantize_bfp(struct infer *in)
{
    struct dim rank = rank_of(in, X) < 0 ? DIM_UNKNOWN : dim_const(rank_of(in, X));
    infer_set_rank(in, 0, 1);
    INFER_SHAPE(in, 1, rank);
    INFER_SHAPE(in, 2, rank);
}

static void infer_dequantize_bfp(struct infer *in)
{
    infer_set_dtype(in, 0, infer_attr_dtype(in, "dtype", DTYPE_FLOAT));
}

static void infer_qlinear_unary(struct infer *in)
{
    infer_same_shape(in);
    expect_per_tensor(in, 1, 4);
}

static void infer_qlinear_binary(struct infer *in)
{
    enum { A, A_SCALE, A_ZERO, B, B_SCALE, B_ZERO, C_SCALE, C_ZERO };
    if (!infer_broadcast_inputs(in, 0, (const uint32_t[]){A, B}, 2) ||
        !expect_per_tensor(in, A_SCALE, A_ZERO) || !expect_per_tensor(in, B_SCALE, C_ZERO))
        return;
    for (uint32_t slot = A_SCALE; slot <= C_ZERO; slot++)
        if (slot != B)
            expect_rank(in, slot, 0, 0);
}

static void infer_qlinear_where(struct infer *in)
{
    if (infer_broadcast_inputs(in, 0, (const uint32_t[]){0, 1, 4}, 3) &&
        expect_per_tensor(in, 2, 3))
        expect_per_tensor(in, 5, 8);
}

static void infer_mul_integer(struct infer *in)
{
    infer_broadcast_inputs(in, 0, (const uint32_t[]){0, 2}, 2);
}

const struct shape_function shapes_quantization[] = {
    {DOMAIN_ONNX, "DequantizeLinear", infer_dequantize},
    {DOMAIN_ONNX, "DynamicQuantizeLinear", infer_dynamic_quantize},
    {DOMAIN_ONNX, "QuantizeLinear", infer_quantize},
    {DOMAIN_MICROSOFT, "DequantizeBFP", infer_dequantize_bfp},
    {DOMAIN_MICROSOFT, "DequantizeLinear", infer_dequantize},
    {DOMAIN_MICROSOFT, "DequantizeWithOrder", infer_dequantize_with_order},
    {DOMAIN_MICROSOFT, "MulInteger", infer_mul_integer},
    {DOMAIN_MICROSOFT, "QLinearAdd", infer_qlinear_binary},
    {DOMAIN_MICROSOFT, "QLinearLeakyRelu", infer_qlinear_unary},
    {DOMAIN_MICROSOFT, "QLinearMul", infer_qlinear_binary},
    {DOMAIN_MICROSOFT, "QLinearSigmoid", infer_qlinear_unary},
    {DOMAIN_MICROSOFT, "QLinearWhere", infer_qlinear_where},
    {DOMAIN_MICROSOFT, "QuantizeBFP", infer_quantize_bfp},
    {DOMAIN_MICROSOFT, "QuantizeLinear", infer_quantize},
    {DOMAIN_MICROSOFT, "QuantizeWithOrder", infer_same_shape},
    {0},
};
