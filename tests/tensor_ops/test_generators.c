/* Constants, ranges, random tensors and casts. */
#include "harness.h"

static const struct shape_case cases[] = {
    {13, "", "y = Constant<value=float[2,1] {1, 2}>()", "float[2,1]"},
    {13, "", "y = Constant<value_int=3>()", "int64[]"},
    {13, "", "y = Constant<value_floats=[1.0, 2.0]>()", "float[2]"},
    {13, "", "y = Constant<value_strings=[\"a\", \"b\", \"c\"]>()", "string[3]"},
    {13, "", "y = Constant()",
     "error[operator-arguments] Constant has 0 value attributes, expected 1"},
    {13, "", "y = Constant<value_int=1, value_float=1.0>()",
     "error[operator-arguments] Constant has 2 value attributes, expected 1"},
    {13, "int64[2] s = {2, 0}", "y = ConstantOfShape<value=int32[1] {7}>(s)", "int32[2,0]"},
    {13, "int64[3] s", "y = ConstantOfShape(s)", "float[n0,n1,n2]"},
    {13, "int64[2] s = {2, -1}", "y = ConstantOfShape(s)",
     "error[input-value] shape is [2,-1], expected no value below 0"},
    {13, "int64[1] s = {2}", "y = ConstantOfShape<value=float[2] {1, 2}>(s)",
     "error[attribute-value] value has 2 elements, expected 1"},
    {13, "int64[1,2] s = {2, 2}", "y = ConstantOfShape(s)",
     "error[input-rank] input has rank 2, expected 1"},
    {13, "int64 a = {10}, int64 b = {4}, int64 c = {-4}", "y = Range(a, b, c)", "int64[2]"},
    {13, "int64 a = {10}, int64 b = {4}, int64 c = {1}", "y = Range(a, b, c)", "int64[0]"},
    {13, "float a = {0.5}, float b = {2}, float c = {0.25}", "y = Range(a, b, c)", "float[6]"},
    {13, "int64 a = {1}, int64 b, int64 c = {1}", "y = Range(a, b, c)", "int64[n0]"},
    {13, "int64 a = {1}, int64 b, int64 c = {0}", "y = Range(a, b, c)",
     "error[input-value] delta is 0, so the range never ends"},
    {13, "int64 a = {2}, int64 b = {5}", "y = com.microsoft.Range(a, b)", "int64[3]"},
    {13, "", "y = RandomNormal<shape=[2,3], dtype=11>()", "double[2,3]"},
    {13, "", "y = RandomUniform<shape=[-2]>()",
     "error[attribute-value] shape is [-2], expected no value below 0"},
    {13, "int32[N] x", "y = RandomUniformLike<dtype=1>(x)", "float[N]"},
    {15, "float[N] x", "y = Bernoulli(x)", "float[N]"},
    {13, "float[N,5] x", "y = Multinomial<sample_size=3>(x)", "int32[N,3]"},
    {13, "float[N,5] x", "y = EyeLike<dtype=7>(x)", "int64[N,5]"},
    {13, "float[5] x", "y = EyeLike(x)", "error[input-rank] input has rank 1, expected 2"},
    {13, "int64[N,2] i, float d = {5.9}, int32[2] v", "y = OneHot<axis=1>(i, d, v)",
     "int32[N,5,2]"},
    {13,
     "float[2,3,4] x, int64[1] i = {1}, int64 d = {3}, int64[2] v = {1, 5}, int64[1] flat = {-1}",
     "hot = OneHot(i, d, v)\n repeats = Reshape(hot, flat)\n y = Tile(x, repeats)",
     "float[2,15,4]"},
    {13, "int64[N] i, int64 d = {5}, float[3] v", "y = OneHot(i, d, v)",
     "error[shape-mismatch] values has shape [3], expected [2]"},
    {13, "int64[N] i, int64 d = {-1}, float[2] v", "y = OneHot(i, d, v)",
     "error[input-value] depth is -1"},
    {13, "float[N] x", "y = GivenTensorFill<extra_shape=[2]>(x)", "float[N,2]"},
    {13, "float[N] x", "y = Cast<to=7>(x)", "int64[N]"},
    {5, "float[N] x", "y = Cast<to=\"INT32\">(x)", "int32[N]"},
    {5, "float[N] x", "y = Cast<to=\"LONG\">(x)", "error[attribute-value] to is 'LONG'"},
    {15, "float[N] x, float16[3] t", "y = CastLike(x, t)", "float16[N]"},
    {26, "float[N] x", "y = BitCast<to=6>(x)", "int32[N]"},
    {26, "float[N] x", "y = BitCast<to=7>(x)",
     "error[attribute-value] to is int64, of 64 bits, expected a type of 32 bits like float"},
    {15, "float[N,3,4] x", "y = Shape<start=-2, end=10>(x)", "int64[2]"},
    {15, "float[N,3,4] x", "y = Shape<start=2, end=1>(x)", "int64[0]"},
    {15, "float[] x", "y = Shape(x)", "int64[?]"},
};

START_TEST(infers_or_refuses)
{
    assert_shape_case(&cases[_i]);
}
END_TEST

SUITE(generators)
{
    ADD_TABLE(infers_or_refuses, cases);
}
