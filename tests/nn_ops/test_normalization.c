#include "harness.h"

static const struct shape_case normalizes_cases[] = {
    {15, "float[N,3,H] x, float[3] p", "y = BatchNormalization(x, p, p, p, p)", "float[N,3,H]"},
    {15, "float[N,3,H] x, float[3] p",
     "y, m, v = BatchNormalization<training_mode=1>(x, p, p, p, p)",
     "float[N,3,H], float[3], float[3]"},
    {15, "float[5] x, float[1] p", "y = BatchNormalization(x, p, p, p, p)", "float[5]"},
    {7, "float[1,3,4] x, float[3,4] p", "y = BatchNormalization<spatial=0>(x, p, p, p, p)",
     "float[1,3,4]"},
    {7, "float[1,3,4] x, float[3] p", "y = BatchNormalization<spatial=0>(x, p, p, p, p)",
     "float[1,3,4]"},
    {15, "float[1,3,4] x, float[3] p, float[4] q", "y = BatchNormalization(x, p, p, q, p)",
     "error[parameter-shape] input_mean has shape [4], expected [3] for X [1,3,4]"},
    {15, "float[1,3] x, float[3] p", "y, m, v = BatchNormalization(x, p, p, p, p)",
     "error[operator-arguments] running statistics are outputs, but training_mode is not set"},
    {13, "float[1,3,4] x, float[3] s, float[4] b", "y = InstanceNormalization(x, s, b)",
     "error[parameter-shape] B has shape [4], expected [3] for input [1,3,4]"},
    {21, "float[N,6,4] x, float[6] p", "y = GroupNormalization<num_groups=2>(x, p, p)",
     "float[N,6,4]"},
    {21, "float[1,6,4] x, float[6] p", "y = GroupNormalization<num_groups=4>(x, p, p)",
     "error[shape-mismatch] axis 1 of X [1,6,4] is 6, expected a multiple of num_groups (4)"},
    {17, "float16[N,S,8] x, float16[S,8] s", "y, m, d = LayerNormalization<axis=1>(x, s)",
     "float16[N,S,8], float[N,1,1], float[N,1,1]"},
    {17, "float[2,8] x, float[6] s", "y = LayerNormalization(x, s)",
     "error[parameter-shape] Scale has shape [6], which does not broadcast to [2,8]"},
    {23, "float[2,8] x, float[8] s", "y = RMSNormalization<axis=2>(x, s)",
     "error[axis-out-of-range] axis is 2, expected -2 to 1"},
    {13, "float[N,8] x, float[8] s", "y, d = SimplifiedLayerNormalization(x, s)",
     "float[N,8], float[N,1]"},
    {13, "float[N,S,8] x, float[1,S,8] k, float[8] g",
     "y, m, d, s = com.microsoft.SkipLayerNormalization(x, k, g)",
     "float[N,S,8], float[N,S,1], float[N,S,1], float[N,S,8]"},
    {13, "float[2,3,8] x, float[2,4,8] k, float[8] g",
     "y = com.microsoft.SkipSimplifiedLayerNormalization(x, k, g)",
     "error[shape-mismatch] input [2,3,8] and skip [2,4,8] differ in sequence length: 3 and 4"},
    {13, "float[N,H,W,8] x, float[8] g",
     "y = com.microsoft.GroupNorm<groups=2, activation=0>(x, g, g)", "float[N,H,W,8]"},
    {13, "float[2,3] x", "y = LpNormalization<p=3>(x)",
     "error[attribute-value] p is 3, expected 1 or 2"},
    {13, "float[2,3] x", "y = MeanVarianceNormalization<axes=[0,2]>(x)",
     "error[axis-out-of-range] an entry of axes is 2, expected -2 to 1"},
    {13, "float[1,3,4] x", "y = LRN<size=3>(x)", "float[1,3,4]"},
};

START_TEST(normalizes)
{
    assert_shape_case(&normalizes_cases[_i]);
}
END_TEST

static const struct shape_case keeps_the_shape_cases[] = {
    {13, "float[N] x", "y = Softmax(x)", "float[N]"},
    {11, "float[4] x", "y = Softmax(x)", "error[axis-out-of-range] axis is 1, expected -1 to 0"},
    {13, "float[N,3] x", "y, m = Dropout(x)", "float[N,3], bool[N,3]"},
    {13, "float[3] x, float r = {1}, bool t = {0}", "y = Dropout(x, r, t)", "float[3]"},
    {13, "float[3] x, float r = {1}, bool t = {1}", "y = Dropout(x, r, t)",
     "error[input-value] ratio is 1, expected at least 0 and less than 1"},
    {13, "float[2,8] x, float[4] b", "y = com.microsoft.BiasGelu(x, b)",
     "error[parameter-shape] B has shape [4], expected [8] for A [2,8]"},
    {13, "float[N,S,8] x, float[8] b", "y = com.microsoft.BiasSplitGelu(x, b)", "float[N,S,4]"},
    {13, "float[2,3,8] x, float[6,4] r, float[4,5,8] u, float[4,8,5] d",
     "y = com.microsoft.MoE<k=2>(x, r, u, \"\", d)", "float[2,3,8]"},
    {13, "float[6,8] x, float[6,3] r, float[4,5,8] u, float[4,8,5] d",
     "y = com.microsoft.MoE(x, r, u, \"\", d)",
     "error[shape-mismatch] router_probs [6,3] and fc1_experts_weights [4,5,8] differ in experts: "
     "3 and 4"},
    {13, "float[4,4] x, float[4,2] r, float[2,1,4] u, float[2,4,4] d",
     "y = com.microsoft.MoE(x, r, u, \"\", d)",
     "error[parameter-shape] fc1_experts_weights [2,1,4] and fc2_experts_weights [2,4,4] are not "
     "the two layers of the same experts"},
};

START_TEST(keeps_the_shape)
{
    assert_shape_case(&keeps_the_shape_cases[_i]);
}
END_TEST

SUITE(normalization)
{
    ADD_TABLE(normalizes, normalizes_cases);
    ADD_TABLE(keeps_the_shape, keeps_the_shape_cases);
}
