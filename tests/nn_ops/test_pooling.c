#include "harness.h"

static const struct shape_case pools_cases[] = {
    {13, "float[N,3,H] x", "y, i = MaxPool<kernel_shape=[3], strides=[2], pads=[1,1]>(x)",
     "float[N,3,(H+1)//2], int64[N,3,(H+1)//2]"},
    {13, "float[1,1,H] x", "y = MaxPool<kernel_shape=[2], strides=[2]>(x)",
     "float[1,1,max(H//2,1)]"},
    {13, "float[1,1,1] x", "y = AveragePool<kernel_shape=[2], strides=[2]>(x)", "float[1,1,1]"},
    {13, "float[1,1,2] x", "y = MaxPool<kernel_shape=[3]>(x)", "float[1,1,0]"},
    {13, "float[1,1,2] x, float[1,1,1] w", "p = MaxPool<kernel_shape=[3]>(x)\ny = Conv(p, w)",
     "error[window-too-large] the window spans 3, but axis 2 of X [1,1,2] is 2"},
    {13, "float[1,1,2] x, float[1,1,1] w",
     "p = MaxPool<kernel_shape=[3]>(x)\ny = Conv<kernel_shape=[1], pads=[1,1]>(p, w)",
     "float[1,1,2]"},
    {13, "float[1,1,1] x", "y = MaxPool<kernel_shape=[3]>(x)",
     "error[window-too-large] the window spans 3, but axis 2 of X [1,1,1] is 1"},
    {13, "float[1,1,H] x", "y = MaxPool<kernel_shape=[2], strides=[2], ceil_mode=1>(x)",
     "float[1,1,(H+1)//2]"},
    {13, "float[1,1,5] x", "y = MaxPool<kernel_shape=[2], strides=[2], pads=[1,1], ceil_mode=1>(x)",
     "float[1,1,3]"},
    {19, "float[1,1,9] x", "y = LpPool<kernel_shape=[3], dilations=[2]>(x)", "float[1,1,5]"},
    {13, "float[1,1,9] x", "y = MaxPool<kernel_shape=[3], auto_pad=\"VALID\", pads=[1,1]>(x)",
     "float[1,1,7]"},
    {13, "float[1,1,H] x",
     "y = AveragePool<kernel_shape=[3], strides=[2], auto_pad=\"SAME_UPPER\">(x)",
     "float[1,1,(H+1)//2]"},
    {13, "float[] x", "y = MaxPool<kernel_shape=[2,2]>(x)", "float[?,?,?,?]"},
    {13, "float[1,1,4,4] x", "y = MaxPool<kernel_shape=[2]>(x)",
     "error[shape-mismatch] kernel_shape is [2], expected 2 values for X [1,1,4,4]"},
    {13, "float[1,1,4] x", "y = MaxPool<kernel_shape=[2], pads=[-1,0]>(x)",
     "error[attribute-value] pads is [-1,0], expected values of at least 0"},
    {13, "float[N,3,H,W] x", "y = GlobalAveragePool(x)", "float[N,3,1,1]"},
    {13, "float[1,3,0] x", "y = GlobalMaxPool(x)",
     "error[window-too-large] axis 2 of X [1,3,0] is empty, so there is nothing to pool"},
    {13, "uint8[1,5,5,3] x, float s, uint8 z",
     "y = com.microsoft.QLinearGlobalAveragePool<channels_last=1>(x, s, z, s, z)",
     "uint8[1,1,1,3]"},
    {13, "uint8[1,5,5,3] x", "y = com.microsoft.NhwcMaxPool<kernel_shape=[2,3]>(x)",
     "uint8[1,4,3,3]"},
};

START_TEST(pools)
{
    assert_shape_case(&pools_cases[_i]);
}
END_TEST

static const struct shape_case unpools_cases[] = {
    {13, "float[N,2,H] x, int64[N,2,H] i", "y = MaxUnpool<kernel_shape=[2], strides=[2]>(x, i)",
     "float[N,2,2*H]"},
    {13, "float[1,2,2] x, int64[1,2,2] i, int64[3] s = {1, 2, 5}",
     "y = MaxUnpool<kernel_shape=[2]>(x, i, s)", "float[1,2,5]"},
    {13, "float[1,2,2] x, int64[1,2,3] i", "y = MaxUnpool<kernel_shape=[2]>(x, i)",
     "error[shape-mismatch] I has shape [1,2,3], expected [1,2,2] for X [1,2,2]"},
    {18, "float[N,12,16] x, int64[2] i = {5, 5}, int64[2] b = {2, 2}", "y = Col2Im(x, i, b)",
     "float[N,3,5,5]"},
    {18, "float[1,12,15] x, int64[2] i = {5, 5}, int64[2] b = {2, 2}", "y = Col2Im(x, i, b)",
     "error[shape-mismatch] input [1,12,15] holds 15 blocks, but an image of [5,5] has room for "
     "16"},
    {18, "float[1,10,16] x, int64[2] i = {5, 5}, int64[2] b = {2, 2}", "y = Col2Im(x, i, b)",
     "error[shape-mismatch] axis 1 of input [1,10,16] is 10, expected a multiple of the 4 elements "
     "in a block"},
    {18, "float[1,36,1] x, int64[2] i = {5, 5}, int64[2] b = {6, 6}", "y = Col2Im(x, i, b)",
     "error[window-too-large] a block of [6,6] does not fit an image of [5,5]"},
};

START_TEST(unpools)
{
    assert_shape_case(&unpools_cases[_i]);
}
END_TEST

SUITE(pooling)
{
    ADD_TABLE(pools, pools_cases);
    ADD_TABLE(unpools, unpools_cases);
}
