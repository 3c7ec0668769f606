/* OpenCV's importer and fusions. Each model here was run in the release that it names. */
#include "harness.h"

#define CV4 "opencv-dnn@4.13"
#define CV5 "opencv-dnn@5.0"
#define ROWS "g (float[2,3] x) => (float[?,?] y) "
#define CUBE "g (float[2,3,4] x) => (float[?,?,?] y) "
#define FREE_IMAGE "g (float[N,1,H,W] x) => (float[?,?,?,?] y) "
#define HALVED(pads)                                                                               \
    FREE_IMAGE "<float[1,1,1,1] w = {2}, float[4] s = {1, 1, 2, 2}> { c = Conv<strides = [2, 2], " \
               "pads = [" pads                                                                     \
               "]>(x, w) u = Resize<mode = \"nearest\", nearest_mode = \"floor\", "                \
               "coordinate_transformation_mode = \"asymmetric\">(c, \"\", s) y = Concat<axis = "   \
               "1>(u, x) }"
#define UNBIASED(name) name "1 = MatMul(x, w) "
#define BIASED(name) name "0 = MatMul(x, w) " name "1 = Add(" name "0, b) "
#define HEADS(name, order)                                                                         \
    name "2 = Reshape(" name "1, heads) " name " = Transpose<perm = [0, 2, " order "]>(" name "2)" \
         " "
#define ATTENTION(project, tail)                                                                   \
    "g (float[1,3,2] x) => (float[?,?,?] y) <float[2,2] w = {1, 2, 3, 4}, float[2] b = {1, 2}, "   \
    "float r = {2}, int64 i = {2}, int64[1] a = {0}, int64[2] head = {1, 3}, int64[4] heads = "    \
    "{1, 3, 2, 1}, int64[3] whole = {1, 3, 2}> { " project("q") HEADS("q", "1, 3") project("k")    \
        HEADS("k", "3, 1") project("v")                                                            \
            HEADS("v", "1, 3") "s = MatMul(q, k) d = Div(s, r) p = Softmax(d) m = MatMul(p, v) "   \
                               "t = Transpose<perm = [0, 2, 1, 3]>(m) " tail " }"
#define QUANTISED(gemm)                                                                            \
    "g (float[2,2] x) => (float[2,2] y) <float s = {0.1}, int8 z = {0}, int8[2,2] w = {1, 2, 3, "  \
    "4}, int32[2] c = {1, 2}, float[2] f = {1, 2}> { q = QuantizeLinear(x, s, z) a = "             \
    "DequantizeLinear(q, s, z) b = DequantizeLinear(w, s, z) " gemm                                \
    " r = QuantizeLinear(g, s, z) y = DequantizeLinear(r, s, z) }"
#define GROUP_NORM(start)                                                                          \
    "g (float[1,4,2,2] x) => (float[?,?,?] y) <int64[3] flat = {1, 4, 4}, int64[3] groups = {0, "  \
    "2, -1}, float[2] one = {1, 1}, float[2] zero = {0, 0}, float[4,1] w = {1, 2, 3, 4}> { " start \
    " g = Reshape(f, groups) n = InstanceNormalization(g, one, zero) r = Reshape(n, flat) m = "    \
    "Mul(r, w) a = Add(m, w) y = Transpose<perm = [0, 2, 1]>(a) }"
#define WIDENED(attributes)                                                                        \
    "g (float[1,1,2,2] x) => (float[?,?,?,?] y) <float[1,1,3,3] w = {1, 2, 3, 4, 5, 6, 7, 8, 9}> " \
    "{ y = ConvTranspose<strides = [2, 2], " attributes ">(x, w) }"
#define SCALED_BY_SIZE "s = Shape(x) g = Gather(s, i) c = Cast<to = 1>(g) y = Mul(x, c) }"

static const struct {
    const char *target, *graph;
    const char *part; /* NULL if there is no error. */
} cases[] = {
    /* Shapes. */
    {CV4, ROWS "<float[3] b = {1, 2, 3}> { c = Identity(b) y = Add(x, c) }", "do not fit"},
    {CV4, ROWS "<float[3] b = {1, 2, 3}> { y = Add(x, b) }", NULL},
    {CV4, ROWS "<float[3,1] w = {1, 2, 3}, float[1] b = {1}> { p = MatMul(x, w) y = Add(b, p) }",
     NULL},
    {CV4,
     "g (float[2,4,3] x) => (float[?,?] y) <int64[1] m = {-1}> { n = Shape<end = 1>(x) s = "
     "Concat<axis = 0>(n, m) r = Reshape(x, s) y = Transpose<perm = [1, 0]>(r) }",
     "refuses Transpose"},
    {CV4, CUBE "{ s = Shape<start = 1>(x) y = Expand(x, s) }", NULL},
    {CV4, ROWS "<int64[1] m = {-1}, int64[1] e = {-9}> { y = Slice(x, m, e, m, m) }",
     "a step of -1"},
    {CV4,
     ROWS "<int64[1] m = {-1}, int64[1] e = {0}, int64[1] s = {2}, int64[1] t = {-2}> { y = "
          "Slice(x, s, e, m, t) }",
     NULL},
    {CV4, WIDENED("pads = [1, 1, 1, 1], output_padding = [1, 1]"), NULL},
    {CV4, WIDENED("auto_pad = \"VALID\", output_shape = [6, 6]"), "in output_shape"},
    {CV5, WIDENED("auto_pad = \"SAME_UPPER\", output_shape = [4, 4]"), "in output_shape"},
    {CV5, WIDENED("auto_pad = \"SAME_LOWER\", output_shape = [4, 4]"), "in output_shape"},

    /* Constants. */
    {CV4, ROWS "<float[1,3] b = {1, 2, 3}> { c = Neg(b) y = Add(x, c) }", "to a constant"},
    {CV4, ROWS "<float[1,3] b = {1, 2, 3}> { c = Exp(b) y = Add(x, c) }", NULL},
    {CV4, ROWS "<float b = {2}> { c = Sqrt(b) y = Add(x, c) }", "on a scalar"},
    {CV4, ROWS "<int64[2] i = {0, 1}> { j = Identity(i) y = Gather(x, j) }", "rank of indices"},
    {CV4, ROWS "<int64[2] i = {0, 1}> { y = Gather(x, i) }", NULL},
    {CV4,
     ROWS "<int64[2] i = {1, 0}, int64[2] k = {2, 2}> { g = Gather(x, i) s = Add(i, k) y = "
          "Reshape(g, s) }",
     "made a layer"},
    {CV4,
     ROWS "<float[1,3] b = {1, 2, 3}> { c = Concat<axis = 0>(x, b) y = Concat<axis = 0>(c, b) }",
     "cannot share"},
    {CV4, ROWS "<float[3] b = {1, 2, 3}> { c = Add(x, b) y = LayerNormalization(c, b, b) }",
     "cannot share"},
    {CV4, ROWS "<int64[1] i = {1}, int64[1] z = {0}> { g = Gather(x, i) y = Slice(g, z, i, i) }",
     "cannot share"},
    {CV4, ROWS "<float[1,3] b = {1, 2, 3}> { c = Add(x, b) y = Mul(c, b) }", NULL},
    {CV4,
     ROWS "<int64 a = {0}, int64 n = {3}, int64 d = {1}> { r = Range(a, n, d) s = Add(r, d) f = "
          "Cast<to = 1>(s) y = Add(x, f) }",
     "two types"},

    /* Fusions. */
    {CV4, ROWS "<float[1,3] b = {1, 2, 3}> { y = Concat<axis = 0>(b, x) }", "straight into"},
    {CV4, ROWS "<float[2,1] b = {1, 2}> { y = Concat<axis = 1>(b, x) }", NULL},
    {CV4, CUBE "{ n = ReduceL2<axes = [2]>(x) y = Div(x, n) }", "every axis from 1"},
    {CV4, CUBE "{ n = ReduceL2<axes = [1]>(x) y = Div(x, n) }", NULL},
    {CV4,
     ROWS "{ i = Constant<value = int64[1] {1}>() g = Gather<axis = 1>(x, i) y = Cast<to = 1>(g) }",
     "forgets the axis"},
    {CV5, ROWS "{ i = Constant<value = int64 {1}>() " SCALED_BY_SIZE, "drops a Cast"},
    {CV5, ROWS "<int64 i = {1}> { " SCALED_BY_SIZE, NULL},
    {CV5, ATTENTION(UNBIASED, "y = Reshape(t, whole)"), "needs a bias"},
    {CV5, ATTENTION(BIASED, "y = Reshape(t, whole)"), NULL},
    {CV5,
     ATTENTION(BIASED, "h = Shape(k1) n = Gather(h, i) o = Mul(n, i) e = Div(o, i) u = "
                       "Unsqueeze(e, a) c = Concat<axis = 0>(head, u) y = Reshape(t, c)"),
     "drops a Shape"},
    {CV5, QUANTISED("d = DequantizeLinear(c, s) g = Gemm(a, b, d)"), "this bias"},
    {CV5, QUANTISED("g = Gemm(a, b, f)"), NULL},
    {CV5, GROUP_NORM("f = Reshape(x, flat)"), "loses the Reshape"},
    {CV5, GROUP_NORM("e = Reshape(x, flat) f = Relu(e)"), NULL},
};

START_TEST(each_fault_is_found_and_mended)
{
    write_model("m.onnx", model_at(17, cases[_i].graph));

    const char *said = run_shell("onnxlint-client check m.onnx --target %s", cases[_i].target).out;
    const char *errors = strstr(said, "error[");

    if (!cases[_i].part) {
        ck_assert_pstr_eq(errors, NULL);
        return;
    }
    assert_contains(errors ? errors : "", cases[_i].part);
    shell("onnxlint-client fix m.onnx -o out.onnx --target %s", cases[_i].target);
    shell("onnxlint-client check out.onnx --target %s", cases[_i].target);
}
END_TEST

/* A free size is 0 as it reads the model, and a padded window makes something of that. */
START_TEST(free_sizes_go_through_a_convolution)
{
    const char *options = "'targets': ['" CV4 "']";

    assert_contains(check_text(model_at(17, HALVED("1, 1, 0, 0")), options), "refuses Concat");
    ck_assert_pstr_eq(strstr(check_text(model_at(17, HALVED("0, 0, 0, 0")), options), "refuses"),
                      NULL);
}
END_TEST

#define PLANE(sizes) "g (float[1,1," sizes "] x) => (float[?,?,?,?] y) "
#define SAME(sizes, side, attributes)                                                              \
    PLANE(sizes)                                                                                   \
    "<float[1,1,3,1] w = {1, 2, 3}> { y = Conv<auto_pad = \"SAME_" side "\", " attributes          \
    ">(x, w) }"
#define RESIZED(scale, attributes, operands)                                                       \
    PLANE("8,8")                                                                                   \
    "<float[4] s = {1, 1, 1, " scale "}> { y = Resize<" attributes ">(" operands ") "              \
    "}"
#define LINEAR "mode = \"linear\""

/* Each verdict was confirmed in the release. */
static const struct {
    const char *target;
    int opset;
    const char *graph, *part;
} other_results[] = {
    {CV5, 13, SAME("8,8", "UPPER", "strides = [2, 2]"), "shifts these windows"},
    {CV5, 13, SAME("9,8", "UPPER", "strides = [2, 2]"), "no findings"},
    {CV5, 13, SAME("h,8", "UPPER", "strides = [2, 2]"), "at some sizes"},
    {CV5, 13, SAME("h,8", "LOWER", "strides = [2, 2]"), "no findings"},
    {CV5, 13, SAME("8,8", "UPPER", "dilations = [2, 2]"), "shifts these windows"},
    {CV4, 13, SAME("8,8", "UPPER", "strides = [2, 2]"), "no findings"},
    {CV4, 13, SAME("8,8", "LOWER", "strides = [2, 2]"), "shifts these windows"},
    {CV4, 13, SAME("8,8", "LOWER", "strides = [1, 1]"), "no findings"},
    {CV4, 13, SAME("9,8", "UPPER", "strides = [4, 4]"), "shifts these windows"},
    {CV4, 13, SAME("8,8", "UPPER", "dilations = [2, 2]"), "shifts these windows"},
    {CV5, 10, RESIZED("0.5", LINEAR, "x, s"), "as opset 10 does"},
    {CV5, 10, RESIZED("0.5", "mode = \"nearest\"", "x, s"), "no findings"},
    {CV5, 18, RESIZED("0.5", LINEAR ", antialias = 1", "x, , s"), "does not smooth"},
    {CV5, 18, RESIZED("2", LINEAR ", antialias = 1", "x, , s"), "no findings"},
    {CV5, 18, RESIZED("0.5", LINEAR, "x, , s"), "no findings"},
    {CV4, 18, RESIZED("0.5", LINEAR, "x, , s"), "coordinate_transformation_mode"},
    {CV5, 14,
     "g (float[4,2,1] x, int32[2] n) => (float[?,?,?,?] y) <float[1,3,1] w = {1, 2, 3}> "
     "{ y = GRU<hidden_size = 1, linear_before_reset = 1>(x, w, w, , n) }",
     "shorter than the longest"},
};

START_TEST(other_results_are_told)
{
    write_model("m.onnx", model_at(other_results[_i].opset, other_results[_i].graph));
    assert_contains(
        run_shell("onnxlint-client check m.onnx --target %s", other_results[_i].target).out,
        other_results[_i].part);
}
END_TEST

START_TEST(pads_are_written_out_at_free_sizes_where_they_do_not_vary)
{
    write_model("m.onnx", model_at(13, SAME("h,w", "UPPER", "dilations = [2, 2]")));
    shell("onnxlint-client fix m.onnx -o out.onnx --target " CV5);
    assert_contains(run_shell("onnxlint-client print out.onnx").out, "[2, 0, 2, 0]");
}
END_TEST

SUITE(opencv)
{
    ADD_TABLE(other_results_are_told, other_results);
    tcase_add_test(tc, pads_are_written_out_at_free_sizes_where_they_do_not_vary);
    ADD_TABLE(each_fault_is_found_and_mended, cases);
    tcase_add_test(tc, free_sizes_go_through_a_convolution);
}
