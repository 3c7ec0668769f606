#include "harness.h"

static const struct shape_case quantizes_cases[] = {
    {13, "float[N,3] x, float s", "y = QuantizeLinear(x, s)", "uint8[N,3]"},
    {13, "float[N,3] x, float[3] s, int8[3] z", "y = QuantizeLinear(x, s, z)", "int8[N,3]"},
    {13, "float[4] x, float[1] s, int8 z", "y = QuantizeLinear(x, s, z)", "int8[4]"},
    {13, "float[4] x, float s, int8[1] z", "y = QuantizeLinear(x, s, z)", "int8[4]"},
    {21, "float[2,5] x, float[2,3] s", "y = QuantizeLinear<block_size=2, output_dtype=22>(x, s)",
     "int4[2,5]"},
    {21, "float[2,5] x, float[2,2] s", "y = QuantizeLinear<block_size=2>(x, s)",
     "error[quant-param-shape] y_scale has shape [2,2], expected [2,3] for x [2,5]"},
    {21, "float[2,5] x, float[2,5] s", "y = QuantizeLinear(x, s)",
     "error[quant-param-shape] y_scale has shape [2,5], expected a scalar or a list, as there is "
     "no block_size"},
    {21, "float[2] x, float s, uint8 z", "y = QuantizeLinear<output_dtype=3>(x, s, z)",
     "error[quant-zero-point-type] y_zero_point is uint8, but output_dtype is int8"},
    {13, "int8[8,3] x, float[8] s", "y = DequantizeLinear(x, s)",
     "error[quant-param-shape] x_scale has 8 values, but axis 1 of x [8,3] is 3"},
    {13, "int8[8,3] x, float[8] s, int8 z", "y = DequantizeLinear<axis=0>(x, s, z)",
     "error[quant-param-shape] x_zero_point has shape [], expected [8] for x_scale [8]"},
    {13, "int8[8] x, float[8] s", "y = DequantizeLinear(x, s)",
     "error[axis-out-of-range] axis is 1, expected -1 to 0"},
    {10, "int8[8,3] x, float[3] s", "y = DequantizeLinear(x, s)",
     "error[quant-param-shape] x_scale has shape [3], expected a scalar at opset 10"},
    {23, "int8[N] x, float16 s", "y = DequantizeLinear(x, s)", "float16[N]"},
    {23, "int8[N] x, float16 s", "y = DequantizeLinear<output_dtype=1>(x, s)", "float[N]"},
    {13, "float[N] x", "y, s, z = DynamicQuantizeLinear(x)", "uint8[N], float[], uint8[]"},
    {13, "int8[N,1] a, int8[3] b, float s, int8 z",
     "y = com.microsoft.QLinearAdd(a, s, z, b, s, z, s, z)", "int8[N,3]"},
    {13, "int8[3] a, float[3] s, int8 z", "y = com.microsoft.QLinearSigmoid(a, s, z, s, z)",
     "error[quant-param-shape] X_scale has shape [3], expected 1 element"},
    {13, "uint8[9,16] t, int64[N,S] i, float[9,2] s",
     "y = com.microsoft.GatherBlockQuantized<block_size=16>(t, i, s)", "float[N,S,32]"},
    {13, "int4[9,32] t, int64[N] i, float[9,1] s",
     "y = com.microsoft.GatherBlockQuantized<block_size=16>(t, i, s)",
     "error[quant-param-shape] scales has shape [9,1], expected [9,2] for data [9,32]"},
};

START_TEST(quantizes)
{
    assert_shape_case(&quantizes_cases[_i]);
}
END_TEST

SUITE(quantization)
{
    ADD_TABLE(quantizes, quantizes_cases);
}
