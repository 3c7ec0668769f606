#include "harness.h"

#define BRANCHES(then_nodes, else_nodes)                                                           \
    "y = If(c) <then_branch = t () => (p) { " then_nodes                                           \
    " }, else_branch = e () => (q) { " else_nodes " }>"
#define FIRST_IS(size)                                                                             \
    "s = Shape<end = 1>(x)\n k = Constant<value_ints = [" size "]>()\n c = Equal(s, k)\n"

static const struct shape_case branches[] = {
    {17, "bool c, float[N,3] x", BRANCHES("p = Relu(x)", "q = Neg(x)"), "float[N,3]"},
    {17, "bool c, float[2,3] x, float[5,3] z", BRANCHES("p = Relu(x)", "q = Neg(z)"),
     "float[n0,3]"},
    {17, "bool c, float[2,3] x, float[5] z", BRANCHES("p = Relu(x)", "q = Neg(z)"), "float[...]"},
    {17, "float[2,3] x, float[5] z, bool c = {1}", BRANCHES("p = Relu(x)", "q = Neg(z)"),
     "float[2,3]"},
    {17, "float[2,3] x, float[5] z, bool c = {0}", BRANCHES("p = Relu(x)", "q = Neg(z)"),
     "float[5]"},
    {17, "float[N] x, float[5] z, float[7] w", FIRST_IS("4") BRANCHES("p = Relu(z)", "q = Neg(w)"),
     "float[5 if N == 4 else 7]"},
    /* A branch's demands hold only when it is taken. */
    {17, "float[N] x, float[4] z", FIRST_IS("4") BRANCHES("p = Add(x, z)", "q = Neg(z)"),
     "float[4]"},
    {17, "float[N] x, float[4] z, float[3] w",
     FIRST_IS("4") BRANCHES("p = Add(z, w)", "q = Neg(z)"), "float[4] if N != 4"},
    {17, "float[4] z, float[3] w, bool c = {0}", BRANCHES("p = Add(z, w)", "q = Neg(z)"),
     "float[4]"},
    {17, "bool c, float[4] z, float[3] w", BRANCHES("p = Add(z, w)", "q = Neg(z)"), "float[4]"},
    {17, "float[4] z, float[3] w, bool c = {1}", BRANCHES("p = Add(z, w)", "q = Neg(z)"),
     "error[broadcast] shapes [4] and [3] do not broadcast"},
    {17, "bool c, float[4] z, float[3] w", BRANCHES("p = Add(z, w)", "q = Mul(w, z)"),
     "error[broadcast] shapes [4] and [3] do not broadcast"},
    /* Of two ranks, the one that the next nodes can take. */
    {17, "float[N,3] x, int64[1] a = {0}",
     FIRST_IS("1") BRANCHES("p = Squeeze(x, a)", "q = Neg(x)") "\n z = Softmax<axis = 1>(y)",
     "float[N,3] if N != 1"},
    {17, "float[N,3] x, int64[1] a = {0}",
     FIRST_IS("1") BRANCHES("p = Squeeze(x, a)", "q = Neg(x)") "\n z = Neg(y)", "float[...]"},
    /* Or the shape that both lead to. */
    {17, "float[N,3] x, int64[1] a = {0}, int64[2] to = {-1, 3}",
     FIRST_IS("1") BRANCHES("p = Squeeze(x, a)", "q = Neg(x)") "\n v = Neg(y)\n z = Reshape(v, to)",
     "float[N,3]"},
    /* Types are wrong in any branch. */
    {17, "float[4] z, double[4] w, bool c = {0}", BRANCHES("p = Add(z, w)", "q = Neg(z)"),
     "error[type-mismatch] B of Add is double, expected float like A"},
    {17, "float[4] z, double[4] w, bool c = {0}", BRANCHES("p = Neg(w)", "q = Neg(z)"),
     "error[if-branch-type] output 'y' is double in then_branch but float in else_branch"},
    {17, "bool[2] c, float[4] z", BRANCHES("p = Neg(z)", "q = Neg(z)"),
     "error[shape-mismatch] cond has shape [2], expected a single element"},
    {17, "bool c, float[4] z",
     "y = If(c) <then_branch = t () => (p, r) { p = Neg(z) r = Neg(z) }, else_branch = e () => (q) "
     "{ q = Neg(z) }>",
     "error[subgraph-signature] then_branch has 2 outputs, expected 1: one for each output of If"},
};

#define BODY(nodes) "<body = b (i, go, v) => (on, w) { on = Identity(go) " nodes " }>"
#define STACKING(nodes) "<body = b (i, go, v) => (on, w, r) { on = Identity(go) " nodes " }>"
#define COUNT_ROWS "s = Shape<end = 1>(x)\n n = Squeeze(s)\n"

static const struct shape_case loops[] = {
    {17, "int64 n, float[N,3] x", "y = Loop(n, \"\", x) " BODY("w = Relu(v)"), "float[N,3]"},
    {17, "float[2,3] x, int64 n = {5}",
     "y, z = Loop(n, \"\", x) " STACKING("w = Relu(v) r = Neg(v)"), "float[2,3], float[5,2,3]"},
    {17, "float[N,3] x",
     COUNT_ROWS "y, z = Loop(n, \"\", x) " STACKING("w = Relu(v) r = Gather(x, i)"),
     "float[N,3], float[N,3]"},
    /* The slice has one element only because there are at most five iterations. */
    {17, "bool c, float[1] x, float[5] row, int64 n = {5}, int64[1] a = {0}, int64[1] one = {1}",
     "y = Loop(n, c, x) " BODY(
         "from = Unsqueeze(i, a) to = Add(from, one) part = Slice(row, from, to) w = Add(v, part)"),
     "float[1]"},
    /* Sizes that grow by a step, and otherwise. */
    {17, "float[N,3] x, float[2,3] a",
     COUNT_ROWS "y = Loop(n, \"\", a) " BODY("w = Concat<axis = 0>(v, a)"), "float[2*N+2,3]"},
    {17, "float[2,3] x, int64 n = {4}", "y = Loop(n, \"\", x) " BODY("w = Concat<axis = 0>(v, v)"),
     "float[32,3]"},
    {17, "int64 n, float[2,3] x", "y = Loop(n, \"\", x) " BODY("w = Concat<axis = 0>(v, v)"),
     "float[?,3]"},
    {17, "int64 n, float[2] x, int64[1] a = {0}",
     "y = Loop(n, \"\", x) " BODY("w = Unsqueeze(v, a)"), "float[...]"},
    {17, "float[2,3] x, int64 n = {0}", "y = Loop(n, \"\", x) " BODY("w = Concat<axis = 0>(v, v)"),
     "float[2,3]"},
    /* A change takes two iterations to reach the second carried value. */
    {17, "int64 n, float[2] x",
     "y, z = Loop(n, \"\", x, x) <body = b (i, go, u, v) => (on, p, q) { on = Identity(go) "
     "p = Concat<axis = 0>(u, u) q = Identity(u) }>",
     "float[?], float[?]"},
    /* A while loop over a counter. */
    {17, "int64 zero = {0}, int64 one = {1}, int64 end = {7}, bool c = {1}",
     "y, z = Loop(\"\", c, zero) <body = b (i, go, v) => (on, w, r) { w = Add(v, one) on = Less(w, "
     "end) r = Identity(v) }>",
     "int64[], int64[7]"},
    {17, "float[N,3] x",
     COUNT_ROWS "e = SequenceEmpty()\n l = Loop(n, \"\", e) " BODY(
         "r = Gather(x, i) w = SequenceInsert(v, r)") "\n y = ConcatFromSequence<axis = 0, "
                                                      "new_axis = 1>(l)",
     "float[N,3]"},
    /* A condition that repeats the trip count, and one that may end the loop sooner. */
    {17, "float[N] x, int64 zero = {0}, int64 one = {1}, bool c = {1}",
     COUNT_ROWS "y, z = Loop(n, c, zero) <body = b (i, go, v) => (on, w, r) { w = Add(v, one) on = "
                "Less(w, n) r = Identity(v) }>",
     "int64[], int64[N]"},
    {17, "float[N] x, int64 one = {1}, bool c = {1}",
     COUNT_ROWS "y, z = Loop(n, c, one) <body = b (i, go, v) => (on, w, r) { w = Add(v, one) on = "
                "Less(w, n) r = Identity(v) }>",
     "int64[], int64[n0]"},
    /* The last iteration's index. */
    {17, "float[3,2] x, int64 n = {4}",
     "y, z = Loop(n, \"\", x) " STACKING("w = Relu(v) r = Gather(x, i)"),
     "error[index-out-of-range]"},
    {17, "float[N] x, float[8,2] t",
     COUNT_ROWS "y, z = Loop(n, \"\", x) " STACKING("w = Relu(v) r = Gather(t, i)"),
     "float[N], float[N,2] if N <= 8"},
    /* The second iteration fails. */
    {17, "float[2] x, int64 n = {3}",
     "y = Loop(n, \"\", x) " BODY("a = Add(v, x) w = Concat<axis = 0>(a, a)"),
     "error[broadcast] shapes [4] and [2] do not broadcast"},
    {17, "int64 n, float[2] x", "y = Loop(n, \"\", x) " BODY("w = Cast<to = 7>(v)"),
     "error[type-mismatch] the body hands on 'w' as int64, expected float like its initial value"},
    {17, "int64 n, float[2] x",
     "y = Loop(n, \"\", x) <body = b (go, v) => (on, w) { on = Identity(go) w = Relu(v) }>",
     "error[subgraph-signature] body has 2 inputs, expected 3: the iteration number, the "
     "condition, then each carried value"},
    {17, "int64 n, float[2] x",
     "y = Loop(n, \"\", x) <body = b (i, go, v) => (on, w) { on = Identity(i) w = Relu(v) }>",
     "error[subgraph-signature] the body's first output 'on' is int64, expected the condition, a "
     "bool"},
    {17, "int64 n, float[2] x",
     "y = Loop(n, \"\", x) <body = b (i, go, double[2] v) => (on, w) { on = Identity(go) w = "
     "Relu(v) }>",
     "error[subgraph-signature] input 'v' of the body is declared as double, but is given float"},
};

#define SUMS "body = b (v, e) => (w, r) { w = Add(v, e) r = Identity(w) }>"

static const struct shape_case scans[] = {
    {16, "float[2] s, float[T,2] x", "y, z = Scan(s, x) <num_scan_inputs = 1, " SUMS,
     "float[2], float[T,2]"},
    {16, "float[2] s, float[2,T] x",
     "y, z = Scan(s, x) <num_scan_inputs = 1, scan_input_axes = [-1], scan_output_axes = "
     "[1], " SUMS,
     "float[2], float[2,T]"},
    {8, "float[B,2] s, float[B,T,2] x", "y, z = Scan(\"\", s, x) <num_scan_inputs = 1, " SUMS,
     "float[B,2], float[B,T,2]"},
    {16, "float[3,2] s, float[4,2] x", "y, z = Scan(s, x) <num_scan_inputs = 2, " SUMS,
     "error[shape-mismatch] input 1 has a sequence length of 4, expected 3 like those before it"},
    {16, "float[3] s, float[4,2] x", "y, z = Scan(s, x) <num_scan_inputs = 1, " SUMS,
     "error[broadcast]"},
    {16, "float[2] s, float[4,2] x", "y, z = Scan(s, x) <num_scan_inputs = 3, " SUMS,
     "error[attribute-value] num_scan_inputs is 3, expected 1 to 2"},
    {16, "float[2] s, float[4,2] x",
     "y, z = Scan(s, x) <num_scan_inputs = 1, scan_input_axes = [2], " SUMS,
     "error[axis-out-of-range] an entry of scan_input_axes is 2, expected -2 to 1"},
    {16, "float[2] s, float[4,2] x",
     "y, z = Scan(s, x) <num_scan_inputs = 1, scan_output_axes = [0, 0], " SUMS,
     "error[attribute-value] scan_output_axes has 2 entries, expected 1: one for each scan output"},
    {16, "float[2] s, float[4,2] x",
     "y, z = Scan(s, x) <num_scan_inputs = 1, scan_input_directions = [2], " SUMS,
     "error[attribute-value] scan_input_directions holds 2, expected 0 or 1"},
};

START_TEST(if_follows_its_condition)
{
    assert_shape_case(&branches[_i]);
}
END_TEST

START_TEST(loop_settles)
{
    assert_shape_case(&loops[_i]);
}
END_TEST

START_TEST(scan_slices_and_stacks)
{
    assert_shape_case(&scans[_i]);
}
END_TEST

/* With a few passes at each level, this would take longer than any timeout. */
START_TEST(nested_loops_stay_cheap)
{
    const char *nodes = "w0 = Concat<axis = 0>(v0, v0)";

    for (int i = 1; i <= 40; i++)
        nodes = formatted("w%d = Loop(n, \"\", v%d) <body = b (i%d, go%d, v%d) => (on%d, w%d) { "
                          "on%d = Identity(go%d) %s }>",
                          i, i, i, i, i - 1, i, i - 1, i, i, nodes);
    ck_assert_str_eq(infer_nodes(17, "float[2] v40, int64 n = {3}", nodes), "float[...]");
}
END_TEST

START_TEST(a_branch_that_can_never_work_is_a_warning)
{
    const char *model =
        model_at(17, "g (bool c, float[4] z, float[3] w) => (float[4] y) {" BRANCHES(
                         "p = Add(z, w)", "q = Neg(z)") "}");

    ck_assert_str_eq(check_text(model, NULL), "warning[broadcast] shapes [4] and [3] do not "
                                              "broadcast: axis -1 is 4 in one and 3 in the other");
}
END_TEST

START_TEST(branches_of_different_ranks_warn_unless_one_is_chosen)
{
    const char *model = model_at(17, "g (float[N] x, float[1,1] z) => (int64 n) {" FIRST_IS("1")
                                         BRANCHES("p = Neg(x)", "q = Neg(z)") "n = Size(y) }");

    ck_assert_str_eq(check_text(model, NULL), "warning[if-branch-rank] output 'y' has rank 1 in "
                                              "then_branch but rank 2 in else_branch");
    ck_assert_str_eq(check_text(model, "'dims': {'N': 2}"), "");
}
END_TEST

SUITE(control_flow)
{
    ADD_TABLE(if_follows_its_condition, branches);
    ADD_TABLE(loop_settles, loops);
    ADD_TABLE(scan_slices_and_stacks, scans);
    tcase_add_test(tc, nested_loops_stay_cheap);
    tcase_add_test(tc, a_branch_that_can_never_work_is_a_warning);
    tcase_add_test(tc, branches_of_different_ranks_warn_unless_one_is_chosen);
}
