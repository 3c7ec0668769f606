/* Small models that describe vast tensors or vast amounts of work. None is refused. */
#include "capped.h"

#define VAST "1000000000000000000"

static void assert_shapes_show(const char *graph, const char *want)
{
    write_text("model.onnxtxt", model_at(21, graph));
    assert_commands_end("model.onnxtxt");
    assert_contains(run_capped("shapes model.onnxtxt --tensor y").out, want);
}

static const struct {
    const char *nodes, *want;
} vast_tensors[] = {
    {"y = Range(zero, n, one)", "[" VAST "]"},
    {"y = ConstantOfShape(both)", "[" VAST "," VAST "]"},
    {"y = Expand(one, both)", "[" VAST "," VAST "]"},
    {"y = HannWindow(n)", "[" VAST "]"},
    {"y = MatMul(x, x)", "[" VAST "," VAST "]"},
    {"s = SplitToSequence(x) y = SequenceAt(s, one)", "[1," VAST "]"},
    {"y, z = Split <num_outputs = 2> (x)", "[500000000000000000," VAST "]"},
    /* A size that does not fit in 64 bits is not known. */
    {"y = Tile(x, both)", "[n0,n1]"},
    {"y = Flatten <axis = 0> (x)", "[1,?]"},
};

START_TEST(vast_tensors_are_never_made)
{
    assert_shapes_show(formatted("g (float[" VAST "," VAST "] x) => (y) <int64 zero = {0}, "
                                 "int64 one = {1}, int64 n = {" VAST "}, "
                                 "int64[2] both = {" VAST "," VAST "}> { %s }",
                                 vast_tensors[_i].nodes),
                       vast_tensors[_i].want);
}
END_TEST

START_TEST(nested_loops_are_not_unrolled_without_end)
{
    enum { DEPTH = 60 };
    const char *body = "r0 = Concat <axis = 0> (a0, a0)";

    for (int i = 0; i < DEPTH; i++)
        body = formatted("r%d = Loop(n, , a%d) <body = b (int64 i%d, bool c%d, a%d) => (c%d, r%d) "
                         "{ %s }>",
                         i + 1, i + 1, i, i, i, i, i, body);
    assert_shapes_show(formatted("g (float[2,3] a%d) => (y) <int64 n = {100}> { %s y = Relu(r%d) }",
                                 DEPTH, body, DEPTH),
                       "y  (output)");
}
END_TEST

/* Written out, the last shape would have some 3^200 terms. */
START_TEST(expressions_stop_growing)
{
    assert_shapes_show(formatted("g (float[A,B,C] x) => (y) <int64[3] turn = {1, 2, 0}> "
                                 "{ s0 = Shape(x) %s y = ConstantOfShape(s200) }",
                                 repeated("t# = Gather(s#, turn) p# = Mul(s#, t#) "
                                          "s+ = Add(p#, t#) ",
                                          200)),
                       "y  (output)");
}
END_TEST

SUITE(greedy)
{
    ADD_TABLE(vast_tensors_are_never_made, vast_tensors);
    tcase_add_test(tc, nested_loops_are_not_unrolled_without_end);
    tcase_add_test(tc, expressions_stop_growing);
}
