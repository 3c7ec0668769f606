#include "results.h"

struct opset_case {
    int from, to;
    const char *graph, *part;
};

#define IO "g (float[2,3,4] x) => (float[?,?,?] y) "
#define IMAGE "g (float[1,1,4,4] x) => (float[?,?,?,?] y) "

static const struct opset_case conversions[] = {
    {11, 18, IO "{ y = ReduceMean<axes = [1]>(x) }", "{1} > { y = ReduceMean (x, ints) }"},
    {18, 9, IO "<int64[1] a = {-1}> { y = ReduceMean(x, a) }", "<axes = [2]>"},
    {11, 13, IO "{ y = Softmax(x) }", "Flatten <axis = 1> (x)"},
    {11, 13, IO "{ y = Softmax<axis = 2>(x) }", "{ y = Softmax <axis = 2> (x) }"},
    {13, 11, IO "{ y = Softmax<axis = 1>(x) }", "Transpose <perm = [0, 2, 1]> (x)"},
    {9, 13, IO "{ y = Clip<max = 6.0>(x) }", "y = Clip (x, \"\", "},
    {13, 9, "g (float[2] x, float m) => (float[2] y) { y = Clip(x, m) }", "y = Max (x, m)"},
    {13, 11, "g (int64[2] x, int64[2] m) => (int64[2] y) { y = Min(x, m) }", "y = Where ("},
    {13, 18, IO "{ y, z = Split<axis = 2>(x) }", "num_outputs = 2"},
    {13, 18, "g (float[2] x) => (float[0] y) <float[0] e = {}> { y, z = Split(e) }", "{0, 0}"},
    {18, 11, IO "{ y, z = Split<axis = 1, num_outputs = 2>(x) }", "split = [2, 1]"},
    {9, 13, IMAGE "<float[4] s = {1, 1, 2, 2}> { y = Upsample(x, s) }",
     "\"asymmetric\", nearest_mode = \"floor\""},
    {10, 13, IMAGE "<float[4] s = {1, 1, 0.6, 0.6}> { y = Resize(x, s) }",
     "nearest_mode = \"ceil\""},
    {13, 7, IMAGE "<int64[4] s = {1, 1, 8, 8}> { y = Resize(x, \"\", \"\", s) }",
     "Upsample <scales = [1.0, 1.0, 2.0, 2.0]>"},
    {17, 20, "g (float[2,4,4,1] x) => (float[2,4,4,2] y) { y = DFT(x) }",
     "{1} > { y = DFT (x, \"\", "},
    {15, 13, "g (float[2,3] x) => (int64[1] y) { y = Shape<start = 1>(x) }", "y = Slice ("},
    {6, 13,
     "g (float[2,3,4] x, float[3] b) => (float[2,3,4] y) { y = Add<broadcast = 1, axis = 1>(x, b) "
     "}",
     "{0, 1}"},
    {7, 13, IMAGE "{ y = Crop<border = [1, 0, 0, 2]>(x) }", "{-2}"},
    {7, 13, IMAGE "{ y = Crop<border = [1, 0, 0, 2]>(x) }", "{2147483647}"},
    {7, 13, IMAGE "{ y = Crop<border = [1, 2, 0, 0], scale = [1, 3]>(x) }", "{4}"},
    {7, 13, IO "{ y = Affine<alpha = 2.0, beta = 3.0>(x) }", "{3.0} > { y_Mul = Mul (x, "},
    {15, 13,
     "g (float[2,3,P] x) => (float[?,?] y) <int64[1] k = {6}> { p = Shape<start = 2>(x) s = "
     "Concat<axis = 0>(k, p) y = Reshape<allowzero = 1>(x, s) }",
     "{6, -1}"},
    {15, 13,
     "g (float[B,1,P] x) => (float[?,?] y) { b = Shape<end = 1>(x) p = Shape<start = 2>(x) s = "
     "Concat<axis = 0>(b, p) y = Reshape<allowzero = 1>(x, s) }",
     "= Sub (s, "},
    {15, 13, "g (float[B,P] x) => (float[?,?] y) { s = Shape(x) y = Reshape<allowzero = 1>(x, s) }",
     "y = Reshape (x, s)"},
    {20, 13, IO "{ y = Gelu(x) }", "Erf ("},
    {21, 13, IO "{ y = Relu(x) }", "ir_version: 7, opset_import: [\"\" : 13]"},
    {11, 13,
     "g (bool c, float[1,2] x) => (float[2] y) { y = If(c) <then_branch = t () => (float[2] r) { r "
     "= Squeeze<axes = [0]>(x) }, else_branch = e () => (float[2] r) { r = Squeeze(x) }> }",
     "r = Squeeze (x, ints)"},
};

START_TEST(keeps_what_each_node_computes)
{
    write_model("m.onnx", model_at(conversions[_i].from, conversions[_i].graph));
    shell("onnxlint-client fix m.onnx -o out.onnx --opset %d", conversions[_i].to);
    assert_contains(joined_text("out.onnx"), conversions[_i].part);
}
END_TEST

static const struct opset_case refusals[] = {
    {13, 11, "g (float[2] x, int64[1] a) => (float[?,?] y) { y = Unsqueeze(x, a) }",
     "axes would have to be an attribute, and is not constant"},
    {12, 11, "g (float[2] x) => (int64[1] y) { y = ArgMax<select_last_index = 1>(x) }",
     "its attribute select_last_index cannot be expressed"},
    {14, 13, "g (float[N] x, int64[2] s) => (float[?,?] y) { y = Reshape<allowzero = 1>(x, s) }",
     "a size in its shape may be 0"},
    {17, 13, "g (float[1,4,1] x) => (float[1,4,2] y) { y = DFT(x) }",
     "there is no such operator there"},
    {18, 13, IMAGE "<int64[2] p = {1, 1}, int64[1] a = {70000000}> { y = Pad(x, p, \"\", a) }",
     "the rank of its data, are not known"},
    {18, 13, IMAGE "<float[1] s = {2}> { y = Resize<axes = [-9]>(x, \"\", s) }",
     "its attribute axes cannot be expressed"},
    {13, 11, IMAGE "{ y = Softmax<axis = -700000000>(x) }", "the rank is not known"},
    {13, 99, IO "{ y = Relu(x) }", "the choices are 7 to"},
};

START_TEST(refuses_what_cannot_be_expressed)
{
    write_model("m.onnx", model_at(refusals[_i].from, refusals[_i].graph));

    const char *said =
        run_shell("onnxlint-client fix m.onnx -o out.onnx --opset %d 2>&1 || ls", refusals[_i].to)
            .out;
    assert_contains(said, refusals[_i].part);
    assert_lacks(said, "\nout.onnx\n");
    assert_lacks(said, "converted from");
}
END_TEST

static const struct opset_case faults[] = {
    {13, 18, IMAGE "{ y, z = Split<axis = 70000000>(x) }", "70000000"},
    {18, 13, IMAGE "{ y, z = Split<axis = 70000000, num_outputs = 2>(x) }", "70000000"},
    {18, 21, IMAGE "<float[1] s = {2}> { y = GroupNormalization<num_groups = 0>(x, s, s) }",
     "num_groups"},
};

START_TEST(a_node_with_a_fault_is_still_reported)
{
    write_model("m.onnx", model_at(faults[_i].from, faults[_i].graph));

    const char *said =
        run_shell("onnxlint-client fix m.onnx -o out.onnx --opset %d 2>&1; echo status $?",
                  faults[_i].to)
            .out;
    assert_contains(said, faults[_i].part);
    assert_contains(said, "status 1\n");
}
END_TEST

#define CALL(body)                                                                                 \
    "<ir_version: 8, opset_import: [\"\" : 13, \"l\" : 1]>\n" IO                                   \
    "{ y = l.F<a = [1]>(x) }\n<domain: \"l\", opset_import: [\"\" : 13]>\nF <a> (v) => (r) { r "   \
    "= " body "(v) }"

START_TEST(a_function_is_inlined_only_if_its_calls_matter)
{
    write_model("kept.onnx", CALL("ReduceMax<axes = [1]>"));
    write_model("inlined.onnx", CALL("ReduceMax<axes: ints = @a>"));
    shell("for m in kept inlined; do onnxlint-client fix $m.onnx -o $m.out.onnx --opset 18; done");
    assert_contains(joined_text("kept.out.onnx"), "r = ReduceMax (v, ");
    assert_lacks(joined_text("kept.out.onnx"), ": 13");
    assert_contains(joined_text("inlined.out.onnx"), "y = ReduceMax (x, ");
}
END_TEST

START_TEST(tells_of_a_kernel_that_is_lost)
{
    write_model("m.onnx",
                model_at(17, "g (float[1,2,3,3] x) => (float[1,2,1,1] y) { y = GlobalLpPool(x) }"));
    assert_contains(run_shell("onnxlint-client fix m.onnx --dry-run --opset 22").out,
                    "has no CPU kernel");
    assert_lacks(run_shell("onnxlint-client fix m.onnx --dry-run --opset 21").out, "kernel");
}
END_TEST

SUITE(opset)
{
    tcase_add_test(tc, tells_of_a_kernel_that_is_lost);
    ADD_TABLE(keeps_what_each_node_computes, conversions);
    ADD_TABLE(refuses_what_cannot_be_expressed, refusals);
    ADD_TABLE(a_node_with_a_fault_is_still_reported, faults);
    tcase_add_test(tc, a_function_is_inlined_only_if_its_calls_matter);
}
