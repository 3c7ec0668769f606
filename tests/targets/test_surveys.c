/* Limits that rest on a quirk, each beside a model that differs in just that. */
#include "harness.h"

#define CV4 "opencv-dnn@4.13"
#define CV5 "opencv-dnn@5.0"
#define MAPS "g (float[2,2,4,4] x) => (float[?,?,?,?] y) "
#define RESHAPED "s = Shape(r) y = Reshape(r, s) }"
#define GELU(tail)                                                                                 \
    "g (float[2,2] x) => (float[2,2] y) <float r = {1.4142135}, float o = {1}, float h = {0.5}> "  \
    "{ d = Div(x, r) e = Erf(d) a = Add(e, o) " tail " }"
#define BRANCHES(other)                                                                            \
    "g (float[2,1] x, bool c) => (float y) { z = If(c)<then_branch = a () => (float[2,1] u) { u "  \
    "= Neg(x) }, else_branch = b () => (v) { v = " other "(x) }> y = ReduceSum<keepdims = 0>(z) }"
#define QUANTISED(type, zero)                                                                      \
    "g (" type "[2] x) => (float[2] y) <float s = {1}, " type " z = {" zero                        \
    "}> { y = DequantizeLinear(x, s, z) }"
#define SAMPLED(mode)                                                                              \
    "g (float[1,1,2,2] x, float[1,2,2,2] g) => (float[1,1,2,2] y) { y = GridSample<" mode          \
    ">(x, g) }"
#define COLLECTED(trips)                                                                           \
    "g (float[2] x, int64 n, bool t) => (float[?,2] y) { y = Loop(" trips                          \
    ", t)<body = b (int64 i, bool c) => (bool d, float[2] v) { d = Not(c) v = Neg(x) }> }"

static const struct {
    const char *target;
    int opset;
    const char *graph;
    const char *part; /* NULL if there is no error. */
} cases[] = {
    {CV4, 17, "g (float[N,3,H,W] x) => (float[?,?,?,?] y) { r = Relu(x) " RESHAPED,
     "refuses Shape"},
    {CV4, 17, "g (float[N,3,H,W] x) => (float[?,?,?,?] y) { r = Mul(x, x) " RESHAPED, NULL},
    {CV4, 17, "g (float[N,3,4,4] x) => (float[?,?,?,?] y) { r = Relu(x) " RESHAPED, NULL},
    {CV4, 17, "g (float[N,3] x) => (float[?,?] y) { r = Relu(x) " RESHAPED, "refuses Shape"},
    {CV5, 17, "g (float[N,3] x) => (float[?,?] y) { r = Relu(x) " RESHAPED, NULL},
    {"opencv-dnn@4.99", 17, "g (float[N,3] x) => (float[?,?] y) { r = Relu(x) " RESHAPED, NULL},
    {CV4, 17,
     "g (float[N,1,H,W] x) => (float[?,1] y) <float[1,1] w = {2}> { p = GlobalAveragePool(x) f = "
     "Flatten(p) y = Gemm(f, w) }",
     "refuses Gemm"},
    {CV4, 17, MAPS "{ f = Flatten<axis = 4>(x) s = Shape(x) y = Reshape(f, s) }", "below the rank"},
    {CV4, 17, "g (float[2,2] x, int64[2] s) => (float[?,?] y) { y = Reshape(x, s) }",
     "input 1 (shape) must not be computed from the input data"},
    {CV5, 17, GELU("m = Mul(h, a) y = Mul(x, m)"), "crashes on a GELU"},
    {CV5, 17, GELU("m = Mul(x, a) y = Mul(m, h)"), NULL},
    {CV5, 17,
     MAPS "{ p = GlobalAveragePool(x) h = HardSigmoid<alpha = 0.16666667, beta = 0.5>(p) y = "
          "Mul(h, x) }",
     "for a HardSwish"},
    {CV5, 17, MAPS "{ h = HardSigmoid<alpha = 0.16666667, beta = 0.5>(x) y = Mul(h, x) }", NULL},
    {CV4, 17,
     MAPS
     "{ y = AveragePool<kernel_shape = [3, 3], pads = [1, 1, 1, 1], count_include_pad = 1>(x) }",
     "counts the padding"},
    {CV4, 17, MAPS "{ y = AveragePool<kernel_shape = [3, 3], pads = [1, 1, 1, 1]>(x) }", NULL},
    {CV5, 17,
     "g (float[1,1,4] x) => (float[1,1,4] y) <float[1,1,1] w = {2}, float[1] s = {1}> { c = "
     "Conv(x, w) y = InstanceNormalization(c, s, s) }",
     "is an image"},
    {CV5, 17,
     MAPS
     "<float[2,2,1,1] w = {1, 2, 3, 4}> { p = GlobalAveragePool(x) c = Conv(x, w) y = Add(c, p) }",
     "cannot broadcast"},
    {CV5, 17,
     MAPS
     "<float[2,2,1,1] w = {1, 2, 3, 4}> { c = Conv(x, w) p = GlobalAveragePool(x) y = Add(c, p) }",
     NULL},
    {CV5, 11, MAPS "{ y = Softmax<axis = 1>(x) }", "along one axis"},
    {CV5, 11, MAPS "{ y = Softmax<axis = -1>(x) }", NULL},
    {"openvino", 17, BRANCHES("Squeeze"), "different ranks"},
    {"openvino", 17, BRANCHES("Abs"), NULL},
    {"openvino", 17,
     "g (float[N,1] x) => (float y) { s = Squeeze(x) y = ReduceSum<keepdims = 0>(s) }",
     "refuses Squeeze"},
    {"openvino", 17, "g (float[2,2] x) => (float y) { y = Det(x) }", "has no operator Det"},
    {"openvino", 17, "g (float[2,2] x) => (float[2,2] y) { d = Det(x) y = Neg(x) }", NULL},
    {"nnef", 13, "g (float[-1,2] x) => (float[-1,2] y) { y = Neg(x) }", NULL},
    {"tensorrt@8.2", 13, QUANTISED("int8", "3"), "symmetrically"},
    {"tensorrt@10.7", 13, QUANTISED("int32", "0"), "cannot dequantise int32"},
    {"tensorrt@10.7", 13, QUANTISED("int8", "0"), NULL},
    {"tensorrt@11.4", 13, "g (float[2] x) => (uint8[2] y) { y, s, z = DynamicQuantizeLinear(x) }",
     "QDQ form"},
    {"tensorrt@10.15", 24, "g (float[2] x) => (float[2] y) { y = Swish(x) }",
     "has no operator Swish"},
    {"tensorrt@11.0", 24, "g (float[2] x) => (float[2] y) { y = Swish(x) }", NULL},
    {"tensorrt@11.1", 20, SAMPLED("mode = \"linear\""), "old names"},
    {"tensorrt@11.1", 16, SAMPLED("mode = \"bilinear\""), NULL},
    {"tensorrt@11.0", 16, COLLECTED("\"\""), "needs a trip count"},
    {"tensorrt@11.0", 16, COLLECTED("n"), NULL},
    {"tensorrt", 16,
     "g (float[2,2] x) => (float[2,2] y) { y = Scan<num_scan_inputs = 1, body = b (float[2] u) => "
     "(float[2] v) { v = Neg(u) }>(x) }",
     "carried from step"},
    {"tensorrt@10.6", 13, "g (float[2] x, int64[1] a) => (float[?,?] y) { y = Unsqueeze(x, a) }",
     "input 1 (axes) must be a stored constant"},
};

START_TEST(each_limit_needs_its_cause)
{
    const char *said = check_text(model_at(cases[_i].opset, cases[_i].graph),
                                  formatted("'targets': ['%s']", cases[_i].target));
    const char *errors = strstr(said, "error[");

    if (cases[_i].part)
        assert_contains(errors ? errors : "", cases[_i].part);
    else
        ck_assert_pstr_eq(errors, NULL);
}
END_TEST

SUITE(surveys)
{
    ADD_TABLE(each_limit_needs_its_cause, cases);
}
