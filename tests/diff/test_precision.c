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
    ADD_TABLE(a_quantised_copy_gives_each_weights_error, quantised);
    tcase_add_test(tc, a_conversion_hides_no_other_change);
    tcase_add_test(tc, softmax_means_something_else_from_opset_13);
}
