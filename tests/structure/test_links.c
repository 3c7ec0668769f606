#include "accidents.h"

static const struct lint_case cases[] = {
    /* Order and cycles. */
    {21, "g (float[2] x) => (float[2] y) { y = Relu(t) t = Neg(x) }",
     "error[topological-order] Relu (output 'y') reads 't' before Neg (output 't') makes it",
     "position 0 of the graph, the producer at 1"},
    {21, "g (float[2] x) => (float[2] y) { y = Relu(b) b = Abs(a) a = Neg(x) }",
     "error[topological-order] Relu (output 'y') reads 'b' before Abs (output 'b') makes it",
     "2 values are read too early"},
    {21,
     "g (bool c, float[2] x) => (float[2] y) { y = If(c) <then_branch = t () => (float[2] r) "
     "{ r = Relu(late) }, else_branch = e () => (float[2] r) { r = Identity(x) }> late = "
     "Neg(x) }",
     "error[topological-order] Relu (output 'r') reads 'late' before Neg (output 'late') "
     "makes it",
     NULL},
    {21,
     "g (bool c, float[2] x) => (float[2] y) { early = Neg(x) y = If(c) <then_branch = t () "
     "=> (float[2] r) { r = Relu(early) }, else_branch = e () => (float[2] r) { r = "
     "Identity(x) }> }",
     "", NULL},
    {21, "g (float[2] x) => (float[2] y) { t = Add(x, y) y = Relu(t) }",
     "error[cycle] Add (output 't') depends on its own output, in a cycle of 2 nodes",
     "feeds 't' to Relu"},
    {21, "g (float[2] x) => (float[2] y) { y = Add(x, y) }",
     "error[cycle] Add (output 'y') depends on its own output", NULL},
    {21, "g (float[2] x) => (float[2] y) { y = Add(b, z) z = Neg(y) a = Add(x, b) b = Neg(a) }",
     "error[cycle] Add (output 'y') depends on its own output, in a cycle of 2 nodes\n"
     "error[cycle] Add (output 'a') depends on its own output, in a cycle of 2 nodes",
     NULL},
    {21,
     "g (bool c, float[2] x) => (float[2] y) { y = If(c) <then_branch = t () => (float[2] r) "
     "{ r = Relu(z) }, else_branch = e () => (float[2] r) { r = Identity(x) }> z = Neg(y) }",
     "error[cycle] If (output 'y') depends on its own output, in a cycle of 2 nodes", NULL},

    /* Undefined names. What they were meant to reach is not called unused. */
    {21, "g (float[2] x) => (float[2] y) <float[2] bias = {1, 2}> { y = Add(x, bais) }",
     "error[undefined-input] Add reads 'bais' (input B), but no graph input, initializer or "
     "node defines it",
     "Did you mean 'bias' (initializer)?"},
    {21, "g (float[2] x) => (float[2] y) { t = Add(x, w) y = Mul(t, w) }",
     "error[undefined-input] Add reads 'w' (input B), but no graph input, initializer or node "
     "defines it",
     "it is read in 2 places"},
    {21,
     "g (float[2] x) => (float[2] y) <float[2] fc1_bias = {1, 2}> { t = Add(x, fc1_bias) y = "
     "Add(t, fc1_gain) }",
     "error[undefined-input] Add reads 'fc1_gain' (input B), but no graph input, initializer "
     "or node defines it",
     "Restore the initializer"},
    {21, "g (float[2] x) => (float[2] scores) { y = Softmax(x) }",
     "error[undefined-output] nothing in the graph makes its output 'scores'", "Did you mean 'y'"},
    {21,
     "g (bool c, float[2] x) => (float[2] y) { y = If(c) <then_branch = t () => (float[2] x) "
     "{ }, else_branch = e () => (float[2] r) { r = Identity(x) }> }",
     "error[undefined-output] the then_branch of If (output 'y') returns 'x', which belongs "
     "to an enclosing graph",
     "Identity"},
    {21, "g (float[2] x) => (float[2] x) {  }", "", NULL},

    /* Names defined twice. */
    {21, "g (float[2] x) => (float[2] y) { y = Neg(x) y = Relu(x) }",
     "error[duplicate-definition] 'y' is defined twice: by Neg (node 0), then by Relu (node 1)",
     NULL},
    {21, "g (float[2] x, float[2] x) => (float[2] y) { y = Relu(x) }",
     "error[duplicate-definition] input 'x' is listed twice in the graph", NULL},
    {21, "g (float[2] x) => (float[2] y) { x = Neg(x) y = Relu(x) }",
     "error[duplicate-definition] 'x' is defined twice: as an input, then by Neg (node 0)", NULL},
    {21, "g (float[2] x) => (float[1] y) { y, y = Split<num_outputs = 2>(x) }",
     "error[duplicate-definition] Split names two of its outputs 'y'", NULL},
    {21,
     "g (bool c, float[2] x) => (float[2] y) { r = Neg(x) y = If(c) <then_branch = t () => "
     "(float[2] s) { s = Relu(r) }, else_branch = e () => (float[2] r) { r = Identity(x) }> }",
     "error[duplicate-definition] 'r' is defined twice: by Neg (node 0) in an enclosing "
     "graph, then by Identity (node 0)",
     NULL},
    {21,
     "g (bool c, float[2] x) => (float[2] y) { y = If(c) <then_branch = t () => (float[2] r) "
     "{ r = Identity(x) }, else_branch = e () => (float[2] r) { r = Identity(x) }> }",
     "", NULL},
    {21,
     "g (float[2] x) => (float[2] y) <float[2] b = {1, 2}, float[2] b = {1, 2}> { y = Add(x, "
     "b) }",
     "error[duplicate-initializer] initializer 'b' is stored twice, with the same contents", NULL},
    {21,
     "g (float[2] x) => (float[2] y) <float[2] b = {1, 2}, float[2] b = {1, 3}> { y = Add(x, "
     "b) }",
     "error[duplicate-initializer] initializer 'b' is stored twice, with different contents", NULL},
    {21, "g (float[2] x) => (float[2] y) <float[2] b = {1, 2}, int32[1] b = {1}> { y = Add(x, b) }",
     "error[duplicate-initializer] initializer 'b' is stored twice, as float[2] and as "
     "int32[1]",
     NULL},
    {21, "g (float[2] x) => (float[2] y) { [n] t = Neg(x) [n] y = Relu(t) }",
     "error[duplicate-node-name] 2 nodes are named 'n': Neg at position 0 and Relu at 1", NULL},
    {21, "g (float[2] x) => (float[2] y) { [n] a = Neg(x) [n] b = Abs(a) [n] y = Relu(b) }",
     "error[duplicate-node-name] 3 nodes are named 'n': Neg at position 0, Abs at 1 and more",
     NULL},
    {21,
     "g (float[2] x) => (float[2] y) { [n] k = Constant<value_float = 1.0>() [n] y = Add(x, "
     "k) }",
     "", NULL},
    {21,
     "g (bool c, float[2] x) => (float[2] y) { [n] y = If(c) <then_branch = t () => (float[2] "
     "r) { [n] r = Neg(x) }, else_branch = e () => (float[2] r) { [n] r = Abs(x) }> }",
     "", NULL},

    /* Missing names. */
    {21, "\"\" (float[2] x) => (float[2] y) { y = Relu(x) }",
     "error[unnamed-graph] the graph has no name", NULL},
    {21,
     "g (bool c, float[2] x) => (float[2] y) { y = If(c) <then_branch = \"\" () => (float[2] "
     "r) { r = Identity(x) }, else_branch = e () => (float[2] r) { r = Identity(x) }> }",
     "error[unnamed-graph] the then_branch of If (output 'y') has no name", NULL},
    {21, "g (float[2] x, float[2] \"\") => (float[2] y) { y = Relu(x) }",
     "error[empty-name] input 1 of the graph has no name", NULL},
    {21, "g (float[2] x) => (float[2] y) <float[1] \"\" = {1}> { y = Relu(x) }",
     "error[empty-name] initializer 0 of the graph has no name", NULL},

    /* Independent faults are all told. */
    {13,
     "g (float[2] x) => (float[2] y, float[4] z, float[1,2] w) { y = HardSwish(x) z = "
     "Concat(x, x) w = Unsqueeze<axes = [0]>(x) }",
     "error[op-not-in-opset] HardSwish does not exist at opset 13; it came with opset 14\n"
     "error[missing-attribute] Concat lacks attribute 'axis' (int), which opset 13 requires\n"
     "error[attribute-moved-to-input] Unsqueeze has 'axes' as an attribute; opset 13 takes it "
     "as input 1",
     NULL},
};

START_TEST(each_fault_gives_its_finding)
{
    assert_lint_case(&cases[_i], NULL);
    assert_case_has_no_accidents(&cases[_i], ACCIDENT_ALL);
}
END_TEST

SUITE(links)
{
    ADD_TABLE(each_fault_gives_its_finding, cases);
}
