/* Concat, Split, Slice and Pad. */
#include "harness.h"

static const struct shape_case cases[] = {
    {13, "float[N,2] a, float[N,M] b", "y = Concat<axis=-1>(a, b, a)", "float[N,M+4]"},
    {13, "float[N,2] a, float[3,2] b", "y = Concat<axis=1>(a, b)", "float[3,4] if N == 3"},
    {13, "float[] a, float[3,2] b", "y = Concat<axis=1>(a, b)", "float[3,?]"},
    {13, "float[1,0] a, float[3,2] b", "y = Concat<axis=1>(a, b)", "float[3,2]"},
    {9, "float[N,2] a, float[N,3] b",
     "c = Slice<starts=[4], ends=[9]>(a)\nd = Slice<starts=[4], ends=[9]>(b)\ny = "
     "Concat<axis=0>(c, d)",
     "error[concat-shape]"},
    {3, "float[2,2] a", "y = Concat(a, a)", "float[2,4]"},
    {13, "float[2,2] a, float[3,2] b", "y = Concat<axis=1>(a, b)",
     "error[concat-shape] cannot concatenate [2,2] and [3,2] along axis 1: axis 0 has sizes 2 and "
     "3"},
    {13, "float[2] a, float b", "y = Concat<axis=0>(a, b)",
     "error[concat-shape] cannot concatenate [2] and [] along axis 0: their ranks are 1 and 0"},
    {13, "float a", "y = Concat<axis=0>(a, a)", "error[concat-shape] cannot concatenate a scalar"},
    {13, "float s, uint8 z, uint8[N,2] a",
     "y = com.microsoft.QLinearConcat<axis=1>(s, z, a, s, z, a, s, z)", "uint8[N,4]"},
    {13, "float[N,5] x, int64[2] s = {2, 3}", "a, b = Split<axis=1>(x, s)",
     "float[N,2], float[N,3]"},
    {11, "float[N] x", "a, b = Split(x)", "float[N//2], float[N//2] if N%2 == 0"},
    {18, "float[7] x", "a, b, c = Split<num_outputs=3>(x)", "float[3], float[3], float[1]"},
    {13, "float[N,5] x, int64[2] s", "a, b = Split<axis=1>(x, s)", "float[N,n0], float[N,n1]"},
    {13, "float[7] x", "a, b = Split(x)",
     "error[split-sizes] axis 0 of [7] has size 7, which does not split into 2 equal parts"},
    {18, "float[5] x", "a, b, c, d = Split<num_outputs=4>(x)",
     "error[split-sizes] axis 0 of [5] has size 5, which does not split into 4 parts"},
    {11, "float[7] x", "a, b = Split<split=[3,3]>(x)",
     "error[split-sizes] split [3,3] adds up to 6, but axis 0 of [7] has size 7"},
    {11, "float[7] x", "a, b = Split<split=[7]>(x)",
     "error[split-sizes] split [7] has 1 part, but the node has 2 outputs"},
    {18, "float[8] x", "a, b = Split(x)",
     "error[operator-arguments] Split has neither split nor num_outputs"},
    {18, "float[8] x", "a, b = Split<num_outputs=4>(x)",
     "error[operator-arguments] num_outputs is 4, but the node has 2 outputs"},
    {9, "float[N,10] x", "y = Slice<starts=[1], ends=[-2], axes=[1]>(x)", "float[N,7]"},
    {9, "float[N] x", "y = Slice<starts=[1], ends=[2147483647]>(x)", "float[N-1]"},
    {9, "float[N] x", "y = Slice<starts=[0], ends=[8]>(x)", "float[min(N,8)]"},
    {9, "float[N] x", "y = Slice<starts=[-1], ends=[9223372036854775807]>(x)", "float[1]"},
    {9, "float[5] x", "y = Slice<starts=[4], ends=[2]>(x)", "float[0]"},
    {13, "float[N] x, int64[1] a = {0}, int64[1] b = {9223372036854775807}, int64[1] c = {2}",
     "y = Slice(x, a, b, a, c)", "float[(N+1)//2]"},
    {13, "float[N] x, int64[1] a = {-1}, int64[1] b = {-9223372036854775807}",
     "y = Slice(x, a, b, a, a)", "float[N]"},
    {13, "float[0] x, int64[1] a = {-1}, int64[1] b = {-9}", "y = Slice(x, a, b, a, a)",
     "float[0]"},
    {13, "float[5] x, int64[1] a = {-1}, int64[1] b = {-9223372036854775808}",
     "y = Slice(x, a, b, a, b)", "float[1]"},
    {13, "float[N,4] x, int64[1] a = {1}, int64[1] b", "y = Slice(x, a, b, a)", "float[N,n0]"},
    {13, "float[N,4] x, int64[1] a = {1}, int64[1] b", "y = Slice(x, a, a, b)", "float[?,?]"},
    {13, "float[4] x, int64[1] a = {0}", "y = Slice(x, a, a, a, a)",
     "error[input-value] steps is [0], expected no 0"},
    {13, "float[4] x, int64[2] a = {0, 0}", "y = Slice(x, a, a)",
     "error[axis-out-of-range] starts has 2 values, but the input [4] has rank 1"},
    {13, "float[4,4] x, int64[2] a = {0, 0}, int64[1] b = {1}", "y = Slice(x, a, b)",
     "error[shape-mismatch] ends has 1 value, expected 2"},
    {13, "float[N,4] x, int64[4] p = {1, -1, 2, 0}", "y = Pad(x, p)", "float[N+3,3]"},
    {1, "float[N] x", "y = Pad<paddings=[1,1]>(x)", "float[N+2]"},
    {10, "float[N] x", "y = Pad<pads=[-1,-2]>(x)", "float[N-3] if N >= 3"},
    {18, "float[N,4] x, int64[2] p, int64[1] a = {-1}", "y = Pad(x, p, \"\", a)", "float[N,n0]"},
    {13, "float[N,4] x, int64[1,4] p = {1, 1, 1, 1}", "y = com.microsoft.Pad(x, p)",
     "float[N+2,6]"},
    {13, "float[N,4] x, int64[2] p = {1, 1}", "y = Pad(x, p)",
     "error[shape-mismatch] pads has 2 values, expected 4"},
    {10, "float[2] x", "y = Pad<pads=[-1,-2]>(x)",
     "error[shape-mismatch] pads [-1,-2] leaves axis 0 of [2] with size -1"},
    {18, "float[2] x, int64[2] p", "y = Pad<mode=\"wrap\">(x, p)",
     "error[attribute-value] mode is 'wrap'"},
    {19, "float[2] x, int64[2] p = {1, 1}", "y = Pad<mode=\"wrap\">(x, p)", "float[4]"},
    {18, "float[H,W,3] x, int64[2] s = {8, 9}", "y = CenterCropPad<axes=[1,0]>(x, s)",
     "float[9,8,3]"},
};

START_TEST(infers_or_refuses)
{
    assert_shape_case(&cases[_i]);
}
END_TEST

SUITE(parts)
{
    ADD_TABLE(infers_or_refuses, cases);
}
