/* Reductions and running totals. */
#include "harness.h"

static const struct shape_case cases[] = {
    {11, "float[N,3,4] x", "y = ReduceMean<axes=[-1,0]>(x)", "float[1,3,1]"},
    {13, "float[N,3,4] x, int64[1] a = {1}", "y = ReduceSum<keepdims=0>(x, a)", "float[N,4]"},
    {11, "float[N,3] x", "y = ReduceSum<axes=[1], keepdims=2>(x)", "float[N]"},
    {18, "float[N,3] x", "y = ReduceMax(x)", "float[1,1]"},
    {18, "float[] x", "y = ReduceL2<keepdims=0>(x)", "float[]"},
    {18, "float[N,3] x, int64[0] a = {}", "y = ReduceProd<noop_with_empty_axes=1>(x, a)",
     "float[N,3]"},
    {18, "float[N,1] x, int64[1] a", "y = ReduceMin(x, a)", "float[?,1]"},
    {18, "float[N,3] x, int64[1] a", "y = ReduceMin<keepdims=0>(x, a)", "float[?]"},
    {11, "float[N,3] x", "y = ReduceSum<axes=[2]>(x)",
     "error[axis-out-of-range] axis is 2, expected -2 to 1"},
    {13, "uint8[N,3] x", "y = com.microsoft.ReduceSumInteger<axes=[1], keepdims=0>(x)", "?[N]"},
    {13, "uint8[N,3] x, float s, uint8 z",
     "y = com.microsoft.QLinearReduceMean<axes=[1], keepdims=1>(x, s, z, s, z)", "uint8[N,1]"},
    {13, "float[N,3] x", "y = ArgMax<axis=-1, keepdims=0>(x)", "int64[N]"},
    {13, "float[0,3] x", "y = ArgMin(x)", "error[shape-mismatch] axis 0 of [0,3] is empty"},
    {13, "float[0,3] x", "y = ArgMin<axis=1>(x)", "int64[0,1]"},
    {14, "float[N,3] x, int32 a = {-1}", "y = CumSum(x, a)", "float[N,3]"},
    {26, "float[N,3] x, int32 a = {2}", "y = CumProd(x, a)",
     "error[axis-out-of-range] axis is 2, expected -2 to 1"},
};

START_TEST(infers_or_refuses)
{
    assert_shape_case(&cases[_i]);
}
END_TEST

SUITE(reductions)
{
    ADD_TABLE(infers_or_refuses, cases);
}
