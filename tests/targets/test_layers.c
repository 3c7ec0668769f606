/* Everyday layers that a runtime gets wrong. Each verdict was confirmed in the release. */
#include "harness.h"

#define CV4 "opencv-dnn@4.13"
#define CV5 "opencv-dnn@5.0"
#define ORT "onnxruntime@1.26"
#define VINO "openvino@2026.4"

#define LAYER(input, stored, output, node)                                                         \
    "g (float[" input "] x) => (float[" output "] y) <" stored "> { " node " }"
#define SLOPES(input, slopes) LAYER(input, "float[" slopes "] s = {1, 2}", input, "y = PRelu(x, s)")
#define CEILED(op, width, attributes)                                                              \
    LAYER("1,1,4," width, "", "?,?,?,?",                                                           \
          "y = " op "<kernel_shape = [2, 2], ceil_mode = 1, " attributes ">(x)")
#define SCALED(width, scale)                                                                       \
    LAYER(                                                                                         \
        "1,1,4," width, "float[4] s = {1, 1, 1, " scale "}", "?,?,?,?",                            \
        "y = Resize<mode = \"linear\", coordinate_transformation_mode = \"half_pixel\">(x, , s)")
#define NORMED(scale, axis)                                                                        \
    LAYER("3,2", "float[" scale "] s = {1, 2}", "3,2",                                             \
          "y = LayerNormalization<axis = " axis ">(x, s)")
#define GATHERED(input)                                                                            \
    LAYER(input, "int64[1,2] i = {0, 1}", "1,2", "y = GatherElements<axis = 1>(x, i)")
#define HALVES(input, axis)                                                                        \
    LAYER(input, "", "?,?",                                                                        \
          "a, b = Split<axis = " axis ", num_outputs = 2>(x) y = Concat<axis = 1>(b, a)")
#define TOP(k) LAYER("2,3", "int64[1] k = {" k "}", "?,?", "y, i = TopK(x, k)")
#define BATCHED(input) LAYER(input, "float[2,1,1] w = {1, 2}", "?,?,?,?", "y = MatMul(x, w)")
#define DILATED(gap)                                                                               \
    LAYER("1,1,w", "float[1,1,2] k = {1, 2}", "?,?,?",                                             \
          "y = Conv<auto_pad = \"SAME_UPPER\", dilations = [" gap "]>(x, k)")
#define LINE(width)                                                                                \
    LAYER("1,1," width, "float[1,1,2] w = {1, 2}", "?,?,?",                                        \
          "y = Conv<kernel_shape = [2], strides = [2], pads = [0, 1]>(x, w)")
#define SPREAD(kernel)                                                                             \
    LAYER("1,1,4,6", "", "?,?,?,?",                                                                \
          "y = MaxPool<kernel_shape = [2, " kernel "], dilations = [1, 2]>(x)")
#define UPSCALED(batch)                                                                            \
    LAYER(batch ",1,4", "float[1,1,3] w = {1, 2, 3}", "?,?,?",                                     \
          "y = ConvTranspose<auto_pad = \"SAME_UPPER\", strides = [2]>(x, w)")
#define SPECTRUM(length)                                                                           \
    LAYER("1,4,1", "int64 n = {" length "}", "?,?,?", "y = DFT<onesided = 1>(x, n)")
#define NEAREST(width, scale, placement)                                                           \
    LAYER("1,1,4," width, "float[4] s = {1, 1, 1, " scale "}", "?,?,?,?",                          \
          "y = Resize<mode = \"nearest\", coordinate_transformation_mode = \"" placement           \
          "\">(x, , s)")
#define PAIRS "<kernel_shape = [2, 2], strides = [2, 2]>"
#define UNPOOLED(planes)                                                                           \
    LAYER(planes ",4,4", "", "?,?,?,?", "p, i = MaxPool" PAIRS "(x) y = MaxUnpool" PAIRS "(p, i)")
#define INDEXED(planes)                                                                            \
    "g (float[" planes ",4,4] x) => (float[?,?,?,?] y, int64[?,?,?,?] i) { y, i = MaxPool" PAIRS   \
    "(x) }"
#define STACKED(rows) LAYER(rows ",1", "float[2,1,1] w = {1, 2}", "?,?,?", "y = MatMul(x, w)")
#define BOTH_WAYS(batch, state)                                                                    \
    LAYER("2," batch ",1",                                                                         \
          "float[2,3,1] w = {1, 2, 3, 4, 5, 6}, float[2,3,1] r = {6, 5, 4, 3, 2, 1}, "             \
          "float[2,6] b = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}, float[2," batch ",1] h = {" state  \
          "}",                                                                                     \
          "?,?,?,?",                                                                               \
          "y = GRU<hidden_size = 1, direction = \"bidirectional\", "                               \
          "linear_before_reset = 1>(x, w, r, b, , h)")
#define CONVOLVED(rest)                                                                            \
    LAYER("1,2,4,4", "float[2,2,1,1] w = {1, -2, 3, -4}, float[2] s = {2, 3}", "?,?,?,?",          \
          "c = Conv<kernel_shape = [1, 1]>(x, w) " rest)
#define NORMED_AFTER(op) CONVOLVED("a = " op "(c) y = BatchNormalization(a, s, s, s, s)")
#define POOLED_BEFORE(activation) CONVOLVED("p = MaxPool<kernel_shape = [2, 2]>(c) " activation)
#define GROUPED(count, scale)                                                                      \
    LAYER("1,4,2,2",                                                                               \
          "int64[3] g = {0, 2, -1}, int64[4] all = {1, 4, 2, 2}, float[2] one = {1, 1}, "          \
          "float[2] zero = {0, 0}, float[" count ",1,1] w = {" scale "}",                          \
          "?,?,?,?",                                                                               \
          "f = Reshape(x, g) n = InstanceNormalization(f, one, zero) r = Reshape(n, all) "         \
          "m = Mul(r, w) y = Add(m, w)")
#define REPEATED(input, sizes) LAYER(input, "int64[2] t = {" sizes "}", "?,?", "y = Expand(x, t)")

static const struct {
    const char *target, *graph;
    const char *part; /* NULL if it passes. */
    bool is_mended;
} cases[] = {
    {CV4, SLOPES("1,3,4,2", "2"), "those of the channels", true},
    {CV5, SLOPES("1,2,4,4", "2,1,1"), NULL, false},
    {CV5, SLOPES("1,1,2", "1,2"), NULL, false},
    {VINO, SLOPES("1,2,4,2", "2"), "which are as many", true},
    {VINO, SLOPES("1,3,4,2", "2"), NULL, false},
    {CV5, CEILED("MaxPool", "6", "strides = [3, 3]"), "starts after the input", true},
    {CV5, CEILED("MaxPool", "7", "strides = [3, 3]"), NULL, false},
    {CV5, CEILED("MaxPool", "w", "strides = [3, 3]"), "starts after the input", false},
    {CV5, CEILED("MaxPool", "w", "strides = [2, 2]"), NULL, false},
    {CV4, CEILED("MaxPool", "6", "strides = [3, 3]"), "starts after the input", true},
    {CV4, CEILED("MaxPool", "5", "strides = [2, 2], pads = [1, 1, 1, 1]"), NULL, false},
    {VINO, CEILED("MaxPool", "5", "strides = [2, 2], pads = [1, 1, 1, 1]"), "starts after", true},
    {CV5, CEILED("AveragePool", "5", "strides = [2, 2], count_include_pad = 1"), "whole kernel",
     true},
    {CV5, CEILED("AveragePool", "6", "strides = [2, 2], count_include_pad = 1"), NULL, false},
    {ORT, CEILED("AveragePool", "5", "strides = [2, 2], count_include_pad = 1"), "whole kernel",
     true},
    {"onnxruntime@1.24", CEILED("AveragePool", "5", "strides = [2, 2], count_include_pad = 1"),
     NULL, false},
    {ORT, DILATED("2"), "dilated kernel", true},
    {ORT, DILATED("1"), NULL, false},
    {ORT,
     LAYER("1,1,8", "", "?,?,?",
           "y = MaxPool<kernel_shape = [3], dilations = [2], auto_pad = \"SAME_UPPER\">(x)"),
     "no dilation", true},
    {CV5, SCALED("5", "0.5"), "ratio of the sizes", true},
    {CV5, SCALED("6", "0.5"), NULL, false},
    {CV5, SCALED("w", "0.5"), "ratio of the sizes", false},
    {CV5, SCALED("w", "2"), NULL, false},
    {CV5,
     LAYER("1,1,4,w", "float[4] s = {1, 1, 1, 0.5}", "?,?,?,?",
           "d = Concat<axis = 3>(x, x) y = Resize<mode = \"linear\">(d, , s)"),
     NULL, false},
    {CV5, NORMED("2", "0"), "just the axes", true},
    {CV5, NORMED("2", "1"), NULL, false},
    {VINO, NORMED("2", "0"), "as many elements", true},
    {VINO, NORMED("1,2", "0"), NULL, false},
    {VINO, GATHERED("2,3"), "as long as its data", false},
    {VINO, GATHERED("1,3"), NULL, false},
    {CV4, HALVES("2,5", "1"), "parts of one length", true},
    {CV4, HALVES("2,6", "1"), NULL, false},
    {VINO, HALVES("2,5", "-1"), "parts of one length", true},
    {VINO, HALVES("2,5", "1"), NULL, false},
    {CV4, TOP("3"), "cannot sort", false},
    {CV4, TOP("2"), NULL, false},
    {CV5, BATCHED("3,2,4,1"), "stored batch", false},
    {CV5, BATCHED("1,2,4,1"), NULL, false},
    {CV4, LINE("5"), "two ends differently", true},
    {CV4, LINE("6"), NULL, false},
    {CV4, NEAREST("4", "3", "asymmetric"), "other neighbours", true},
    {CV4, NEAREST("w", "3", "asymmetric"), "other neighbours", false},
    {CV4, NEAREST("w", "2", "asymmetric"), NULL, false},
    {CV4, NEAREST("4", "0.5", "half_pixel"), "other neighbours", true},
    {CV4, NEAREST("3", "0.34", "half_pixel"), NULL, false},
    {CV5, NEAREST("5", "0.7", "asymmetric"), "other neighbours", true},
    {CV5, NEAREST("4", "3", "half_pixel_symmetric"), "other neighbours", true},
    {CV5, NEAREST("w", "3", "half_pixel"), NULL, false},
    {CV4, UNPOOLED("2,1"), "only a batch of 1", false},
    {CV4, UNPOOLED("1,3"), NULL, false},
    {CV5, UNPOOLED("1,3"), "within each channel", false},
    {CV5, UNPOOLED("1,1"), NULL, false},
    {CV5, INDEXED("2,1"), "start again in each sample", false},
    {CV5, INDEXED("1,3"), NULL, false},
    {VINO, STACKED("n"), "for one matrix", true},
    {VINO, STACKED("3"), NULL, false},
    {CV4, BOTH_WAYS("2", "0, 0, 0, 0"), "only a batch of 1", true},
    {CV4, BOTH_WAYS("1", "0, 0"), NULL, false},
    {CV5, NORMED_AFTER("Tanh"), "swaps the two", true},
    {CV5, NORMED_AFTER("Relu"), NULL, false},
    {VINO, POOLED_BEFORE("y = Abs(p)"), "as part of the Conv", true},
    {VINO, POOLED_BEFORE("g = Sigmoid(p) y = Mul(p, g)"), "as part of the Conv", true},
    {VINO, POOLED_BEFORE("y = Relu(p)"), NULL, false},
    {CV5, GROUPED("1", "2"), "for each channel", true},
    {CV5, GROUPED("4", "1, 2, 3, 4"), NULL, false},
    {CV4, REPEATED("1,1", "3, 1"), "last size is 1", true},
    {CV4, REPEATED("2", "2, 2"), "as a column", false},
    {CV4, REPEATED("1,2", "3, 2"), NULL, false},
    {CV4, SPREAD("2"), "ignores the dilations", false},
    {CV4, SPREAD("1"), NULL, false},
    {VINO, UPSCALED("n"), "has a free size", true},
    {VINO, UPSCALED("1"), NULL, false},
    {VINO, SPECTRUM("6"), "above that of the signal", false},
    {VINO, SPECTRUM("4"), NULL, false},
    {CV5, LAYER("4,6", "", "?,?", "y, z = Split<num_outputs = 2>(x)"), "missing axis", true},
    {CV4, LAYER("2", "float[2] s = {1, 2}", "2", "y = LayerNormalization(x, s, x)"), "both stored",
     true},
};

#define CHECK "onnxlint-client check --select 'target-*' --fail-on warning --target %s "

START_TEST(each_fault_is_found_and_mended)
{
    write_model("m.onnx", model_at(19, cases[_i].graph));

    struct run run = run_shell(CHECK "m.onnx", cases[_i].target);
    assert_contains(run.out, cases[_i].part ? cases[_i].part : "no findings");
    if (cases[_i].is_mended) {
        shell("onnxlint-client fix m.onnx -o out.onnx --target %s", cases[_i].target);
        shell(CHECK "out.onnx", cases[_i].target);
    }
}
END_TEST

SUITE(layers)
{
    ADD_TABLE(each_fault_is_found_and_mended, cases);
}
