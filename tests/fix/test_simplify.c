#include "results.h"

/* The result's nodes and stored tensors as text, on one line, without the comments. */
static const char *simplified(const char *model, const char *options)
{
    write_model("m.onnx", model);
    shell("onnxlint-client fix m.onnx -o out.onnx --simplify %s", options);
    return joined_text("out.onnx");
}

struct simplify_case {
    int opset;
    const char *graph, *part;
};

#define IO "g (float[N,6] x) => (float[?,?] y) "
#define IMAGE "g (float[N,1,4,4] x) => (float[?,?,?,?] y) "
#define SIZE_OF(tensor) "s = Shape<end = 1>(" tensor ") "
#define STORED(shape, node)                                                                        \
    "g (float[" shape "] x) => (float[" shape "] y) <float[" shape                                 \
    "] w = {1, 2, 3, 4}> { t = " node " y = Pow(x, t) }"

#define SCATTER(tuples, attributes)                                                                \
    "g (float[2,2] x, float[2,2] u) => (float[2,2] y) <int64[2,2,2] i = {" tuples                  \
    "}> { t = ScatterND" attributes "(x, i, u) y = Neg(t) }"

static const struct simplify_case cases[] = {
    /* A scatter over everything, in order or not. */
    {18, SCATTER("0,0, 0,1, 1,0, 1,1", ""), "{ y = Neg (u) }"},
    {18, SCATTER("0,0, 1,0, 0,1, 1,1", ""), "ScatterND"},
    {18, SCATTER("0,0, 0,1, 1,0, 1,1", "<reduction = \"add\">"), "ScatterND"},
    /* Shape arithmetic. */
    {18,
     "g (float[N,6] x) => (float[?,?,?] y) <int64[2] k = {2, 3}> { " SIZE_OF(
         "x") "t = Concat<axis = 0>(s, k) y = Reshape(x, t) }",
     "{0, 2, 3} > { y = Reshape (x, ints) }"},
    {18,
     "g (float[N,M,6] x) => (float[?,?] y) <int64[1] k = {6}> { " SIZE_OF(
         "x") "m = Shape<start = 1, end = 2>(x) p = Mul(s, m) t = Concat<axis = 0>(p, k) y = "
              "Reshape(x, t) }",
     "{-1, 6} > { y = Reshape (x, ints) }"},
    {18,
     IO "{ a = Relu(x) s = Shape(x) t = Shape(a) p = ConstantOfShape(s) q = EyeLike(p) r = "
        "Expand(q, t) y = Add(a, r) }",
     "y = Add (a, q)"},
    /* With an empty batch, [0,-1,6] would not run. */
    {18,
     "g (float[N,M,K,6] x) => (float[?,?,?] y) <int64[1] k = {6}> { " SIZE_OF(
         "x") "m = Shape<start = 1, end = 3>(x) p = ReduceProd(m) t = Concat<axis = 0>(s, p, k) y "
              "= Reshape<allowzero = 1>(x, t) }",
     "Concat"},
    /* A runtime lets two axes of one name differ. */
    {18, "g (float[N] x, float[N] z) => (int64[1] y) { a = Shape(x) b = Shape(z) y = Sub(a, b) }",
     "y = Sub (a, b)"},

    /* -0 + 0 is 0, and a division tells the two apart. */
    {18, IO "<float z = {0}> { a = Add(x, z) t = Transpose(a) y = Reciprocal(t) }",
     "a = Add (x, z)"},
    {18, IO "<float z = {0}> { a = Add(x, z) e = Exp(a) y = Div(a, e) }",
     "e = Exp (x) y = Div (x, e)"},

    /* Stored operands. */
    {18, STORED("2,2", "MatMul(w, w)"), "{7.0, 10.0, 15.0, 22.0}"},
    {18, STORED("2,2", "Gemm<transA = 1, beta = 2.0>(w, w, w)"), "{12.0, 18.0, 20.0, 28.0}"},
    {18, STORED("2,2,1", "Conv(w, w)"), "{5.0, 11.0, 11.0, 25.0}"},
    {17, STORED("2,2", "ReduceMean<axes = [0]>(w)"), "{2.0, 3.0}"},
    {17, STORED("2,2", "ReduceMax<axes = [-1]>(w)"), "{2.0, 4.0}"},
    {18, IO "<float[6,1] w = {1,2,3,4,5,6}> { t = Transpose(w) u = Mul(t, t) y = Add(x, u) }",
     "u = {1.0, 4.0, 9.0, 16.0, 25.0, 36.0} > { y = Add (x, u) }"},
    {18,
     "g (float x) => (float y) <int64[2] s = {1000, 1000}> { e = ConstantOfShape<value = float[1] "
     "{2}>(s) d = Det(e) y = Add(x, d) }",
     "ConstantOfShape"},
    {18,
     IO "<int8[6] q = {1,2,3,4,5,6}, float k = {0.5}> { w = DequantizeLinear(q, k) y = Add(x, w) }",
     "DequantizeLinear"},
    {18,
     IO "{ a = RandomUniform<shape = [6]>() b = RandomUniform<shape = [6]>() c = Sub(a, b) y = "
        "Add(x, c) }",
     "c = Sub (a, b)"},
    /* The pads are known only once they are folded, and the last input is blank. */
    {18,
     "g (float x) => (float[?] y) <float[2] k = {1, 2}, int64[1,2] z = {1, 1}, "
     "int64[1] u = {2}> { t = Trilu<upper = 0>(z) p = Reshape(t, u) a = Pad(k, p, \"\") y = Add(x, "
     "a) }",
     "a = {0.0, 1.0, 2.0} > { y = Add (x, a) }"},

    /* No-ops and repeats. */
    {18,
     IO "<float one = {1}, float[6] zero = {0,0,0,0,0,0}> { a = Mul(one, x) b = Add(a, zero) c = "
        "Cast<to = 1>(b) d = Dropout(c) e = Relu(d) y = Identity(e) }",
     "{ y = Relu (x) }"},
    {18,
     "g (float[N,1] x) => (float[?,?] y) <float[2] zero = {0, 0}> { a = Add(x, zero) y = Relu(a) }",
     "a = Add (x, zero)"},
    {18, IO "{ y = Identity(x) }", "{ y = Identity (x) }"},
    {18, IO "{ a = Exp(x) [first] b = Add(x, a) c = Add(a, x) y = Sub(b, c) }",
     "[first] b = Add (x, a) y = Sub (b, b)"},
    {18,
     IO "<int64[1] s = {-1}, int64[1] e = {-9}, int64[1] a = {1}> { r = Slice(x, s, e, a, s) y = "
        "Relu(r) }",
     "Slice"},

    /* Chains. */
    {18, IO "{ a = Transpose(x) b = Transpose(a) y = Relu(b) }", "{ y = Relu (x) }"},
    {18, IO "{ a = Cast<to = 11>(x) b = Cast<to = 1>(a) y = Relu(b) }", "{ y = Relu (x) }"},
    {18, IO "{ a = Cast<to = 7>(x) b = Cast<to = 1>(a) y = Relu(b) }", "b = Cast <to = 1> (a)"},
    {18,
     IO "<int64[1] k = {1}> { a = Unsqueeze(x, k) b = Transpose<perm = [0, 2, 1]>(a) c = "
        "Flatten(b) y = Relu(c) }",
     "{ y = Relu (x) }"},
    {18,
     IO "<int64[1] i = {0}, int64[1] j = {1}, int64[1] k = {3}> { a = Slice(x, j, k, j) y = "
        "Slice(a, i, j, i) }",
     "{ y = Slice (x, "},

    /* Layers. */
    {18,
     IMAGE "<float[2,1,1,1] w = {1, 2}, float[2] g = {4, 6}, float[2] b = {1, 1}, float[2] m = {1, "
           "2}, float[2] v = {4, 4}, float k = {10}> { [conv] c = Conv(x, w) n = "
           "BatchNormalization<epsilon = 0.0>(c, g, b, m, v) y = Mul(n, k) }",
     "{20.0, 60.0}"},
    {18,
     IMAGE
     "<float[2,1,1,1] w = {1, 2}, float[2,1,1] b = {3, 4}> { [conv] c = Conv(x, w) y = Add(b, c) }",
     "{ [conv] y = Conv (x, w, w_bias) }"},
    {18,
     IMAGE "<float[4,1,1,1] w = {1, 2, 3, 4}, float[4] b = {3, 4, 5, 6}> { c = Conv(x, w) y = "
           "Add(c, b) }",
     "y = Add (c, b)"},
    {18, IO "<float[6,1] w = {1,2,3,4,5,6}, float[1] b = {2}> { m = MatMul(x, w) y = Add(m, b) }",
     "{ y = Gemm (x, w, b) }"},
    {18,
     IMAGE "<float[1,1,1,1] w = {2}, int64[8] p = {0,0,1,2,0,0,3,4}> { a = Pad(x, p) y = Conv<pads "
           "= [1,0,0,0]>(a, w) }",
     "{ y = Conv <pads = [2, 2, 3, 4]> (x, w) }"},
    {18,
     IMAGE
     "<int64[8] p = {0,0,1,1,0,0,1,1}> { a = Pad(x, p) y = MaxPool<kernel_shape = [3,3]>(a) }",
     "a = Pad (x, p)"},

    /* Branches and sequences. */
    {18,
     IO
     "<int64[1] six = {6}> { s = Shape<start = 1>(x) c = Equal(s, six) y = If(c) <then_branch = a "
     "() => (float[?,?] p) { p = Relu(x) }, else_branch = b () => (float[?,?] q) { q = Abs(x) }> }",
     "{ y = Relu (x) }"},
    {18,
     IO "<int64 two = {3}, int64 i = {-1}> { s = SplitToSequence<axis = 1>(x, two) a = "
        "SequenceAt(s, i) y = Relu(a) }",
     "= Split <axis = 1> (x, "},
};

START_TEST(simplifies_what_it_may_and_no_more)
{
    assert_contains(simplified(model_at(cases[_i].opset, cases[_i].graph), ""), cases[_i].part);
    assert_contains(run_shell("onnxlint-client fix out.onnx --simplify --dry-run").out,
                    "Nothing to");
}
END_TEST

START_TEST(an_input_with_a_default_is_no_constant)
{
    const char *graph =
        "g (float[2] x, float k = {1}) => (float[2] y) { a = Neg(k) y = Add(x, a) }";

    assert_contains(simplified(model_at(18, graph), "--ignore initializer-as-input"),
                    "a = Neg (k)");
    assert_contains(simplified(model_at(18, graph), ""), "{-1.0} > { y = Add (x, a) }");
}
END_TEST

START_TEST(a_default_does_not_fix_a_free_size)
{
    assert_contains(simplified(model_at(18, "g (float[K] k) => (int64[1] y) <float[3] k = {1, 2, "
                                            "3}> { y = Shape(k) }"),
                               ""),
                    "y = Shape (k)");
}
END_TEST

START_TEST(sizes_declared_for_an_unknown_operator_are_not_folded)
{
    assert_contains(
        simplified("<ir_version: 10, opset_import: [\"\" : 18, \"v\" : 1]>\n"
                   "g (float[9] x) => (int64[1] y) <float[5] a> { a = v.Keep(x) y = Shape(a) }",
                   ""),
        "y = Shape (a)");
}
END_TEST

START_TEST(a_function_of_another_opset_keeps_its_meaning)
{
    write_model("m.onnx", "<ir_version: 10, opset_import: [\"l\" : 1]>\n"
                          "g (float[2,3,4] x) => (float[2,3,4] y) { a = l.New(x) y = l.Old(a) }\n"
                          "<domain: \"l\", opset_import: [\"\" : 13]>\n"
                          "New (v) => (r) { r = Softmax<axis = 1>(v) }\n"
                          "<domain: \"l\", opset_import: [\"\" : 11]>\n"
                          "Old (v) => (r) { r = Softmax<axis = 1>(v) }");
    assert_lacks(run_shell("onnxlint-client fix m.onnx --simplify --dry-run").out,
                 "(output 'y') by its function's body");
}
END_TEST

START_TEST(functions_are_inlined_and_each_call_simplified)
{
    const char *text = simplified(
        "<ir_version: 10, opset_import: [\"\" : 18, \"l\" : 1]>\n" IO
        "{ a = l.Scale<by = 1.0>(x) y = l.Scale<by = 2.0>(a) }\n"
        "<domain: \"l\", opset_import: [\"\" : 18]>\n"
        "Scale <by> (v) => (r) { k = Constant<value_float: float = @by>() r = Mul(v, k) }",
        "");

    assert_contains(text, "{2.0} > { y = Mul (x, ");
    assert_lacks(text, "Scale <by");
}
END_TEST

SUITE(simplify)
{
    ADD_TABLE(simplifies_what_it_may_and_no_more, cases);
    tcase_add_test(tc, an_input_with_a_default_is_no_constant);
    tcase_add_test(tc, a_default_does_not_fix_a_free_size);
    tcase_add_test(tc, sizes_declared_for_an_unknown_operator_are_not_folded);
    tcase_add_test(tc, a_function_of_another_opset_keeps_its_meaning);
    tcase_add_test(tc, functions_are_inlined_and_each_call_simplified);
}
