#include "harness.h"

static const struct shape_case multiplies_cases[] = {
    {13, "float[N,1,S,4] a, float[3,4,5] b", "y = MatMul(a, b)", "float[N,3,S,5]"},
    {13, "float[4] a, float[2,4,5] b", "y = MatMul(a, b)", "float[2,5]"},
    {13, "float[2,4] a, float[4] b", "y = MatMul(a, b)", "float[2]"},
    {13, "float[4] a, float[4] b", "y = MatMul(a, b)", "float[]"},
    {13, "float[2,K] a, float[4,5] b", "y = MatMul(a, b)", "float[2,5] if K == 4"},
    {13, "float[] a, float[4,5] b", "y = MatMul(a, b)", "float[...]"},
    {13, "float[2,4] a, float[5,4] b", "y = MatMul(a, b)",
     "error[matmul-inner-dim] A [2,4] and B [5,4] differ in inner size: 4 and 5"},
    {13, "float[2,2,4] a, float[3,4,5] b", "y = MatMul(a, b)",
     "error[broadcast] the batch axes of A [2,2,4] and B [3,4,5] cannot be broadcast together"},
    {13, "float a, float[4] b", "y = MatMul(a, b)",
     "error[input-rank] A has rank 0, expected at least 1"},
    {13, "float[N,4] a, float[5,4] b, float[5] c", "y = Gemm<transB=1>(a, b, c)", "float[N,5]"},
    {13, "float[4,2] a, float[4,5] b", "y = Gemm<transA=1>(a, b)", "float[2,5]"},
    {13, "float[2,4] a, float[5,4] b", "y = Gemm(a, b)",
     "error[matmul-inner-dim] A [2,4] and B [5,4] differ in inner size: 4 and 5"},
    {13, "float[2,4] a, float[4,5] b, float[4] c", "y = Gemm(a, b, c)",
     "error[parameter-shape] C has shape [4], which does not broadcast to [2,5]"},
    {13, "float[1,2,4] a, float[4,5] b", "y = Gemm(a, b)",
     "error[input-rank] A has rank 3, expected 2"},
    {13, "float[S,2,3,4] a, float[2,3,5,4] b",
     "y = com.microsoft.FusedMatMul<transBatchA=1, transB=1>(a, b)", "float[2,3,S,5]"},
    {13, "float[N,3,3] x", "y = Det(x)", "float[N]"},
    {13, "float[2,3] x", "y = com.microsoft.Inverse(x)",
     "error[shape-mismatch] X [2,3] is not square in its last two axes"},
    {13, "float[N,3] a, float[5,3] b", "y = com.microsoft.CDist(a, b)", "float[N,5]"},
};

START_TEST(multiplies)
{
    assert_shape_case(&multiplies_cases[_i]);
}
END_TEST

static const struct shape_case multiplies_quantized_data_cases[] = {
    {13, "uint8[N,4] a, int8[4,5] b, uint8 z, int8[5] t", "y = MatMulInteger(a, b, z, t)",
     "int32[N,5]"},
    {13, "uint8[2,4] a, int8[4,5] b, uint8 z, int8[4] t", "y = MatMulInteger(a, b, z, t)",
     "error[quant-param-shape] b_zero_point has shape [4], expected a scalar or [5] for B [4,5]"},
    {13, "uint8[2,4] a, float s, uint8 z, uint8[4,5] b",
     "y = QLinearMatMul(a, s, z, b, s, z, s, z)", "uint8[2,5]"},
    {13, "uint8[2,4] a, float s, uint8 z, uint8[4,5] b",
     "y = com.microsoft.QGemm(a, s, z, b, s, z)", "float[2,5]"},
    {13, "float[2,4] a, int8[4,5] b, float s, float[4] c",
     "y = com.microsoft.DynamicQuantizeMatMul(a, b, s, \"\", c)",
     "error[parameter-shape] bias has shape [4], expected 5 elements for B [4,5]"},
    {13, "float[N,S,40] a, uint8[6,3,8] b, float[18] s, uint8[6,2] z",
     "y = com.microsoft.MatMulNBits<K=40, N=6, block_size=16>(a, b, s, z)", "float[N,S,6]"},
    {13, "float[2,32] a, uint8[6,3,8] b, float[18] s",
     "y = com.microsoft.MatMulNBits<K=40, N=6, block_size=16>(a, b, s)",
     "error[matmul-inner-dim] A [2,32] has an inner size of 32, but K is 40"},
    {13, "float[2,40] a, uint8[6,3,8] b, float[6] s",
     "y = com.microsoft.MatMulNBits<K=40, N=6, block_size=16>(a, b, s)",
     "error[quant-param-shape] scales has shape [6], expected 18 elements for B [6,3,8]"},
    {13, "float[2,8] a, uint8[24] b, float[3] s",
     "y = com.microsoft.MatMulBnb4<K=8, N=6, block_size=16, quant_type=1>(a, b, s)", "float[2,6]"},
    {13, "float[2,38] a, uint8[3,2,16] b, float[6] s",
     "y = com.microsoft.MatMulNBits<K=38, N=3, block_size=31>(a, b, s)",
     "error[attribute-value] block_size is 31, expected a power of 2, at least 16"},
};

START_TEST(multiplies_quantized_data)
{
    assert_shape_case(&multiplies_quantized_data_cases[_i]);
}
END_TEST

static const struct shape_case sums_by_equation_cases[] = {
    {13, "float[N,S,4] a, float[N,4,5] b", "y = Einsum<equation=\"bij, bjk -> bik\">(a, b)",
     "float[N,S,5]"},
    {13, "float[2,3] a", "y = Einsum<equation=\"ji\">(a)", "float[3,2]"},
    {13, "float[7,3,3] a", "y = Einsum<equation=\"...ii->i...\">(a)", "float[3,7]"},
    {13, "float[7,1,3] a, float[5,3] b", "y = Einsum<equation=\"...i,...i\">(a, b)", "float[7,5]"},
    {13, "float[1] a, float[3] b", "y = Einsum<equation=\"i,i->i\">(a, b)", "float[3]"},
    {13, "float[] a, float[4,5] b", "y = Einsum<equation=\"ij,jk\">(a, b)", "float[?,5]"},
    {13, "float[2,3] a, float[4,5] b", "y = Einsum<equation=\"ij,jk\">(a, b)",
     "error[shape-mismatch] 'j' of equation 'ij,jk' is 3 in input 0 [2,3], but 4 in input 1 [4,5]"},
    {13, "float[1,3] a", "y = Einsum<equation=\"ii\">(a)",
     "error[shape-mismatch] 'i' of equation 'ii' is 1 in input 0 [1,3], but 3 in input 0 [1,3]"},
    {13, "float[2,3] a", "y = Einsum<equation=\"ijk\">(a)",
     "error[input-rank] input 0 has rank 2, expected 3"},
    {13, "float[2] a", "y = Einsum<equation=\"i,j\">(a)",
     "error[einsum-equation] equation 'i,j' has 2 operands, but the node has 1"},
    {13, "float[2] a", "y = Einsum<equation=\"i->j\">(a)",
     "error[einsum-equation] equation 'i->j' has 'j' in its output, but in no input"},
    {13, "float[2] a", "y = Einsum<equation=\"i->ii\">(a)",
     "error[einsum-equation] equation 'i->ii' has 'i' twice in its output"},
    {13, "float[2] a", "y = Einsum<equation=\"..i\">(a)",
     "error[einsum-equation] equation '..i' has a stray character at position 1 of a term"},
    {13, "float[2] a", "y = Einsum<equation=\"...i...\">(a)",
     "error[einsum-equation] equation '...i...' has two ellipses in one term"},
};

START_TEST(sums_by_equation)
{
    assert_shape_case(&sums_by_equation_cases[_i]);
}
END_TEST

SUITE(products)
{
    ADD_TABLE(multiplies, multiplies_cases);
    ADD_TABLE(multiplies_quantized_data, multiplies_quantized_data_cases);
    ADD_TABLE(sums_by_equation, sums_by_equation_cases);
}
