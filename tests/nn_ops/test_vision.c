#include "harness.h"

static const struct shape_case samples_images_cases[] = {
    {16, "float[N,3,H,W] x, float[R,4] r, int64[R] i",
     "y = RoiAlign<output_height=7, output_width=5>(x, r, i)", "float[R,3,7,5]"},
    {16, "float[1,3,8,8] x, float[2,4] r, int64[2] i", "y = RoiAlign<output_height=0>(x, r, i)",
     "float[2,3,0,1]"},
    {16, "float[1,3,8,8] x, float[2,5] r, int64[2] i", "y = RoiAlign(x, r, i)",
     "error[shape-mismatch] rois has shape [2,5], expected [2,4]"},
    {16, "float[1,3,8,8] x, float[2,4] r, int64[2] i = {0, 1}", "y = RoiAlign(x, r, i)",
     "error[index-out-of-range] batch_indices holds 1, expected 0 to 0 for X [1,3,8,8]"},
    {13, "float[1,3,8,8] x, float[R,5] r", "y = MaxRoiPool<pooled_shape=[2,3]>(x, r)",
     "float[R,3,2,3]"},
    {16, "float[N,3,H,W] x, float[N,5,6,2] g", "y = GridSample(x, g)", "float[N,3,5,6]"},
    {20, "float[1,3,4,4,4] x, float[1,5,6,7,2] g", "y = GridSample(x, g)",
     "error[shape-mismatch] X [1,3,4,4,4] and grid [1,5,6,7,2] differ in the number of "
     "coordinates: 3 and 2"},
    {20, "float[1,3,4,4] x, float[1,5,6,2] g", "y = GridSample<mode=\"bilinear\">(x, g)",
     "error[attribute-value] mode is 'bilinear', expected 'linear', 'nearest' or 'cubic'"},
    {20, "float[2,2,3] t, int64[4] s = {2, 3, 5, 6}", "y = AffineGrid(t, s)", "float[2,5,6,2]"},
    {20, "float[2,3,4] t, int64[4] s = {2, 3, 5, 6}", "y = AffineGrid(t, s)",
     "error[shape-mismatch] theta has shape [2,3,4], expected [2,2,3] for size [4]"},
    {13, "float[1,B,4] b, float[1,2,B] s, int64 m = {5}", "y = NonMaxSuppression(b, s, m)",
     "int64[n0,3]"},
    {13, "float[1,9,4] b, float[1,2,9] s", "y = NonMaxSuppression(b, s)", "int64[0,3]"},
    {13, "float[1,9,4] b, float[1,9,2] s", "y = NonMaxSuppression(b, s)",
     "error[shape-mismatch] scores has shape [1,9,2], expected [1,?,9] for boxes [1,9,4]"},
    {13, "float[1,9,4] b, float[1,2,9] s, int64 m = {5}, float t = {1.5}",
     "y = NonMaxSuppression(b, s, m, t)",
     "error[input-value] iou_threshold is 1.5, expected 0 to 1"},
    {13, "float[N,9,4] b, float[N,9,2] s",
     "n, o, p, c = EfficientNMS_TRT<background_class=-1, box_coding=0, iou_threshold=0.5, "
     "max_output_boxes=7, plugin_version=\"1\", score_activation=0, score_threshold=0.5>(b, s)",
     "int32[N,1], float[N,7,4], float[N,7], int32[N,7]"},
    {20, "uint8[B] b", "y = ImageDecoder<pixel_format=\"Grayscale\">(b)", "uint8[n0,n1,1]"},
    {7, "float[1,3,9,9] x", "y = Crop<border=[1,2,3,4]>(x)", "float[1,3,3,5]"},
    {7, "float[1,3,9,9] x", "y = Crop<border=[1,2,0,0], scale=[8,8]>(x)",
     "error[window-too-large] the crop needs a size of 10, but axis 2 of input [1,3,9,9] is 9"},
    {7, "float[1,3,9,9] x", "y = ImageScaler<bias=[0.5]>(x)",
     "error[parameter-shape] bias has 1 value, but input [1,3,9,9] has 3 channels"},
    {13, "float[1,8,5,6] x",
     "y = com.microsoft.nchwc.ReorderOutput<channels=3, channels_last=1>(x)", "float[1,5,6,3]"},
    {13, "float[1,32,5,6] x", "y = com.microsoft.nchwc.ReorderInput(x)", "float[1,32,5,6]"},
    {13, "float[1,24,5,6] x", "y = com.microsoft.nchwc.ReorderInput(x)", "float[1,?,5,6]"},
};

START_TEST(samples_images)
{
    assert_shape_case(&samples_images_cases[_i]);
}
END_TEST

SUITE(vision)
{
    ADD_TABLE(samples_images, samples_images_cases);
}
