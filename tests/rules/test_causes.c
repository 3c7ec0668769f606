/* Faults that span rules: each is reported once, at its cause. */
#include "accidents.h"

#define IO "g (float[2] x) => (float[2] y) "
#define CALLS(call, function)                                                                      \
    "<ir_version: 10, opset_import: [\"\" : 21, \"f\" : 1]>\n" IO "{ " call " }\n"                 \
    "<domain: \"f\", opset_import: [\"\" : 21]> " function
#define SCAN(item)                                                                                 \
    "g (float[2] s, float[3,2] x) => (float[2] y) { y = Scan<num_scan_inputs = 1, body = "         \
    "b (float[2] a, " item " e) => (float[2] o) { o = Add(a, e) }>(s, x) }"

static const struct lint_case cases[] = {
    {21, IO "{ p = Neg(x) a = Abs(y) y = Relu(a) }",
     "error[cycle] Abs (output 'a') depends on its own output, in a cycle of 2 nodes", NULL},
    {21, IO "{ a = Constant<value_int = 1>() b = Constant<value_int = 2>() y = Relu(x) }",
     "warning[dead-node] constants 'a' and 'b' are never read", NULL},
    {21, IO "<float[3] w = {1, 2, 3}, float[2] w> { y = Add(x, w) }",
     "error[broadcast] shapes [2] and [3] do not broadcast: axis -1 is 2 in one and 3 in the other",
     "was probably replaced"},
    {21,
     "g (float[0] x) => (float[2] y) <int64[1] s = {2}> { a = Reshape(x, s) b = Mul(a, x) y = "
     "Reshape(b, s) }",
     "error[reshape-count] cannot reshape [0] (0 elements) to [2] (2 elements)\n"
     "warning[zero-dim] input 'x' is declared float[0], so only an empty tensor fits it",
     "that 0 may be the cause"},

    {21, "g (float[2] x) => (float[0] y) { y = Relu(x) }",
     "warning[zero-dim] output 'y' is declared float[0], but is float[2]", NULL},
    {21, IO "<double[2] x> { y = Relu(x) }",
     "warning[declared-type-mismatch] value_info 'x' is declared as double[2], but is float[2]",
     NULL},
    {21, IO "<double[2] x, double[2] t> { t = Neg(x) y = Relu(t) }",
     "error[declared-type-mismatch] value_info 'x' is declared as double[2], but is float[2]",
     NULL},

    {21, IO "<int64[2] p = {0, 0}> { y = Pad<mode = \"replicate\">(x, p) }",
     "error[attribute-value] mode is 'replicate', expected 'constant', 'reflect', 'edge' or 'wrap'",
     "Did you mean 'edge'?"},
    {21, IO "{ y = Softmax<axis = [0]>(x) }",
     "error[attribute-type] Softmax attribute 'axis' is ints; opset 21 takes int", "not a list"},
    {21,
     IO "<float[2] v = {1, 2}, float[2] w = {3, 4}> { c = Cast<to = 11>(x) a = Mul(c, v) b = "
        "Mul(c, w) y = Add(a, b) }",
     "error[type-mismatch] B of Mul is float, expected double like A",
     "also combines 'c' with the float 'w'"},
    {21, IO "{ y = Sum(x, \"\", x) }",
     "error[required-input-empty] Sum leaves input 1 (data_0) empty; opset 21 requires it", NULL},
    {8,
     IO "{ s = Constant<value = int64[1] {2}>() t = Constant<value = int64[1] {2}>() a = "
        "Reshape(x, s) y = Reshape(a, t) }",
     "warning[type-not-allowed] Constant is int64, but opset 8 has only floating ones", NULL},
    {9, IO "{ s = Constant<value = int64[1] {2}>() y = Reshape(x, s) }", "", NULL},
    {21,
     "g (float[3,1,4] x, float[1,2,4] w, float[1,2,2] r) => (float[3,1,1,2] y) { y = RNN(x, w, r) "
     "}",
     "warning[missing-attribute] RNN lacks attribute 'hidden_size'", "last dimension of R"},
    {21, IO "<float[1] s = {1}> { y = Resize<keep_aspect_ratio_policy = \"fit\">(x, \"\", s) }",
     "error[attribute-value] keep_aspect_ratio_policy is 'fit', expected 'stretch', 'not_larger' "
     "or 'not_smaller'",
     NULL},
    {0,
     "<ir_version: 10, opset_import: [\"com.microsoft\" : 1]>\n" IO
     "{ y = com.microsoft.PythonOp(x) }",
     "error[framework-op] com.microsoft::PythonOp is an operator of PyTorch, not of ONNX", NULL},
    {21, SCAN("float[1,2]"),
     "error[shape-mismatch] the body declares input 'e' as float[1,2], but Scan passes it float[2]",
     NULL},
    {21, SCAN("float[2]"), "", NULL},

    {0, CALLS("y = f.F(x)", "F <slope> (a) => (b) { b = Elu<alpha: float = @slop>(a) }"),
     "warning[attribute-reference] Elu attribute 'alpha' refers to 'slop', which function 'f:F' "
     "does not declare",
     NULL},
    {0, CALLS("y = f.F(x)", "F <slope> (a) => (b) { b = Elu<alpha: float = @slope>(a) }"), "",
     NULL},
    {0, CALLS("y = f.F(x)", "F (a) => (b, c) { b = Neg(a) c = Abs(a) }"),
     "error[input-count] F has 1 output; the function gives 2", NULL},
    {0, CALLS("y, \"\" = f.F(x)", "F (a) => (b, c) { b = Neg(a) c = Abs(a) }"), "", NULL},

    {21, "g (float[H,W] x) => (float[H,W] y) { y = Transpose(x) }",
     "warning[dim-name-conflict] axis 0 of output 'y' is named 'H' and its size is W, but an input "
     "uses that name for H",
     NULL},
    {21, "g (float[N] x) => (float[N] y) { y = ReduceSum(x) }",
     "warning[dim-name-conflict] axis 0 of output 'y' is named 'N' and its size is 1, but an input "
     "uses that name for N",
     NULL},
    {21, "g (float[N] x) => (float[N] y) <int64[1] s = {4}> { y = Reshape(x, s) }",
     "warning[baked-dim] N is declared dynamic, but can only be 4", NULL},
};

START_TEST(reports_each_cause_once)
{
    assert_lint_case(&cases[_i], NULL);
    /* A finding that covers several nodes is at the first of them. */
    assert_case_has_no_accidents(&cases[_i], ACCIDENT_ALL & ~ACCIDENT_REORDER);
}
END_TEST

START_TEST(removes_every_unread_constant)
{
    write_text("m.onnxtxt", model_at(21, cases[1].model));
    assert_contains(run_shell("onnxlint-client fix m.onnxtxt -o fixed.onnx").out, "dead-node");
    ck_assert_str_eq(diagnostic_lines(call_file("check", "fixed.onnx", NULL)), "");
}
END_TEST

SUITE(causes)
{
    ADD_TABLE(reports_each_cause_once, cases);
    tcase_add_test(tc, removes_every_unread_constant);
}
