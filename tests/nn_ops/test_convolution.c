#include "harness.h"

static const struct shape_case convolves_cases[] = {
    {13, "float[1,3,8,8] x, float[4,3,3,3] w, float[4] b", "y = Conv(x, w, b)", "float[1,4,6,6]"},
    {13, "float[N,3,H,W] x, float[4,3,3,3] w", "y = Conv<pads=[1,1,1,1], strides=[2,2]>(x, w)",
     "float[N,4,(H+1)//2,(W+1)//2]"},
    {13, "float[N,3,L] x, float[4,3,3] w", "y = Conv<dilations=[2]>(x, w)",
     "float[N,4,L-4] if L >= 5"},
    {13, "float[N,3,L] x, float[4,3,5] w", "y = Conv<auto_pad=\"SAME_LOWER\", strides=[3]>(x, w)",
     "float[N,4,(L+2)//3]"},
    {13, "float[1,C,8] x, float[4,2,1] w", "y = Conv<group=2>(x, w)", "float[1,4,8] if C == 4"},
    {13, "float[1,3,8] x, float[4,3,3] w", "y = Conv<auto_pad=\"\">(x, w)", "float[1,4,6]"},
    {13, "float[] x, float[4,3,3,3] w", "y = Conv(x, w)", "float[?,4,?,?]"},
    {13, "float[1,3,8] x, float[] w", "y = Conv<kernel_shape=[3]>(x, w)", "float[1,?,6]"},
    {13, "float[1,4,8,8] x, float[4,3,3,3] w", "y = Conv(x, w)",
     "error[conv-channels] X [1,4,8,8] has 4 channels, but W [4,3,3,3] with group 1 takes 3"},
    {13, "float[1,4,8] x, float[3,2,3] w", "y = Conv<group=2>(x, w)",
     "error[conv-channels] axis 0 of W [3,2,3] is 3, expected a multiple of group (2)"},
    {13, "float[1,3,8] x, float[4,3,3] w, float[5] b", "y = Conv(x, w, b)",
     "error[parameter-shape] B has shape [5], expected [4] for W [4,3,3]"},
    {13, "float[1,3,8] x, float[4,3,3] w", "y = Conv<kernel_shape=[5]>(x, w)",
     "error[parameter-shape] kernel_shape is [5], which is not the kernel of W [4,3,3]"},
    {13, "float[1,3,2] x, float[4,3,5] w", "y = Conv<pads=[1,1], strides=[2]>(x, w)",
     "error[window-too-large] the window spans 5, but axis 2 of X [1,3,2] is 2 with 2 of padding"},
    {13, "float[1,3,8] x, float[4,3,3,3] w", "y = Conv(x, w)",
     "error[input-rank] X [1,3,8] and W [4,3,3,3] differ in rank: 3 and 4"},
    {13, "float[1,3,8] x, float[4,3,3] w", "y = Conv<strides=[0]>(x, w)",
     "error[attribute-value] strides is [0], expected values of at least 1"},
    {13, "float[1,3,8] x, float[4,3,3] w", "y = Conv<group=0>(x, w)",
     "error[attribute-value] group is 0, expected at least 1"},
    {13, "float[1,3,8] x, float[4,3,3] w", "y = Conv<pads=[1]>(x, w)",
     "error[shape-mismatch] pads is [1], expected 2 values for X [1,3,8]"},
    {13, "float[1,3,8] x, float[4,3,3] w", "y = Conv<auto_pad=\"SAME\">(x, w)",
     "error[attribute-value] auto_pad is 'SAME', expected 'NOTSET', 'SAME_UPPER', 'SAME_LOWER' or "
     "'VALID'"},
    {13, "float[1,3,8] x, float[4,3,3] w", "y = Conv<auto_pad=\"VALID\", pads=[0,0]>(x, w)",
     "error[operator-arguments] pads is given, but auto_pad is VALID"},
    {13, "float[1,3,8] x, float[4,3,3] w", "y = Conv<dilations=[9223372036854775807]>(x, w)",
     "float[1,4,?]"},
};

START_TEST(convolves)
{
    assert_shape_case(&convolves_cases[_i]);
}
END_TEST

static const struct shape_case transposes_cases[] = {
    {13, "float[N,4,L] x, float[4,3,4] w, float[6] b",
     "y = ConvTranspose<group=2, strides=[2], pads=[1,1]>(x, w, b)", "float[N,6,2*L]"},
    {13, "float[1,1,5] x, float[1,1,3] w",
     "y = ConvTranspose<strides=[2], output_padding=[1]>(x, w)", "float[1,1,12]"},
    {13, "float[1,1,L] x, float[1,1,3] w",
     "y = ConvTranspose<strides=[2], auto_pad=\"SAME_UPPER\">(x, w)", "float[1,1,2*L]"},
    {13, "float[1,1,5] x, float[1,1,1] w",
     "y = ConvTranspose<strides=[3], auto_pad=\"SAME_UPPER\">(x, w)", "float[1,1,13]"},
    {13, "float[1,1,5] x, float[1,1,3] w",
     "y = ConvTranspose<strides=[2], output_shape=[10]>(x, w)", "float[1,1,10]"},
    {13, "float[1,1,5] x, float[1,1,3] w",
     "y = ConvTranspose<strides=[2], output_shape=[1,1,10]>(x, w)", "float[1,1,10]"},
    {13, "float[1,3,5] x, float[4,3,3] w", "y = ConvTranspose(x, w)",
     "error[conv-channels] X [1,3,5] has 3 channels, but W [4,3,3] takes 4"},
    {13, "float[1,1,1] x, float[1,1,2] w", "y = ConvTranspose<pads=[1,1]>(x, w)",
     "error[window-too-large] the padding leaves a size of 0 for axis 2 of X [1,1,1]"},
    {13, "float[1,1,5] x, float[1,2,3] w, int64[2] p = {1, 2}",
     "y = com.microsoft.ConvTransposeWithDynamicPads(x, w, p)", "float[1,2,4]"},
};

START_TEST(transposes)
{
    assert_shape_case(&transposes_cases[_i]);
}
END_TEST

static const struct shape_case convolves_in_other_ways_cases[] = {
    {19, "float[1,2,4,4] x, float[3,2,2,2] w, float[1,8,3,3] o, float[3] b, float[1,4,3,3] m",
     "y = DeformConv(x, w, o, b, m)", "float[1,3,3,3]"},
    {19, "float[1,2,4,4] x, float[3,2,2,2] w, float[1,4,3,3] o", "y = DeformConv(x, w, o)",
     "error[shape-mismatch] offset has shape [1,4,3,3], expected [1,8,3,3] for X [1,2,4,4]"},
    {13, "uint8[1,3,8] x, uint8[4,3,3] w", "y = ConvInteger(x, w)", "int32[1,4,6]"},
    {13, "uint8[1,3,8] x, float s, uint8 z, uint8[4,3,3] w, float[4] t",
     "y = QLinearConv(x, s, z, w, t, z, s, z)", "uint8[1,4,6]"},
    {13, "uint8[1,3,8] x, float s, uint8 z, uint8[4,3,3] w, float[3] t",
     "y = QLinearConv(x, s, z, w, t, z, s, z)",
     "error[quant-param-shape] w_scale has shape [3], expected a scalar or [4] for w [4,3,3]"},
    {13, "uint8[1,8,3] x, float s, uint8 z, uint8[4,3,3] w",
     "y = com.microsoft.QLinearConv<channels_last=1>(x, s, z, w, s, z, s, z)", "uint8[1,6,4]"},
    {13, "float[1,8,8,3] x, float[4,3,2,3] w", "y = com.microsoft.NhwcConv(x, w)",
     "float[1,6,7,4]"},
    {13, "float[1,3,8] x, float[4,3,3] w, float[1,4,8] z",
     "y = com.microsoft.FusedConv(x, w, \"\", z)",
     "error[shape-mismatch] Z has shape [1,4,8], expected [1,4,6] for X [1,3,8]"},
    {13, "float[1,3,8,8] x, float[16,8,3,3] w", "y = com.microsoft.nchwc.Conv(x, w)",
     "float[1,16,6,6]"},
    {27, "float[N,4,L] x, float[4,1,3] w", "y, s = CausalConvWithState(x, w)",
     "float[N,4,L], float[N,4,2]"},
    {27, "float[1,4,8] x, float[4,1,3] w, float[1,4,3] p",
     "y, s = CausalConvWithState(x, w, \"\", p)",
     "error[shape-mismatch] past_state has shape [1,4,3], expected [1,4,2] for input [1,4,8]"},
};

START_TEST(convolves_in_other_ways)
{
    assert_shape_case(&convolves_in_other_ways_cases[_i]);
}
END_TEST

SUITE(convolution)
{
    ADD_TABLE(convolves, convolves_cases);
    ADD_TABLE(transposes, transposes_cases);
    ADD_TABLE(convolves_in_other_ways, convolves_in_other_ways_cases);
}
