/* `fix --fp16`, and the repairs of converted models. Python's tests run the results. */
#include "base/buffer.h"
#include "fix/half/narrow.h"
#include "format/payload.h"
#include "results.h"

#include <math.h>

#define W "float[2,2] w = {1, 2, 3, 4}"
#define NORM_WEIGHTS "float[2] a = {1, 2}, float[2] b = {3, 4}, float e = {1e-5}"
#define NORM(from, to)                                                                             \
    "m = ReduceMean<axes = [-1]>(" from ") d = Sub(" from ", m) p = Mul(d, d) "                    \
    "v = ReduceMean<axes = [-1]>(p) t = Add(v, e) s = Sqrt(t) n = Div(d, s) k = Mul(n, a) " to     \
    " = Add(k, b) "

static const struct {
    const char *options, *graph, *want;
} rows[] = {
    {"--fp16", "g (float[N,2] x) => (float[N,2] y) <" W "> { m = MatMul(x, w) y = Relu(m) }",
     "float16[2,2] w = {15360, 16384, 16896, 17408} > { x_float16 = Cast <to = 10> (x) m = MatMul "
     "(x_float16, w) y_1 = Relu (m) y = Cast <to = 1> (y_1) }"},
    {"--fp16",
     "g (float[N,2] x) => (float[N,2] y) <" W
     ", float e = {1e-12}> { m = MatMul(x, w) s = Mul(m, m) "
     "r = ReduceMean<axes = [1]>(s) t = Add(r, e) q = Sqrt(t) n = Div(m, q) y = MatMul(n, w) }",
     "m_float = Cast <to = 1> (m) s = Mul (m_float, m_float) r = ReduceMean <axes = [1]> (s) t = "
     "Add (r, e) q = Sqrt (t) n = Div (m_float, q) n_float16 = Cast <to = 10> (n)"},
    {"--fp16 --input-range x=0..30000",
     "g (float[N,2] x) => (float[N,2] y) <" W "> { m = MatMul(x, w) t = Tanh(m) y = MatMul(t, w) }",
     "{ m = MatMul (x, w) t = Tanh (m) t_float16 = Cast <to = 10> (t) y_1 = MatMul (t_float16, "
     "w_float16)"},
    {"--fp16",
     "g (float[2,2] x, bool[2,2] b) => (float[2,2] y) <" W
     ", float fill = {-3e38}> { m = MatMul(x, w) "
     "k = Where(b, m, fill) p = Softmax(k) y = MatMul(p, w) }",
     "k = Where (b, m_float, fill) p = Softmax (k) p_float16 = Cast <to = 10> (p)"},
    {"--fp16",
     "g (float[2,2] x, int64[2] n) => (float[2,2] y) <" W "> { p = Cast<to = 1>(n) a = Sin(p) "
     "m = MatMul(x, w) y = Mul(m, a) }",
     "p = Cast <to = 1> (n) a = Sin (p) a_float16 = Cast <to = 10> (a)"},
    {"--fp16",
     "g (float[2,2] x, bool b) => (float[2,2] y) <" W
     "> { m = MatMul(x, w) c = Cast<to = 1>(m) y = If(b) <"
     "then_branch = t () => (float[2,2] u) { u = MatMul(c, w) }, else_branch = e () => (float[2,2] "
     "v) { v = Neg(x) }> }",
     "c = Identity (m) y = If (b) < then_branch = t () => ( float[2,2] u ) { u_1 = MatMul (c, w) u "
     "= Cast <to = 1> (u_1) }"},
    {"--fp16",
     "g (float[2,2] x, int64[2,1] n) => (float[2,2] y) <" W "> { m = MatMul(x, w) "
     "y = ScatterND<reduction = \"add\">(x, n, m) }",
     "(x, n, m_float)"},
    {"--fp16",
     "g (float[2,2] x) => (float[2,2] y) <" W "> { m = MatMul(x, w) "
     "y = MeanVarianceNormalization<axes = [0]>(m) }",
     "(m_float)"},
    {"--fp16",
     "g (float[2,2] x) => (float[2,2] y) <" W ", " NORM_WEIGHTS
     "> { u = MatMul(x, w) " NORM("u", "y") "}",
     "k = Mul (n_float16, a) y_1 = Add (k, b) y = Cast <to = 1> (y_1)"},
    {"--fp16",
     "g (float[2,2] x) => (float[2,2] y) <" W ", " NORM_WEIGHTS
     "> { " NORM("x", "u") "y = MatMul(u, w) }",
     "n = Div (d, s) k = Mul (n, a) u = Add (k, b) u_float16 = Cast <to = 10> (u)"},
    {"--fp16",
     "g (float[3,4,2] x) => (float[4,6,2] y) <" W "> { c = Concat<axis = 0>(x, x) "
     "t = Transpose<perm = [1, 0, 2]>(c) y = MatMul(t, w) }",
     "(x, x) t = Transpose <perm = [1, 0, 2]> (c) t_float16 = Cast <to = 10> (t)"},
    {"--fp16",
     "g (float[3,4,2] x) => (float[4,3,2] y) <" W "> { m = MatMul(x, w) "
     "t = Transpose<perm = [1, 0, 2]>(m) y = MatMul(t, w) }",
     "(m_float) t_float16 = Cast <to = 10> (t)"},
    {"--fp16",
     "g (float[3,2,2] x) => (float[3,2,2] y) <" W "> { m = MatMul(x, w) "
     "t = Transpose<perm = [0, 2, 1]>(m) y = MatMul(t, w) }",
     "(m) y_1 = MatMul (t, w)"},
    {"--fp16",
     "g (seq(float[2,2]) x) => (seq(float[2,2]) y) <" W "> { y = SequenceMap(x) <body = "
     "b (float[2,2] e) => (float[2,2] r) { m = MatMul(e, w) r = Relu(m) }> }",
     "{ m = MatMul (e, w) r = Relu (m) }"},
    {"--unsafe",
     "g (float16[2] x) => (float16[2] y) <float fill = {-3e38}> { h = Cast<to = 10>(fill) y = "
     "Mul(x, h) }",
     "float fill = {-10000.0}"},
    {"--unsafe",
     "g (float16[2] x) => (float16[2] y) <float16 e = {0}> { t = Max(x, e) l = Log(t) y = Sub(l, "
     "e) }",
     "t = Max (x, epsilon) l = Log (t) y = Sub (l, e)"},
    {"--unsafe",
     "g (float[2] x) => (float[2] y) { s = Exp(x) h = Cast<to = 10>(s) f = Cast<to = 1>(h) y = "
     "Neg(f) }",
     "{ s = Exp (x) y = Neg (s) }"},
    {"--unsafe",
     "g (float[8] x) => (float[?] y) <int32[1] s = {2}, int64[1] e = {9223372036854775807}> "
     "{ n = Cast<to = 6>(e) y = Slice(x, s, n) }",
     "n = {2147483647} > { y = Slice (x, s, n) }"},
};

START_TEST(converts_or_mends)
{
    write_model("in.onnx", model_at(17, rows[_i].graph));
    shell("onnxlint-client fix in.onnx -o out.onnx %s", rows[_i].options);
    shell("onnxlint-client check out.onnx --fail-on warning");
    assert_contains(joined_text("out.onnx"), rows[_i].want);
}
END_TEST

START_TEST(says_what_it_kept_and_assumed)
{
    write_model("in.onnx", model_at(17, rows[1].graph));

    const char *said = run_shell("onnxlint-client fix in.onnx --dry-run --fp16").out;
    assert_contains(said, "kept Mul (output 's') in float");
    assert_contains(said, "such as 'm'");
    assert_contains(run_shell("onnxlint-client fix in.onnx --dry-run --fp16 --skip-weights").err,
                    "excludes --skip-weights");
}
END_TEST

START_TEST(leaves_returned_scores_in_float)
{
    write_model("in.onnx",
                model_at(23, "g (float[1,1,2,2] x) => (float[1,1,2,2] y, float[1,1,2,2] s) "
                             "{ y, \"\", \"\", s = Attention<is_causal = 1>(x, x, x) }"));
    shell("onnxlint-client fix in.onnx -o out.onnx --fp16 && cmp in.onnx out.onnx");
}
END_TEST

START_TEST(leaves_a_forest_in_float)
{
    write_model(
        "in.onnx",
        "<ir_version: 10, opset_import: [\"ai.onnx.ml\" : 5]> g (float[N,1] x) => (float[N,1] y) { "
        "y = ai.onnx.ml.TreeEnsemble<n_targets = 1, tree_roots = [0], nodes_featureids = [0], "
        "nodes_modes = uint8[1] {0}, nodes_splits = float[1] {0.5}, nodes_trueleafs = [1], "
        "nodes_truenodeids = [0], nodes_falseleafs = [1], nodes_falsenodeids = [1], "
        "leaf_targetids = [0, 0], leaf_weights = float[2] {1, 2}>(x) }");
    shell("onnxlint-client fix in.onnx -o out.onnx --fp16 && cmp in.onnx out.onnx");
}
END_TEST

/* Eight at once take the vector path, and one alone the other. */
static void assert_narrows(float value, uint16_t want)
{
    float in[9];
    uint16_t out[9];

    for (int i = 0; i < 9; i++)
        in[i] = value;
    narrow_floats(NULL, 0, 9, in, out);
    if (out[0] != want || out[8] != want)
        ck_abort_msg("%a gives %#x and %#x, expected %#x", (double)value, out[0], out[8], want);
}

START_TEST(rounds_to_the_nearest_and_stays_finite)
{
    for (uint16_t bits = 0; bits < 0x7bff; bits++) {
        float low = (float)real_from_bits(DTYPE_FLOAT16, bits);
        float tie = (low + (float)real_from_bits(DTYPE_FLOAT16, bits + 1u)) / 2;

        assert_narrows(-low, bits | 0x8000);
        assert_narrows(nextafterf(tie, 0), bits);
        assert_narrows(tie, (uint16_t)(bits + bits % 2));
        assert_narrows(nextafterf(tie, INFINITY), (uint16_t)(bits + 1));
    }
    assert_narrows(-3e38f, 0xfbff);
    assert_narrows(INFINITY, 0x7c00);
    assert_narrows(NAN, 0x7e00);
}
END_TEST

SUITE(half)
{
    ADD_TABLE(converts_or_mends, rows);
    tcase_add_test(tc, says_what_it_kept_and_assumed);
    tcase_add_test(tc, leaves_a_forest_in_float);
    tcase_add_test(tc, leaves_returned_scores_in_float);
    tcase_add_test(tc, rounds_to_the_nearest_and_stays_finite);
}
