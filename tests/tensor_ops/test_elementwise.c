/* Element-wise operators and broadcasting. */
#include "harness.h"

static const struct shape_case cases[] = {
    {13, "float[N,3,1] a, float[4] b", "y = Add(a, b)", "float[N,3,4]"},
    {13, "float[N,1] a, float[1,M] b", "y = Less(a, b)", "bool[N,M]"},
    {13, "float[N] a, float[4] b", "y = Mul(a, b)", "float[4] if N == 1 or N == 4"},
    {13, "float[0] a, float[1] b", "y = Sub(a, b)", "float[0]"},
    {13, "float[2,3] a, float[4] b", "y = Div(a, b)",
     "error[broadcast] shapes [2,3] and [4] do not broadcast"},
    {13, "float[] a, float[4] b", "y = Add(a, b)", "float[...]"},
    {15, "float[2,1] a, int64[3] b", "y = Pow(a, b)", "float[2,3]"},
    {13, "float[2,1,1] a, float[3,1] b, float[4] c", "y = Max(a, b, c)", "float[2,3,4]"},
    {13, "bool[2,1,1] a, float[3,1] b, float[4] c", "y = Where(a, b, c)", "float[2,3,4]"},
    {6, "float[2,3] a, float[3] b", "y = Sum(a, b)",
     "error[broadcast] shapes [2,3] and [3] differ, and Sum does not broadcast at opset 6"},
    {6, "float[2,3] a, float[3] b", "y = Add(a, b)",
     "error[broadcast] shapes [2,3] and [3] differ, and Add does not broadcast at opset 6"},
    {6, "float[2,3] a, float[3] b", "y = Add<broadcast=1>(a, b)", "float[2,3]"},
    {6, "float[2,3,4,5] a, float[3,1] b", "y = Mul<broadcast=1, axis=1>(a, b)", "float[2,3,4,5]"},
    {6, "float[2,3] a, float[3] b", "y = Add<broadcast=1, axis=0>(a, b)",
     "error[broadcast] B [3] does not match A [2,3] from axis 0"},
    {6, "float[3] a, float[2,3] b", "y = Add<broadcast=1>(a, b)",
     "error[broadcast] B [2,3] does not match A [3]"},
    {13, "float[2] a, float[2] b", "y = Mod(a, b)",
     "error[attribute-value] fmod is 0, expected 1 for float inputs"},
    {13, "float[2] a, float[2] b", "y = Mod<fmod=1>(a, b)", "float[2]"},
    {13, "uint8[2] a", "y = BitShift<direction=\"left\">(a, a)",
     "error[attribute-value] direction is 'left', expected 'LEFT' or 'RIGHT'"},
    {20, "float[N] a", "y = Gelu<approximate=\"erf\">(a)",
     "error[attribute-value] approximate is 'erf'"},
    {13, "float[N,2] a", "y = IsNaN(a)", "bool[N,2]"},
    {16, "float[N,8,4,4] a, float[8,1,1] s", "y = PRelu(a, s)", "float[N,8,4,4]"},
    {16, "float[N,8,4,4] a, float[8] s", "y = PRelu(a, s)",
     "error[broadcast] slope has shape [8], which does not broadcast to [N,8,4,4]"},
    {6, "float[N,8,4,4] a, float[8] s", "y = PRelu(a, s)", "float[N,8,4,4]"},
    {13, "float[N] a, float[1] low", "y = Clip(a, low)", "float[N]"},
    {13, "float[N] a, float[2] low", "y = Clip(a, low)",
     "error[shape-mismatch] min has shape [2], expected a single element"},
};

START_TEST(infers_or_refuses)
{
    assert_shape_case(&cases[_i]);
}
END_TEST

SUITE(elementwise)
{
    ADD_TABLE(infers_or_refuses, cases);
}
