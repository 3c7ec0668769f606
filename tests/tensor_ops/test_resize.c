/* Resize and Upsample. */
#include "harness.h"

static const struct shape_case cases[] = {
    {13, "float[N,3,H,W] x, float[4] s = {1, 1, 2, 0.5}", "y = Resize(x, \"\", s)",
     "float[N,3,2*H,W//2]"},
    {10, "float[10] x, float[1] s = {0.7}", "y = Resize(x, s)", "float[7]"},
    {10, "float[16777217] x, float[1] s = {2}", "y = Resize(x, s)", "float[n0]"},
    {10, "float[16777216] x, float[1] s = {2}", "y = Resize(x, s)", "float[33554432]"},
    {10, "float[H] x, float[1] s = {0.6}", "y = Resize(x, s)", "float[3*H//5]"},
    {11, "float[N,H] x, float[0] e = {}, int64[2] s = {2, 9}", "y = Resize(x, e, e, s)",
     "float[2,9]"},
    {13, "float[N,H] x, float[2] s", "y = Resize(x, \"\", s)", "float[n0,n1]"},
    {13, "float[] x, int64[2] s = {2, 9}", "y = Resize(x, \"\", \"\", s)", "float[2,9]"},
    {18, "float[N,4,6] x, int64[2] s = {9, 2}", "y = Resize<axes=[2,1]>(x, \"\", \"\", s)",
     "float[N,2,9]"},
    {18, "float[N,4,6] x, int64[2] s = {9, 9}",
     "y = Resize<axes=[1,2], keep_aspect_ratio_policy=\"not_larger\">(x, \"\", \"\", s)",
     "float[N,6,9]"},
    {18, "float[N,4,6] x, int64[2] s = {9, 9}",
     "y = Resize<axes=[1,2], keep_aspect_ratio_policy=\"not_smaller\">(x, \"\", \"\", s)",
     "float[N,9,14]"},
    {18, "float[16777217] x, int64[1] s = {16777217}",
     "y = Resize<keep_aspect_ratio_policy=\"not_larger\">(x, \"\", \"\", s)", "float[16777217]"},
    {13, "float[8] x, float[2] r = {0, 0.5}, float[1] s = {2}",
     "y = Resize<coordinate_transformation_mode=\"tf_crop_and_resize\">(x, r, s)", "float[n0]"},
    {13, "float[8] x, float[1] s = {2}, int64[1] z = {16}", "y = Resize(x, \"\", s, z)",
     "error[resize-arguments] Resize has both scales and sizes, expected one of them"},
    {13, "float[8] x, float[0] e = {}", "y = Resize(x, e, e)",
     "error[resize-arguments] Resize has neither scales nor sizes"},
    {13, "float[1,3,8,8] x, float[2] s = {2, 2}", "y = Resize(x, \"\", s)",
     "error[resize-arguments] scales has 2 values, expected 4 for the input [1,3,8,8]"},
    {13, "float[8] x, float[1] s = {0}", "y = Resize(x, \"\", s)",
     "error[resize-arguments] the scale of axis 0 is 0, expected more than 0"},
    {13, "float[8] x, int64[1] s = {-1}", "y = Resize(x, \"\", \"\", s)",
     "error[resize-arguments] sizes is [-1], expected no value below 0"},
    {13, "float[8] x, float[1] s = {2}", "y = Resize<mode=\"bilinear\">(x, \"\", s)",
     "error[attribute-value] mode is 'bilinear'"},
    {6, "float[N,3,H,4] x", "y = Upsample<height_scale=2.0, width_scale=1.5>(x)",
     "float[N,3,2*H,6]"},
    {7, "float[N,H] x", "y = Upsample<scales=[1.0, 3.0]>(x)", "float[N,3*H]"},
    {9, "float[N,H] x, float[2] s = {1, 2}", "y = Upsample(x, s)", "float[N,2*H]"},
    {9, "float[N,H] x, float[2] s = {1, 0.5}", "y = Upsample(x, s)",
     "error[resize-arguments] the scale of axis 1 is 0.5, expected 1 or more"},
};

START_TEST(infers_or_refuses)
{
    assert_shape_case(&cases[_i]);
}
END_TEST

SUITE(resize)
{
    ADD_TABLE(infers_or_refuses, cases);
}
