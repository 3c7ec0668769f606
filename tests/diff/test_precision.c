#include "harness.h"

#define IO "g (float[1,2] x) => (float[1,2] y) "

static const char *diff_with(const char *graph)
{
    write_model(
        "a.onnx",
        model_at(21,
                 IO "<float[2,2] w = {1, 2, 3, 4.1}> { [m] t = MatMul(x, w) [r] y = Relu(t) }"));
    write_model("b.onnx", model_at(21, graph));
    return run_shell("onnxlint-client diff a.onnx b.onnx").out;
}

static const char *const quantised[] = {
    IO "<int8[2,2] q = {1, 2, 3, 4}, float s = {1}> { v = DequantizeLinear(q, s) "
       "[m] t = MatMul(x, v) k = QuantizeLinear(t, s) d = DequantizeLinear(k, s) [r] y = Relu(d) }",
    IO "<uint8[2,2] q = {2, 1, 4, 2}, float[2] s = {1, 2}, uint8[2] z = {1, 0}> { "
       "v = DequantizeLinear<axis = -1>(q, s, z) [m] t = MatMul(x, v) [r] y = Relu(t) }",
    IO "<int8[2,2] q = {2, 4, 3, 4}, float[2,1] s = {0.5, 1}> { "
       "v = DequantizeLinear<block_size = 2>(q, s) [m] t = MatMul(x, v) [r] y = Relu(t) }",
};

START_TEST(a_quantised_copy_gives_each_weights_error)
{
    const char *text = diff_with(quantised[_i]);

    assert_contains(text, "Error of 1 weight\n  error  at most  weight\n   1.8%      0.1  w\n");
    assert_contains(text, "only follow from the change of precision");
    assert_lacks(text, "Nodes");
    assert_lacks(text, "Weights");
}
END_TEST

#define WIDE "g (float[1,18] x) => (float[1,2] y) "
#define NBITS(inputs)                                                                              \
    "{ y = com.microsoft.MatMulNBits<K = 18, N = 2, bits = 4, block_size = 16>(" inputs ") }"
/* Two columns of two blocks, of which the second has two elements. */
#define PACKED                                                                                     \
    "uint8[2,2,8] q = {169, 136, 136, 136, 136, 136, 136, 136, 152, 0, 0, 0, 0, 0, 0, 0, "         \
    "135, 136, 136, 136, 136, 136, 136, 136, 138, 0, 0, 0, 0, 0, 0, 0}, float[4] s = {1, 2, 3, 4}"

static const struct {
    const char *graph, *want;
} blocked[] = {
    {WIDE "<" PACKED ">" NBITS("x, q, s"), "0.5  w\n"},
    {WIDE "<" PACKED ", uint8[2] z = {136, 120}>" NBITS("x, q, s, z"), "4.5  w\n"},
    {WIDE "<" PACKED ", float[4] z = {8, 7, 8, 8}>" NBITS("x, q, s, z"), " 2  w\n"},
    {WIDE "<" PACKED ", uint8[1] z = {136}>" NBITS("x, q, s, z"), "- w: float[18,2]"},
    {WIDE "<" PACKED ", float[2] b = {1, 2}>" NBITS("x, q, s, , , b"), "+ MatMulNBits y"},
};

START_TEST(a_packed_matrix_gives_its_error)
{
    const char *zeros =
        "0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ";

    write_model(
        "a.onnx",
        model_at(21,
                 formatted(WIDE
                           "<float[18,2] w = {1, -3, 2, 0, %s 0, 7.5, 2, 0}> { y = MatMul(x, w) }",
                           zeros)));
    write_model("b.onnx",
                formatted("<ir_version: 10, opset_import: [\"\" : 21, \"com.microsoft\" : 1]> %s",
                          blocked[_i].graph));
    assert_contains(run_shell("onnxlint-client diff a.onnx b.onnx").out, blocked[_i].want);
}
END_TEST

START_TEST(a_conversion_hides_no_other_change)
{
    const char *text =
        diff_with(IO "<float16[2,2] w = {15360, 16384, 16896, 31744}> { h = Cast<to = 10>(x) "
                     "[m] t = MatMul(h, w) f = Cast<to = 1>(t) [r] y = Abs(f) }");

    assert_contains(text, "Nodes\n  - Relu r\n  + Abs r\n");
    assert_contains(text, "not finite");
}
END_TEST

START_TEST(softmax_means_something_else_from_opset_13)
{
    write_model("a.onnx", model_at(12, IO "{ y = Softmax(x) }"));
    write_model("b.onnx", model_at(13, IO "{ y = Softmax(x) }"));
    assert_contains(run_shell("onnxlint-client diff a.onnx b.onnx").out,
                    "Softmax y: meaning over all axes");
}
END_TEST

SUITE(precision)
{
    ADD_TABLE(a_packed_matrix_gives_its_error, blocked);
    ADD_TABLE(a_quantised_copy_gives_each_weights_error, quantised);
    tcase_add_test(tc, a_conversion_hides_no_other_change);
    tcase_add_test(tc, softmax_means_something_else_from_opset_13);
}
