#include "harness.h"

static const struct shape_case trains_cases[] = {
    {13, "float[N,5,H] s, int64[N,H] l", "y = NegativeLogLikelihoodLoss<reduction=\"none\">(s, l)",
     "float[N,H]"},
    {13, "float[N,5] s, int64[N] l", "y, p = SoftmaxCrossEntropyLoss(s, l)", "float[], float[N,5]"},
    {13, "float[2,5] s, int64[2,5] l", "y = SoftmaxCrossEntropyLoss(s, l)",
     "error[shape-mismatch] labels has shape [2,5], expected [2] for scores [2,5]"},
    {13, "float[2,5] s, int64[2] l, float[2] w", "y = SoftmaxCrossEntropyLoss(s, l, w)",
     "error[parameter-shape] weights has shape [2], expected [5] for scores [2,5]"},
    {13, "float r, int64 t, float[2] a, float[3] b",
     "w, x, y, z = ai.onnx.preview.training.Adagrad(r, t, a, b, a, b, a, b)",
     "float[2], float[3], float[2], float[3]"},
    {13, "float r, int64 t, float[2] a", "x, y = ai.onnx.preview.training.Adam(r, t, a, a, a)",
     "error[operator-arguments] Adam has 3 inputs after R and T, and 2 outputs; each tensor takes "
     "4 and gives 3"},
    {13, "float[2] a, float[3] b",
     "y = ai.onnx.preview.training.Gradient<xs=[\"a\"], zs=[\"b\"], y=\"a\">(a, b)", "float[2]"},
};

START_TEST(trains)
{
    assert_shape_case(&trains_cases[_i]);
}
END_TEST

SUITE(training)
{
    ADD_TABLE(trains, trains_cases);
}
