#include "results.h"

/* The result as text, once `check` has found nothing in it for the target. */
static const char *mended(const char *model, const char *target, const char *options)
{
    write_model("m.onnx", model);
    ck_assert_int_ne(
        run_shell("onnxlint-client check m.onnx --fail-on warning --target %s", target).status, 0);
    shell("onnxlint-client fix m.onnx -o out.onnx --target %s %s", target, options);
    shell("onnxlint-client check out.onnx --fail-on warning --target %s", target);
    return joined_text("out.onnx");
}

#define CV "opencv-dnn@4.13"
#define ROWS "g (float[2,4] x) => (float[2,4] y) "
#define IMAGE "g (float[1,1,2,2] x) => (float[1,1,?,?] y) "
#define HEADS "g (float[1,2,3,4] x, float[1,1,3,4] k) => (float[1,2,3,4] y) "

static const struct {
    const char *target;
    int opset;
    const char *graph, *part;
} cases[] = {
    /* Types. */
    {"onnxruntime", 17,
     "g (double[1,1,4] x) => (double[1,1,3] y) <double[1,1,2] w = {1, 2}> { y = Conv(x, w) }",
     "{1.0, 2.0} > { x_float = Cast <to = 1> (x)"},
    {"tensorrt@8.4", 17, "g (bool[2] x, int32[2] i) => (bool[2] y) { y = Gather(x, i) }",
     "y = Cast <to = 9>"},
    {CV, 17, ROWS "<bool[4] m = {1, 0, 1, 0}, float z = {0}> { y = Where(m, x, z) }",
     "{1.0, 0.0, 1.0, 0.0}"},
    {"tensorrt@8.6", 17,
     ROWS
     "<int32[4] q = {2, 4, 6, 8}, float s = {0.5}> { b = DequantizeLinear(q, s) y = Add(x, b) }",
     "b = {1.0, 2.0, 3.0, 4.0}"},

    /* Operands. */
    {"tensorrt", 14, ROWS "{ y = Trilu(x) }", "Trilu <upper = 1>"},
    {"openvino", 13,
     "g (float[1] x) => (float[1] y) <int64 n = {3}, bool t = {1}> { y, z = Loop(n, t, x, x)<body "
     "= b (int64 i, bool c, float[1] u, float[1] p) => (bool d, float[1] v, float[1] p) { d = "
     "Identity(c) v = Add(u, p) }> }",
     "= Identity (p"},
    {"tensorrt@7.0", 11,
     IMAGE
     "<float[0] roi = {}, float[4] s = {1, 1, 2, 2}> { y = Resize<coordinate_transformation_mode = "
     "\"asymmetric\", nearest_mode = \"floor\">(x, roi, s) }",
     "float[8] roi"},
    {"tensorrt@7.0", 11,
     IMAGE
     "<float[0] e = {}, int64[4] s = {1, 1, 4, 6}> { y = Resize<coordinate_transformation_mode = "
     "\"asymmetric\", nearest_mode = \"floor\">(x, e, e, s) }",
     "scales = {1.0, 1.0, 2.0, 3.0}"},
    {"nnef", 13,
     "g (float[2,4] x) => (float[2,2] y) <int64[1] i = {0}> { s = Shape(x) n = Gather(s, i) p = "
     "Concat<axis = 0>(n, n) a, b = Split<axis = 1>(x, p) y = Add(a, b) }",
     "p = {2, 2}"},
    {"nnef", 13, "g (float[2,3,4] x) => (float[2,3,4] y) { y = Softmax(x) }", "Softmax <axis = 2>"},
    {"nnef@1.0.5", 13,
     "g (float[1,2] x) => (float[1,2] y) { [\"/a/k\"] k = Constant<value = float[1,2] {1, 2}>() y "
     "= Add(x, k) }",
     "[_a_k]"},
    {CV, 17, ROWS "{ k = Constant<value_float = 2.0>() y = Mul(x, k) }", "2.0"},
    {CV, 17, ROWS "{ r = Exp(x) h = HardSigmoid<alpha = 0.16666667, beta = 0.5>(x) y = Mul(h, r) }",
     "HardSigmoid <alpha = 0.16666667> (x)"},
    {"onnxruntime@1.26", 17,
     "g (float[2,2] x, bool c) => (float[2,2] y) <float s = {0.5}> { y = If(c) <then_branch = t () "
     "=> (float[2,2] a) <uint8[2,2] q = {1, 2, 3, 4}> { w = DequantizeLinear(q, s) a = MatMul(x, "
     "w) }, else_branch = e () => (float[2,2] b) { b = Mul(x, s) }> }",
     "DequantizeLinear (q, s_"},

    /* Opsets. */
    {"onnxruntime@1.14", 20, ROWS "{ y = Gelu(x) }", "[\"\" : 18]"},
    {"onnxruntime", 6, ROWS "{ y = Mul(x, x) }", "[\"\" : 7]"},

    /* Other spellings. */
    {"nnef", 20, ROWS "{ y = Gelu<approximate = \"tanh\">(x) }", "Tanh"},
    {"nnef", 17, ROWS "<float[4] g = {1, 2, 3, 4}> { y = LayerNormalization(x, g) }",
     "ReduceMean <axes = [1]>"},
    {"nnef", 17, ROWS "{ y = Max(x, x, x) }", "y = Max"},
    {CV, 23, ROWS "<float[4] g = {1, 2, 3, 4}> { y = RMSNormalization(x, g) }", "Sqrt"},
    {CV, 23, HEADS "{ y = Attention<is_causal = 1>(x, k, k) }", "Softmax <axis = 3>"},
    {CV, 23,
     "g (float[1,2,3,4] x) => (float[1,2,3,4] y) <float[1,3,2] c = {1, 2, 3, 4, 5, 6}> { y = "
     "RotaryEmbedding(x, c, c) }",
     "{2, 3, 0, 1}"},
    {CV, 17,
     "g (float[1,4] x) => (float[1,7] y) <int64[4] p = {0, 2, 0, 1}> { y = Pad<mode = "
     "\"reflect\">(x, p) }",
     "{2, 1, 0, 1, 2, 3, 2}"},
    {CV, 17,
     IMAGE "<int64[4] s = {1, 1, 2, 5}> { y = Resize<mode = \"nearest\", nearest_mode = "
           "\"ceil\">(x, , , s) }",
     "{0, 1, 1, 1, 1}"},
    {CV, 17, IMAGE "<int64[4] s = {1, 1, 2, 4}> { y = Resize<mode = \"cubic\">(x, \"\", \"\", s) }",
     "MatMul"},
    {CV, 17,
     "g (float[1,1,4] x) => (float[1,1,4] y) <float[1,1,3] w = {1, 2, 3}> { y = Conv<pads = [2, "
     "0]>(x, w) }",
     "pads = [0, 2, 0, 0]"},
    {CV, 17,
     "g (float[2,1,1] x, float[1,1,1] h) => (float[1,1,1] y) <float[1,3,1] w = {1, 2, 3}> { s, y = "
     "GRU<hidden_size = 1>(x, w, w, \"\", \"\", h) }",
     "Sigmoid"},
    {CV, 17,
     "g (float[2] x) => (bool[2] y) { n = Neg(x) a = Less(x, n) b = IsNaN(x) y = Or(a, b) }",
     "Max"},
    {CV, 17, "g (float[3,3] x) => (float[3,3] y) { y = Trilu(x) }", "Where"},
    {CV, 17, "g (float[2,2] x) => (float[2,4] y) <int64[2] r = {1, 2}> { y = Tile(x, r) }",
     "{0, 1, 0, 1}"},
    {CV, 17,
     "g (float[2,3,4] x) => (float[2,3,4] y) <float e = {1e-6}, int64[3] s = {2, 3, 4}> { n = "
     "ReduceL2<axes = [-1]>(x) c = Clip(n, e) p = Expand(c, s) y = Div(x, p) }",
     "ReduceSum"},
    {CV, 17,
     "g (float[2,3,4,5] x) => (float[2] y) { y = ReduceMean<axes = [1, 2, 3], keepdims = 0>(x) }",
     "ReduceMean <axes = [1]> (x)"},
    {CV, 18,
     "g (float[2,2,2,2,2] x) => (float[2,1,1,1,1] y) <int64[4] a = {-1, 1, 2, 3}> { y = "
     "ReduceSumSquare(x, a) }",
     "Mul (x, x)"},
    {CV, 18,
     "g (float[2,4] x) => (float[1,1] y) <int64[2] a = {1, 0}> { y = "
     "ReduceMax<noop_with_empty_axes = 1>(x, a) }",
     "y = ReduceMax (x)"},
    {"opencv-dnn@5.0", 15,
     "g (float[1,2,2] x) => (float[1,2,2] y) <float[1,2,2] w = {1, 2, 3, 5}, float[2] p = {1, 1}> "
     "{ n, m, v = BatchNormalization<training_mode = 1>(w, p, p, p, p) y = Mul(x, n) }",
     "n = InstanceNormalization"},
    {"openvino", 11, "g (float[2,3,4] x) => (float[2,3,4] y) { y = Softmax(x) }", "Flatten"},
};

START_TEST(the_result_passes_for_the_target)
{
    assert_contains(mended(model_at(cases[_i].opset, cases[_i].graph), cases[_i].target, ""),
                    cases[_i].part);
}
END_TEST

START_TEST(free_sizes_are_fixed_and_folded)
{
    const char *model = model_at(
        17, "g (float[N,M] x) => (float[?,?] y) { s = Shape(x) e = Exp(x) y = Reshape(e, s) }");

    assert_contains(mended(model, CV, "--input-shape x=2,3"), "{ y = Exp (x) }");
}
END_TEST

START_TEST(functions_are_inlined)
{
    const char *model =
        "<ir_version: 8, opset_import: [\"\" : 17, \"my\" : 1]> " ROWS "{ y = my.F(x) } "
        "<domain: \"my\", opset_import: [\"\" : 17]> F (a) => (b) { b = Relu(a) }";

    assert_contains(mended(model, "openvino", ""), "y = Relu (x)");
}
END_TEST

/* A corner's window has 4 of its 9 elements inside, and one on an edge has 6. */
START_TEST(a_pool_that_skips_its_padding_is_scaled_at_the_border)
{
    const char *model = "<ir_version: 8, producer_name: \"pytorch\", opset_import: [\"\" : 17]> "
                        "g (float[1,1,3,3] x) => (float[1,1,3,3] y) "
                        "{ y = AveragePool<kernel_shape = [3, 3], pads = [1, 1, 1, 1]>(x) }";
    const char *factors = "{2.25, 1.5, 2.25, 1.5, 1.0, 1.5, 2.25, 1.5, 2.25}";

    assert_contains(mended(model, CV, ""), factors);
    assert_contains(mended(model, "opencv-dnn@5.0", ""), factors);
}
END_TEST

START_TEST(versions_are_lowered)
{
    const char *model =
        "<ir_version: 10, opset_import: [\"\" : 17, \"ai.onnx.ml\" : 5]> " ROWS "{ y = Relu(x) }";

    assert_contains(mended(model, "onnxruntime@1.17", ""),
                    "ir_version: 8, opset_import: [\"\" : 17] >");
}
END_TEST

static const char zipped[] =
    "<ir_version: 8, opset_import: [\"\" : 17, \"ai.onnx.ml\" : 1]> g (float[1,2] x) => "
    "(seq(map(int64, float)) y) "
    "{ p = Softmax(x) y = ai.onnx.ml.ZipMap<classlabels_int64s = [3, 7]>(p) }";

START_TEST(the_interface_changes_only_with_unsafe)
{
    assert_contains(mended(zipped, CV, "--unsafe"), "( float[1,2] y )");
    ck_assert_int_eq(run_shell("onnxlint-client fix m.onnx -o safe.onnx --target " CV).status, 1);
    assert_contains(joined_text("safe.onnx"), "ZipMap");

    const char *wide = model_at(17, "g (int64[2] x) => (float[2] y) { y = Cast<to = 1>(x) }");
    assert_contains(mended(wide, "tensorrt@8.6", "--unsafe"), "( int32[2] x )");
}
END_TEST

static const struct {
    const char *target, *graph;
} hopeless[] = {
    /* It has a stride too many, and no spelling may guess which. */
    {CV, "g (float[1,1,5] x) => (float[?,?,?] y) <float[1,1,2] w = {1, 2}> "
         "{ y = ConvTranspose<kernel_shape = [2], strides = [2, 1]>(x, w) }"},
    /* Products of integers do not fit a float. */
    {"tensorrt@10.3", "g (int64[2,2] x) => (int64[2,2] y) { y = MatMul(x, x) }"},
    {"tensorrt@10.3", "g (float[2,2] x) => (float y) { y = Det(x) }"},
    {CV, "g (float[1,N] x) => (float[1,?] y) <int64[4] p = {0, 2, 0, 1}> { y = Pad<mode = "
         "\"reflect\">(x, p) }"},
};

START_TEST(what_cannot_be_mended_stays_and_is_reported)
{
    write_model("m.onnx", model_at(17, hopeless[_i].graph));
    ck_assert_int_eq(
        run_shell("onnxlint-client fix m.onnx -o out.onnx --target %s", hopeless[_i].target).status,
        1);
    ck_assert_str_eq(joined_text("out.onnx"), joined_text("m.onnx"));
}
END_TEST

SUITE(target)
{
    ADD_TABLE(the_result_passes_for_the_target, cases);
    tcase_add_test(tc, free_sizes_are_fixed_and_folded);
    tcase_add_test(tc, functions_are_inlined);
    tcase_add_test(tc, versions_are_lowered);
    tcase_add_test(tc, a_pool_that_skips_its_padding_is_scaled_at_the_border);
    tcase_add_test(tc, the_interface_changes_only_with_unsafe);
    ADD_TABLE(what_cannot_be_mended_stays_and_is_reported, hopeless);
}
