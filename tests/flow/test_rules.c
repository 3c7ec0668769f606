/* The rules on exports: each mistake with its cause, and the healthy models that look like it. */
#include "accidents.h"
#include "lint_case.h"
#include "models.h"

#define BAKED "warning[baked-dim] "
#define MIXING "warning[batch-mixing] "
#define PARTIAL "warning[partial-read] "
#define ALONG MIXING "this node works along the batch: at batch 2, "
#define NORMALISED ALONG "sample 0 is normalised together with sample 1"
#define SCORES "g (float[batch,4] x) => (float[batch,4] y) "
#define TEXT "g (float[batch,seq,4] x) => (float[batch,seq,4] y) "
#define POOLED "g (float[batch,seq,4] x) => (float[batch,4] y) "
#define GRU_WEIGHTS "float[1,3,4] W, float[1,3,1] R"

static const struct lint_case mixing[] = {
    {17, ATTENTION("batch,seq", "1,-1,2,4"),
     MIXING "this Reshape has the traced batch of 1: at batch 2, sample 0 attends to sample 1",
     "the samples meet at MatMul 'scores'"},
    {17, ATTENTION("N,seq", "2,-1,2,4"),
     MIXING
     "this Reshape has the traced batch of 2: at any other N, it cuts samples apart or joins them",
     "entry 0 of its `shape` [2,-1,2,4] is 2, in the place of N"},
    {17, ATTENTION("batch,seq", "0,-1,2,4"), "", NULL},
    {17, SCORES "{ y = Softmax<axis = 0>(x) }", NORMALISED, "axis 0 of 'x', float[batch,4]"},
    {17, SCORES "{ m = ReduceMean<axes = [0]>(x) y = Sub(x, m) }", NORMALISED, NULL},
    {17, SCORES "{ t = Transpose(x) n = LpNormalization(t) y = Transpose(n) }", NORMALISED, NULL},
    {17, SCORES "{ p = Einsum<equation = \"ad,bd->ab\">(x, x) w = Softmax(p) y = MatMul(w, x) }",
     ALONG "sample 0 attends to sample 1", "batch_first"},
    {17,
     "g (float[batch,seq,4] x, " GRU_WEIGHTS
     ") => (float[batch,1,seq,1] y) { y = GRU<hidden_size = 1>(x, W, R) }",
     ALONG "sample 1 continues from the state that sample 0 left", "batch_first=True"},
    {17,
     "g (float[seq,batch,4] x, " GRU_WEIGHTS
     ") => (float[seq,1,batch,1] y) { y = GRU<hidden_size = 1>(x, W, R) }",
     "", NULL},
    /* Folded with the sequence on purpose, but then normalised as one. */
    {17,
     TEXT "<int64[2] flat = {-1,4}> { f = Reshape(x, flat) n = Softmax<axis = 0>(f) " SHAPE_OF_X
          "y = Reshape(n, s) }",
     NORMALISED, "an axis of its own"},
    {17,
     TEXT "<int64[2] flat = {-1,4}> { f = Reshape(x, flat) n = Softmax(f) " SHAPE_OF_X
          "y = Reshape(n, s) }",
     "", NULL},
    /* Two in a row are one mistake; two side by side are two. */
    {17, SCORES "{ a = Softmax<axis = 0>(x) y = Softmax<axis = 0>(a) }", NORMALISED, NULL},
    {17, SCORES "{ a = Softmax<axis = 0>(x) b = LogSoftmax<axis = 0>(x) y = Add(a, b) }",
     NORMALISED "\n" NORMALISED, NULL},
    /* No batch that we know of, a loss, a table of similarities, and a shift for stability. */
    {17, "g (float[points,4] x) => (float[points,4] y) { y = Softmax<axis = 0>(x) }", "", NULL},
    {17, "g (float[batch,4] x) => (float[1,1] y) { y = ReduceMean(x) }", "", NULL},
    {17,
     "g (float[batch,4] x) => (float[batch,batch] y) { t = Transpose(x) p = MatMul(x, t) y = "
     "Softmax(p) }",
     "", NULL},
    {17, SCORES "{ m = ReduceMax(x) y = Sub(x, m) }", "", NULL},
    /* In a branch, a loop and a function. */
    {17,
     "g (float[batch,4] x, bool c) => (float[batch,4] y) { y = If(c) <"
     "then_branch = a () => (float[batch,4] p) { p = Softmax<axis = 0>(x) },"
     "else_branch = b () => (float[batch,4] q) { q = Relu(x) }> }",
     NORMALISED, NULL},
    {17,
     "g (float[batch,4] x, int64 n) => (float[batch,4] y) { y = Loop(n, , x) <body = b (int64 i, "
     "bool go, "
     "float[batch,4] h) => (bool more, float[batch,4] next) { more = Identity(go) next = "
     "Softmax<axis = 0>(h) }> }",
     NORMALISED, NULL},
    {0,
     "<ir_version: 8, opset_import: [\"\" : 17, \"my\" : 1]>\n" SCORES
     "{ a = my.Norm<along = 1>(x) y = my.Norm<along = 0>(a) }\n"
     "<domain: \"my\", opset_import: [\"\" : 17]> Norm <along> (p) => (q) { q = Softmax<axis: int "
     "= @along>(p) }",
     NORMALISED, NULL},
};

static const struct lint_case baked[] = {
    {17,
     "g (float[batch,2,4] x) => (float[batch,?,4] y) <int64[3] s = {1,-1,4}> { r = Reshape(x, s) y "
     "= Relu(r) }",
     BAKED "batch is declared dynamic, but output 'y' is held to the traced size of 1",
     "'op':'Reshape'"},
    {17,
     "g (float[batch,seq,4] x) => (float[batch,?,4] y) <int64[2] f = {-1,4}, int64[3] s = "
     "{-1,6,4}> { "
     "r = Reshape(x, f) y = Reshape(r, s) }",
     BAKED "seq is declared dynamic, but this node has 6 in the place of seq", NULL},
    {17, UPSAMPLED("1,3,h,w", "1,3,h,w", "y = Relu(high)"),
     BAKED "h and w are declared dynamic, but output 'y' is held to the traced size of 8",
     "'name':'up'"},
    {17, UPSAMPLED("1,3,h,w", "1,6,?,?", "y = Concat<axis = 1>(x, high)"),
     BAKED "h and w are declared dynamic, but can only be 8",
     "entry 2 of its `sizes` [1,3,8,8] is 8"},
    {17, UPSAMPLED("1,3,h,w", "1,3,8,8", "y = Relu(high)"), "", NULL},
    {17,
     "g (float[batch,5,4] x, float[1,1,4] token) => (float[?,6,4] y) <int64[3] s = {2,1,1}> { "
     "[grow] t = Expand(token, s) [join] y = Concat<axis = 1>(t, x) }",
     BAKED "batch is declared dynamic, but can only be 2", "the two meet at Concat 'join'"},
    {17,
     "g (int64[batch,seq] x) => (int64[batch,seq] y) <int64 a = {0}, int64 b = {5}, int64 c = {1}> "
     "{ "
     "r = Range(a, b, c) y = Add(x, r) }",
     BAKED "seq is declared dynamic, but can only be 1 or 5", "the size is fixed by 'b'"},
    /* It only caps the length. */
    {17,
     TEXT "<int64[1] a = {0}, int64[1] b = {6}, int64[1] c = {1}> { r = Relu(x) cut = Slice(r, a, "
          "b, c) y = Add(x, cut) }",
     BAKED "seq is declared dynamic, but this node has 6 in the place of seq", "'op':'Slice'"},
    {17,
     "g (float[batch,seq,4] x) => (float[batch,?,4] y) <int64[1] a = {0}, int64[1] b = {6}, "
     "int64[1] c = {1}> { "
     "y = Slice(x, a, b, c) }",
     "", NULL},
    {17,
     "g (float[1,2,h,w] x, float[2,3] W) => (float[1,3] y) { "
     "p = AveragePool<kernel_shape = [7,7], strides = [7,7]>(x) f = Flatten(p) y = MatMul(f, W) }",
     BAKED "h and w are declared dynamic, but this pool has the traced window: on a larger input "
           "it reads only the "
           "start, or a later node fails",
     "adaptive_avg_pool2d"},
    {17,
     "g (float[seq,batch,4] x, float[1,1,1] h0, " GRU_WEIGHTS ") => (float[seq,1,batch,1] y) { "
     "y = GRU<hidden_size = 1>(x, W, R, , , h0) }",
     BAKED "batch is declared dynamic, but can only be 1", "Make axis 1 of input 'h0' dynamic"},
    {17,
     "g (float[n] x, bool c) => (float[?] y) <float[2] m = {0, 7}> { y = If(c) <"
     "then_branch = a () => (float[?] p) { p = Add(x, m) }, else_branch = b () => (float[?] q) { q "
     "= Relu(x) }> }",
     BAKED "n is declared dynamic, but a branch has 2 in the place of n",
     "the size is fixed by 'm'"},
};

#define STEPS                                                                                      \
    "<int64 i0 = {0}, int64 i1 = {1}, int64 i2 = {2}> { a = Gather<axis = 1>(x, i0) "              \
    "b = Gather<axis = 1>(x, i1) c = Gather<axis = 1>(x, i2) "

static const struct lint_case others[] = {
    {17, POOLED STEPS "y = Sum(a, b, c) }",
     PARTIAL "seq is declared dynamic, but output 'y' reads only the first 3 positions",
     "3 nodes do so"},
    {17, POOLED "<int64 i = {5}> { y = Gather<axis = 1>(x, i) }",
     PARTIAL "seq is declared dynamic, but output 'y' always takes position 5 of it", "x[:, -1]"},
    {17,
     POOLED
     "<int64 i = {4}> { l = SplitToSequence<axis = 1, keepdims = 0>(x) y = SequenceAt(l, i) }",
     PARTIAL "seq is declared dynamic, but output 'y' always takes position 4 of it", NULL},
    {17, "g (float[batch,4] x) => (float[4] y) <int64 i = {0}> { y = Gather(x, i) }",
     PARTIAL "batch is declared dynamic, but output 'y' always takes sample 0 of it", NULL},
    {17,
     "g (float[batch,4] x) => (float[0,4] y) <int64[1] s = {9223372036854775807}, "
     "int64[1] e = {2}> { y = Slice(x, s, e) }",
     "", NULL},
    {17, POOLED "<int64 i = {0}> { y = Gather<axis = 1>(x, i) }", "", NULL},
    {17, POOLED "<int64 i = {-1}> { y = Gather<axis = 1>(x, i) }", "", NULL},
    {17, POOLED STEPS "m = ReduceMean<axes = [1], keepdims = 0>(x) y = Sum(a, b, c, m) }", "",
     NULL},

    {17,
     "g (float[batch,height,width,8] x, float[1,3,1,1] w) => (float[batch,1,width,8] y) { y = "
     "Conv(x, w) }",
     "warning[dynamic-channels] axis 1 of input 'x' is named 'height', but it holds the channels "
     "and can only be 3",
     NULL},
    {17, "g (float[1,4] x) => (float[batch_size,4] y) { y = Relu(x) }",
     "warning[unbound-output-dim] axis 0 of input 'x' is fixed at 1, though output 'y' names that "
     "axis 'batch_size'",
     "dynamic_axes"},
    {17, "g (float[1,4] x) => (float[Reluy_dim_0,4] y) { y = Relu(x) }", "", NULL},
    {17,
     "g (float[n,2] x) => (float[n,1] y) <float[1,2] c = {3, 4}, float[2,1] w = {1, 2}> "
     "{ " SHAPE_OF_X "e = Expand(c, s) y = MatMul(e, w) }",
     "warning[constant-output] no input's values reach output 'y'; only shapes do", NULL},
    {17, "g (float[n,2] x) => (int64[2] y) { y = Shape(x) }", "", NULL},
    {17, "g (float[4] x, float \"onnx::Mul_1\") => (float[4] y) { y = Mul(x, \"onnx::Mul_1\") }",
     "warning[stray-input] the scalar 'onnx::Mul_1' is a required input, with a name that the "
     "exporter made up",
     NULL},
    {17,
     "g (float[4] \"onnx::Mul_0\", float \"onnx::Mul_1\") => (float[4] y) { y = "
     "Mul(\"onnx::Mul_0\", \"onnx::Mul_1\") }",
     "", NULL},
    {17,
     "g (float[9] x, bool[9] keep) => (float[?] y, int64[?] at) <int64[1] k = {3}> { c = "
     "Compress(x, keep) y, at = TopK(c, k) }",
     "warning[topk-after-filter] k is always 3, but the list may be shorter: the data decide its "
     "length",
     NULL},
    {17,
     "g (float[9] x, bool[9] keep) => (float[?] y, int64[?] at) <int64[1] k = {3}> { c = "
     "Compress(x, keep) "
     "n = Shape(c) m = Min(k, n) y, at = TopK(c, m) }",
     "", NULL},
    {17, "g (float[4] x) => (float[4] y) { y = Bernoulli(x) }",
     "note[random-op] Bernoulli draws random numbers, so the same input gives different results",
     NULL},
};

static void assert_case(const struct lint_case *row)
{
    assert_lint_case(row, NULL);
    assert_case_has_no_accidents(row, ACCIDENT_ALL);
}

START_TEST(samples_that_meet)
{
    assert_case(&mixing[_i]);
}
END_TEST

START_TEST(sizes_that_were_stored)
{
    assert_case(&baked[_i]);
}
END_TEST

START_TEST(other_slips_of_tracing)
{
    assert_case(&others[_i]);
}
END_TEST

START_TEST(a_branch_fails_alike_at_given_sizes)
{
    static const char *const graph =
        "g (float[%s] x, bool c) => (float[?] y) <float[2] m = {0, 7}> { y = If(c) <"
        "then_branch = a () => (float[?] p) { p = Add(x, m) }, else_branch = b () => (float[?] q) "
        "{ q = Relu(x) }> }";
    const char *in_file = check_text(model_at(17, formatted(graph, "5")), NULL);

    assert_contains(in_file, "warning[broadcast]");
    ck_assert_str_eq(check_text(model_at(17, formatted(graph, "n")), "'dims': {'n': 5}"), in_file);
}
END_TEST

START_TEST(mixing_is_reported_at_given_sizes_too)
{
    assert_contains(check_text(model_at(17, ATTENTION("batch,seq", "1,-1,2,4")),
                               "'input_shapes': {'x': [2, 5, 8]}"),
                    MIXING);
}
END_TEST

SUITE(rules)
{
    ADD_TABLE(samples_that_meet, mixing);
    ADD_TABLE(sizes_that_were_stored, baked);
    ADD_TABLE(other_slips_of_tracing, others);
    tcase_add_test(tc, a_branch_fails_alike_at_given_sizes);
    tcase_add_test(tc, mixing_is_reported_at_given_sizes_too);
}
