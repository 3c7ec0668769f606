#include "harness.h"

static const struct shape_case transforms_cases[] = {
    {17, "float[N,L,1] x", "y = DFT<onesided=1>(x)", "float[N,L//2+1,2]"},
    {20, "float[2,5,7,2] x", "y = DFT<onesided=1, inverse=1>(x)", "float[2,5,12,1]"},
    {20, "float[2,5,7,2] x, int64 n = {16}, int64 a = {1}", "y = DFT(x, n, a)", "float[2,16,7,2]"},
    {20, "float[2,5,7,1] x, int64 a", "y = DFT(x, \"\", a)", "float[2,5,7,2]"},
    {20, "float[2,5,7,1] x, int64 a", "y = DFT<onesided=1>(x, \"\", a)", "float[?,?,?,2]"},
    {17, "float[2,5,2] x", "y = DFT<onesided=1>(x)",
     "error[shape-mismatch] the last axis of input [2,5,2] is 2, expected 1, as a one-sided "
     "transform takes a real signal"},
    {17, "float[2,5,2] x", "y = DFT<axis=-1>(x)",
     "error[axis-out-of-range] axis is -1, but the last axis of input [2,5,2] holds the real and "
     "imaginary parts"},
    {17, "float[N,L,1] x, int64 s = {160}, float[400] w", "y = STFT(x, s, w)",
     "float[N,(L-240)//160,201,2] if L >= 400"},
    {17, "float[1,128] x, int64 s = {8}, int64 n = {16}", "y = STFT<onesided=0>(x, s, \"\", n)",
     "float[1,15,16,2]"},
    {17, "float[1,8,1] x, int64 s = {8}, float[16] w", "y = STFT(x, s, w)",
     "error[window-too-large] a frame spans 16 samples, but signal [1,8,1] has 8"},
    {17, "float[1,64,1] x, int64 s = {0}, float[16] w", "y = STFT(x, s, w)",
     "error[input-value] frame_step is 0, expected at least 1"},
    {17, "int64 n = {10}", "y = HannWindow<output_datatype=11>(n)", "double[10]"},
    {17, "int64 b = {8}, int64 n = {128}, float e", "y = MelWeightMatrix(b, n, n, e, e)",
     "float[65,8]"},
    {13, "float[N,8] x", "c = com.microsoft.Rfft(x)\ny = com.microsoft.Irfft<signal_ndim=1>(c)",
     "float[N,8]"},
    {13, "float[2] x", "y = com.microsoft.UnfoldTensor<size=0>(x)", "float[3,0]"},
    {13, "float[N,9] x", "y = com.microsoft.UnfoldTensor<size=3, step=2>(x)", "float[N,4,3]"},
};

START_TEST(transforms)
{
    assert_shape_case(&transforms_cases[_i]);
}
END_TEST

SUITE(signal)
{
    ADD_TABLE(transforms, transforms_cases);
}
