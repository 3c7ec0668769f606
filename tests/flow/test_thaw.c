/* Undoing a trace: what `fix` writes, and what it refuses. */
#include "../fix/results.h"
#include "models.h"

#define UNSAFE "--unsafe"
#define BATCH_SEQ "--input-shape x=batch,seq,4"
#define STATIC_TEXT(output) "g (float[1,6,4] x) => (float[" output "] y) "
#define CUT(end) "<int64[1] a = {0}, int64[1] b = {" end "}, int64[1] c = {1}> "

/* The result has `part` in its text, no warning, and at `sizes` gives an output of `shape`. */
static const struct {
    const char *graph, *options, *part, *sizes, *shape;
} mended[] = {
    {ATTENTION("batch,seq", "1,-1,2,4"), UNSAFE, "{0, -1, 2, 4}", "3,5,8", "[3,5,8]"},
    /* The batch, the length and the width of a head are all 4. */
    {ATTENTION("4,4", "4,4,2,4"), "--input-shape x=batch,seq,8", "{0, 0, 2, 4}", "3,5,8",
     "[3,5,8]"},
    {ATTENTION("batch,seq", "1,6,2,4"), UNSAFE, "{0, 0, 2, 4}", "3,5,8", "[3,5,8]"},
    {UPSAMPLED("1,3,8,8", "1,6,8,8", "y = Concat<axis = 1>(x, high)"),
     "--input-shape x=batch,3,h,w", "float[batch,6,h,w] y", "2,3,6,10", "[2,6,6,10]"},
    /* A batch of 1 that is folded in with the heads, and then with the rows of a product. */
    {"g (float[6,1,8] x, float[8,3] W) => (float[6,1,3] y) <int64[3] a = {6,2,4}, int64[2] b = "
     "{6,8}, int64[3] c = {6,1,3}> {"
     "h = Reshape(x, a) n = Softmax<axis = 0>(h) r = Reshape(n, b) p = MatMul(r, W) y = Reshape(p, "
     "c) }",
     "--input-shape x=seq,batch,8", "{0, -1, 4}", "5,3,8", "[5,3,3]"},
    /* Sides that are merged, and split again. */
    {"g (float[1,2,4,4] x) => (float[1,4,4,2] y) <int64[3] a = {1,2,16}, int64[4] b = {1,4,4,2}> {"
     "f = Reshape(x, a) t = Transpose<perm = [0,2,1]>(f) y = Reshape(t, b) }",
     "--input-shape x=1,2,h,w", "float[1,h,w,2] y", "1,2,3,5", "[1,3,5,2]"},
    {STATIC_TEXT("1,7,4") "<float[1,1,4] token = {1,2,3,4}> { y = Concat<axis = 1>(token, x) }",
     BATCH_SEQ, "Expand (token", "3,5,4", "[3,6,4]"},
    {STATIC_TEXT("1,6,4") "<float[6,1] at = {2,3,4,5,6,7}> { y = Add(x, at) }", BATCH_SEQ, "Range",
     "3,9,4", "[3,9,4]"},
    /* A table of positions, and a causal mask. */
    {STATIC_TEXT("1,6,4") "<float[6,1] table = {5,1,4,2,8,3}> { y = Add(x, table) }",
     BATCH_SEQ " " UNSAFE, "Slice (table", "3,5,4", "[3,5,4]"},
    {"g (float[5,4] x) => (float[5,5] y) <float[5,5] mask = "
     "{9,0,0,0,0, 9,9,0,0,0, 9,9,9,0,0, 9,9,9,9,0, 9,9,9,9,9}> { "
     "t = Transpose(x) s = MatMul(x, t) y = Add(s, mask) }",
     "--input-shape x=seq,4 " UNSAFE, "Slice (mask", "2,4", "[2,2]"},
    {"g (float[batch,2] x) => (float[batch,2] y) <float[3,2] h = {1,2,1,2,1,2}> { y = Add(x, h) }",
     UNSAFE, "(h, ints)", "5,2", "[5,2]"},
    {"g (float[1,2,h,w] x, float[2,3] W) => (float[1,3] y) { "
     "p = MaxPool<kernel_shape = [7,7], strides = [7,7]>(x) f = Flatten(p) y = MatMul(f, W) }",
     UNSAFE, "GlobalMaxPool (x)", "1,2,20,30", "[1,3]"},
    {"g (float[1,seq,4] x, float[1,32,4] table) => (float[1,seq,4] y) " CUT(
         "6") "{ p = Slice(table, a, b, c) y = Add(x, p) }",
     UNSAFE, "Shape (x)", "1,9,4", "[1,9,4]"},
    {"g (float[1,seq,4] x) => (float[1,4] y) <int64 i = {5}> { y = Gather<axis = 1>(x, i) }",
     UNSAFE, "{-1}", "1,3,4", "[1,4]"},
    {"g (float[batch,4] x) => (float[batch,4] y) { y = Softmax<axis = 0>(x) }", UNSAFE,
     "<axis = 1>", "2,4", "[2,4]"},
    {"g (float[n] x) => (float[?] y, int64[?] at) <int64[1] k = {3}, float z = {0}> { keep = "
     "Greater(x, z) "
     "c = Compress(x, keep) y, at = TopK(c, k) }",
     UNSAFE, "Min (k", "2", "[n0]"},
};

START_TEST(the_result_follows_its_input)
{
    write_model("m.onnx", model_at(17, mended[_i].graph));
    shell("onnxlint-client fix m.onnx -o out.onnx %s", mended[_i].options);
    assert_contains(joined_text("out.onnx"), mended[_i].part);

    const char *left = diagnostic_lines(call_file("check", "out.onnx", NULL));
    assert_lacks(left, "warning");
    assert_lacks(left, "error");

    struct run run = run_shell("onnxlint-client shapes out.onnx --input-shape x=%s | grep -w y",
                               mended[_i].sizes);
    assert_contains(run.out, mended[_i].shape);
}
END_TEST

static const struct {
    const char *graph, *options, *reason;
} refused[] = {
    {STATIC_TEXT("1,6,4") "<float[6,1] table = {5,1,4,2,8,3}> { y = Add(x, table) }", BATCH_SEQ,
     "'table' has values for a size of 6 only"},
    {STATIC_TEXT("1,6,4") "<float[6,1] table = {5,1,4,2,8,3}> { y = Add(x, table) }", BATCH_SEQ,
     "With --unsafe, stored tables are cut"},
    /* Neither a weight nor what differs by sample is cut. */
    {"g (float[4,3] x) => (float[4,1] y) <float[1,3] w = {5,1,4}> { t = Transpose(w) y = MatMul(x, "
     "t) }",
     "--input-shape x=4,seq " UNSAFE, "values for a size of 3 only"},
    {"g (float[3,1] x) => (float[3,1] y) <float[3,1] t = {5,1,4}> { y = Add(x, t) }",
     "--input-shape x=batch,1 " UNSAFE, "values for a size of 3 only"},
    {STATIC_TEXT("1,4") "<int64 i = {5}> { y = Gather<axis = 1>(x, i) }", BATCH_SEQ,
     "an index on axis 1"},
    {STATIC_TEXT("1,3,4") CUT("3") "{ y = Slice(x, a, b, c) }", BATCH_SEQ, "a bound on axis 1"},
    {STATIC_TEXT("1,2,3,4") "<int64[4] s = {1,2,3,4}> { y = Reshape(x, s) }", BATCH_SEQ,
     "does not show which entries"},
    {STATIC_TEXT("1,1,4") "<int64[1] a = {1}, float n = {6}> { t = ReduceSum(x, a) y = Div(t, n) }",
     BATCH_SEQ, "divided by"},
    {STATIC_TEXT("1,8,4") "<int64[6] p = {0,0,0,0,2,0}> { y = Pad(x, p) }", BATCH_SEQ,
     "the padding"},
    {STATIC_TEXT("1,1,1") "{ y = ReduceMean(x) }", "--input-shape x=batch,6,4", "mix the samples"},
    {STATIC_TEXT("6,4") "<int64[1] a = {0}> { y = Squeeze(x, a) }", "--input-shape x=batch,6,4",
     "it needs batch == 1"},
    {"g (float[1,1,4] x) => (float[1,1,4] y) { y = Relu(x) }", BATCH_SEQ,
     "seq was 1 when it was traced"},
    {UPSAMPLED("1,3,8,8", "1,3,8,8", "y = Relu(high)"), "--input-shape x=1,3,h,w",
     "a size on axis 2"},
    {"g (float[2,4] x, float[2,4] m) => (float[2,4] y) { y = Add(x, m) }",
     "--input-shape x=batch,4", "axis 0 of input 'm' has to be batch too"},
    {STATIC_TEXT("1,6,4") "{ y = Relu(x) }", "--input-shape x=n,n,4", "axes of different sizes"},
};

START_TEST(what_the_graph_does_not_settle_is_refused)
{
    write_model("m.onnx", model_at(17, refused[_i].graph));

    struct run run =
        run_shell("onnxlint-client fix m.onnx -o out.onnx %s 2>&1", refused[_i].options);
    ck_assert_int_ne(run.status, 0);
    assert_contains(run.out, refused[_i].reason);
    shell("test ! -e out.onnx");
}
END_TEST

/* One axis of the table repeats and the other does not. */
START_TEST(a_table_keeps_what_differs_along_it)
{
    write_model("m.onnx", model_at(17, "g (float[batch,seq] x) => (float[batch,seq] y) "
                                       "<float[2,3] t = {5,1,4,5,1,4}> { y = Add(x, t) }"));
    shell("onnxlint-client fix m.onnx -o out.onnx --unsafe");
    ck_assert_str_eq(diagnostic_lines(call_file("check", "out.onnx", NULL)),
                     "warning[baked-dim] seq is declared dynamic, but can only be 1 or 3");
}
END_TEST

START_TEST(a_function_with_a_stored_size_is_inlined)
{
    write_model("m.onnx", "<ir_version: 8, opset_import: [\"\" : 17, \"my\" : 1]>\n"
                          "g (float[1,2,4] x) => (float[1,8] y) { y = my.Flat(x) }\n"
                          "<domain: \"my\", opset_import: [\"\" : 17]> Flat (p) => (q) {\n"
                          "s = Constant<value_ints = [1,8]>() q = Reshape(p, s) }");
    shell("onnxlint-client fix m.onnx -o out.onnx --input-shape x=batch,2,4");
    assert_contains(joined_text("out.onnx"), "float[batch,8] y");
    ck_assert_str_eq(diagnostic_lines(call_file("check", "out.onnx", NULL)), "");
}
END_TEST

SUITE(thaw)
{
    tcase_add_test(tc, a_function_with_a_stored_size_is_inlined);
    ADD_TABLE(the_result_follows_its_input, mended);
    ADD_TABLE(what_the_graph_does_not_settle_is_refused, refused);
    tcase_add_test(tc, a_table_keeps_what_differs_along_it);
}
