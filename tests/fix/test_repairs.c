#include "results.h"

/*
 * `changes` is the list as "repair: message" lines. `part` is in the result's text, with its lines
 * joined. A row without changes has a finding of the rule in `part`, which is not fixable.
 */
struct repair_case {
    int ir_version, opset;
    const char *graph, *changes, *part;
};

#define IO "g (float[N,3] x) => (float[N,3] y) "
#define IMAGE "g (float[1,1,2,2] x) => (float[1,1,4,4] y) <float[4] s = {1,1,2,2}> "
#define BRANCH "g (float[2] x, bool c) => (float[2] y) "

static const struct repair_case cases[] = {
    {8, 13, IO "{ y = Relu(t) t = Neg(x) }", "topological-order: sorted the nodes of the graph\n",
     "t = Neg (x) y = Relu (t)"},
    {8, 13,
     BRANCH "{ y = If(c) <then_branch = a () => (float[2] p) { p = Relu(t) }, else_branch = b () "
            "=> (float[2] q) { q = Relu(r) r = Abs(x) }> t = Neg(x) }",
     "topological-order: sorted the nodes of the graph\n"
     "topological-order: sorted the nodes of the else_branch of If (output 'y')\n",
     "{ t = Neg (x) y = If"},
    {8, 13, IO "{ y = Add(t, u) t = Neg(x) u = Neg(v) v = Neg(u) }", NULL, "topological-order"},
    {8, 13,
     BRANCH "{ y = If(c) <then_branch = a () => (float[2] x) {}, else_branch = b () => (float[2] "
            "q) { q = Abs(x) }> }",
     "undefined-output: passed 'x' through an Identity in the then_branch of If (output 'y')\n",
     "( float[2] x_1 ) { x_1 = Identity (x) }"},
    {8, 13, IO "{ z = Relu(x) }", NULL, "undefined-output"},

    {8, 13, IO "<float w = {1}, float[N,3] a> { a = Add(x, w) y = Relu(x) b = Neg(a) }",
     "dead-node: removed Add (output 'a')\n"
     "dead-node: removed Neg (output 'b')\n"
     "unused-initializer: removed initializer 'w'\n",
     ") { y = Relu (x) }"},
    {3, 8, "g (float[2] x, float w = {1}) => (float[2] y) { y = Relu(x) }",
     "unused-initializer: removed initializer 'w'\n", "g ( float[2] x )"},
    {8, 13, "g (float[2] x, float w = {1}) => (float[2] y) { y = Add(x, w) }",
     "initializer-as-input: removed initializer 'w' from the inputs\n", "g ( float[2] x )"},
    {8, 13, "g (float[2] x, float[M] w) => (float[2] y) <float[1] w = {1}> { y = Add(x, w) }", NULL,
     "initializer-as-input"},
    {8, 13, IO "<float w = {1}, float w = {1}> { y = Add(x, w) }",
     "duplicate-initializer: removed a repeat of initializer 'w'\n", "< float w = {1.0} >"},
    {8, 13, IO "<float w = {1}, float w = {2}> { y = Add(x, w) }", NULL, "duplicate-initializer"},
    {8, 13, "g (float x, float x) => (float y) { y = Relu(x) }",
     "duplicate-definition: removed a repeat of input 'x'\n", "g ( float x )"},
    {8, 13, "g (float x, double x) => (float y) { y = Relu(x) }", NULL, "duplicate-definition"},

    {3, 8, IO "<float[1] w = {1}> { y = Add(x, w) }",
     "initializer-not-input: listed initializer 'w' as an input\n", "x, float[1] w )"},
    {3, 8, "g (float[2] x, double[3] w) => (float[2] y) <float[1] w = {1}> { y = Add(x, w) }",
     "initializer-input-mismatch: changed input 'w' from double[3] to float[1]\n",
     "x, float[1] w )"},

    {8, 13, IO "{ [n] a = Relu(x) [n] b = Neg(a) [n_1] c = Abs(b) y = Exp(c) }",
     "duplicate-node-name: renamed Neg 'n' to 'n_2'\n"
     "duplicate-node-name: named Exp (output 'y') 'Exp_3'\n",
     "[n] a = Relu (x) [n_2] b"},
    {8, 13, "\"\" (float x) => (float y) { y = Relu(x) }",
     "unnamed-graph: named the graph 'main_graph'\n", "main_graph ("},

    {8, 11, IMAGE "{ y = Resize<mode = \"linear\">(x, s) }",
     "input-count: rewrote Resize (output 'y') for opset 11: scales is now the third input, two "
     "new attributes sample as at opset 10, roi is an empty tensor\n",
     "float[0] y_roi = {} > { y = Resize <mode = \"linear\", coordinate_transformation_mode = "
     "\"asymmetric\", nearest_mode = \"floor\"> (x, y_roi, s)"},
    {8, 13, "g (float[5] x) => (float[3] y) <float[1] s = {0.6}> { y = Resize(x, s) }",
     "resize-arguments: rewrote Resize (output 'y') for opset 13: scales is now the third input, "
     "two new attributes sample as at opset 10\n",
     "nearest_mode = \"ceil\""},
    {8, 13, IMAGE "{ y = Resize<nearest_mode = \"ceil\">(x, s) }",
     "resize-arguments: rewrote Resize (output 'y') for opset 13: scales is now the third input\n",
     "<nearest_mode = \"ceil\"> (x, \"\", s)"},
    {8, 11, "g (float[2] x, int64[1] n) => (float[?] y) { y = Resize(x, , , n) }",
     "required-input-empty: rewrote Resize (output 'y') for opset 11: roi is an empty tensor, "
     "scales is an empty tensor\n",
     "(x, y_roi, y_roi, n)"},
    {8, 11, "g (float[2] x, int64[1] n) => (float[?] y) { y = Resize(x, n) }", NULL, "input-count"},
    {8, 13, IO "{ y = Add(x) }", NULL, "input-count"},

    {8, 13, "g (float[2] x) => (float[1,2] y) { y = Unsqueeze<axes = [0]>(x) }",
     "attribute-moved-to-input: rewrote Unsqueeze (output 'y') for opset 13: attribute 'axes' is "
     "now an input\n",
     "int64[1] y_axes = {0} > { y = Unsqueeze (x, y_axes)"},
    {3, 13, "g (float16[2] x) => (float16[2] y) { y = Clip<max = 0.1>(x) }",
     "attribute-moved-to-input: rewrote Clip (output 'y') for opset 13: attribute 'max' is now an "
     "input\n",
     "float16 y_max = {11878} > { y = Clip (x, \"\", y_max)"},
    {8, 13, "g (int8[2] x) => (int8[2] y) { y = Clip<min = -0.5>(x) }", NULL,
     "attribute-moved-to-input"},
    {8, 13, "g (float[2] x, int64[1] a) => (float[1,2] y) { y = Unsqueeze<axes = [0]>(x, a) }",
     NULL, "attribute-moved-to-input"},
    {8, 10,
     "g (float[2] x) => (float[4] y) <int64[2] p = {1, 1}> { v = Constant<value = float {7}>() y = "
     "Pad(x, p, v) }",
     "attribute-moved-to-input: rewrote Pad (output 'y') for opset 10: input 'pads' is now an "
     "attribute, input 'constant_value' is now an attribute\n",
     "{ y = Pad <pads = [1, 1], value = 7.0> (x) }"},
    {8, 12,
     "g (float[2] x) => (float[1,2] y) { a = Constant<value_ints = [0]>() y = Unsqueeze(x, a) }",
     "attribute-moved-to-input: rewrote Unsqueeze (output 'y') for opset 12: input 'axes' is now "
     "an attribute\n",
     "{ y = Unsqueeze <axes = [0]> (x) }"},
    {8, 9,
     "g (float[2] x) => (float[1] y) <int64[1] a = {0}, int64[1] b = {1}> { y = Slice(x, a, b, , "
     "b) }",
     "input-count: rewrote Slice (output 'y') for opset 9: input 'starts' is now an attribute, "
     "input 'ends' is now an attribute\n",
     "Slice <starts = [0], ends = [1]> (x)"},
    {8, 9,
     "g (float[2] x) => (float[1] y) <int64[1] a = {0}, int64[1] b = {2}> { y = Slice(x, a, b, , "
     "b) }",
     "input-count: raised the opset to 10 for Slice (output 'y'); no other node changes its "
     "meaning\n",
     "[\"\" : 10]"},
    {8, 11,
     "g (float[2] x, int64[1] a) => (float[1,2] y) { t = Unsqueeze(x, a) y = Softmax<axis = 0>(t) "
     "}",
     NULL, "attribute-moved-to-input"},

    {8, 13, IO "<float[N,5] a, float[N,5] b> { a = Relu(x) b = Neg(a) y = Abs(b) }",
     "declared-shape-mismatch: changed value_info 'a' from float[N,5] to float[N,3]\n"
     "declared-shape-mismatch: changed value_info 'b' from float[N,5] to float[N,3]\n",
     "< float[N,3] a, float[N,3] b >"},
    {8, 13, IO "<float16[N,3] a> { a = Relu(x) y = Abs(a) }",
     "declared-type-mismatch: changed value_info 'a' from float16[N,3] to float[N,3]\n",
     "< float[N,3] a >"},
    {8, 13, "g (float[2] x) => (double[2] y) { y = Relu(x) }",
     "declared-type-mismatch: cast output 'y' to double\n",
     "y_2 = Relu (x) y = Cast <to = 11> (y_2)"},
    {8, 13, "g (float[N,3] x) => (float[1,3] y) { y = Relu(x) }",
     "output-dim-static: changed output 'y' from float[1,3] to float[N,3]\n", "( float[N,3] y )"},
    {8, 13, "g (float[N,3] x) => (y) { y = Concat<axis = 0>(x, x) }",
     "missing-io-type: declared output 'y' as float[2*N,3]\n", "( float[\"2*N\",3] y )"},
    {8, 13, "g (float[] x) => (float[] y) { y = Relu(x) }", NULL, "missing-io-type"},
    {8, 13, "g (float[-1,3] x) => (float[-1,-1] y) { y = Relu(x) }",
     "negative-dim: changed input 'x' from float[-1,3] to float[x_dim0,3]\n"
     "negative-dim: changed output 'y' from float[-1,-1] to float[x_dim0,3]\n",
     "( float[x_dim0,3] x )"},
};

START_TEST(mends_exactly_what_check_marks)
{
    const struct repair_case *row = &cases[_i];

    write_model("m.onnx", formatted("<ir_version: %d, opset_import: [\"\" : %d]> %s",
                                    row->ir_version, row->opset, row->graph));

    const cJSON *before = call_file("check", "m.onnx", NULL);
    const cJSON *result = call_file("fix", "m.onnx", "'output': 'out.onnx'");
    assert_same_lines(change_lines(result), row->changes ? row->changes : "");
    ck_assert(json_get_bool(result, "written"));
    if (row->changes) {
        assert_contains(json_line(before), "'fixable':true");
        assert_contains(joined_text("out.onnx"), row->part);
        assert_lacks(diagnostic_lines(call_file("check", "out.onnx", NULL)), "error");
    } else {
        assert_contains(diagnostic_lines(before), row->part);
        assert_lacks(json_line(before), "'fixable':true");
        shell("cmp m.onnx out.onnx");
    }
    assert_lacks(json_line(result), "'fixable':true");
}
END_TEST

START_TEST(leaves_a_suppressed_chain_and_what_it_reads)
{
    write_text(".onnxlint.json", "{\"suppress\": [{\"rule\": \"dead-node\", \"node\": \"keep\"}]}");
    write_model("m.onnx",
                model_at(13, IO "{ y = Relu(x) a = Neg(x) [keep] b = Abs(a) c = Exp(a) }"));
    assert_same_lines(change_lines(call_file("fix", "m.onnx", "'dry_run': true")),
                      "dead-node: removed Exp (output 'c')\n");
}
END_TEST

START_TEST(mends_a_long_chain_at_once)
{
    struct buffer graph = {.arena = test_arena()};

    buffer_puts(&graph, "g (double v0) => (double v40) {");
    for (int i = 0; i < 40; i++)
        buffer_printf(&graph, " c%d = Clip<min = 0.0>(v%d) v%d = Neg(c%d)", i, i, i + 1, i);
    write_model("m.onnx", model_at(13, formatted("%s }", graph.data)));
    assert_contains(run_shell("onnxlint-client check m.onnx").out, "(40 fixable)");
    assert_contains(run_shell("onnxlint-client fix m.onnx -n").out, "Would make 40 changes.");
}
END_TEST

SUITE(repairs)
{
    ADD_TABLE(mends_exactly_what_check_marks, cases);
    tcase_add_test(tc, mends_a_long_chain_at_once);
    tcase_add_test(tc, leaves_a_suppressed_chain_and_what_it_reads);
}
