/* Mistakes are named for what they are, with advice that leads to a working model. */
#include "accidents.h"
#include "protobuf.h"

#define SOFTMAX(shape, attributes)                                                                 \
    "g (float[" shape "] x) => (float[" shape "] y) { r = Relu(x) y = Softmax" attributes "(r) }"
#define LOOP(outer, inner)                                                                         \
    "g (int64 n, float[4] " outer ") => (float[4] y) { y = Loop(n, , " outer ") <body = step ("    \
    "int64 i, bool go, float[4] " inner ") => (bool again, float[4] next) {"                       \
    "again = Identity(go) next = Tanh(" inner ") }> }"
/* `indices` is made from `positions`, which runs from 0 to n-1. */
#define LOOKUP(indices)                                                                            \
    "g (float[n] x, float[50] table) => (float[?] y) <int64 zero = {0}, int64 one = {1}> {"        \
    "count = Size(x) positions = Range(zero, count, one) " indices " y = Gather(table, indices) }"

static const struct lint_case cases[] = {
    {11, SOFTMAX("1,2,8,8", ""),
     "warning[legacy-softmax-axis] at opset 11, Softmax normalises axes 1 to 3 of [1,2,8,8] "
     "together, not axis 1 alone",
     NULL},
    {13, SOFTMAX("1,2,8,8", "<axis = 1>"), "", NULL},
    {11, SOFTMAX("1,9,1,1", ""), "", NULL},
    {11, SOFTMAX("1,2,8,8", "<axis = 3>"), "", NULL},

    {17, LOOP("state", "state"),
     "warning[shadowed-name] input 'state' of the body of Loop (output 'y') hides the outer value "
     "of that name (graph input)",
     NULL},
    {17, LOOP("state", "carried"), "", NULL},
    {17, LOOP("state", "y"), "", NULL},

    {17, "g (float[n,1] x) => (float[n,1] y, float[?] y) { y = Sigmoid(x) }",
     "error[conflicting-declaration] output 'y' is declared twice: as float[n,1], then as float[?]",
     NULL},
    {17, "g (float[n,1] x) => (float[n,1] y, float[?,?] y) { y = Sigmoid(x) }", "", NULL},
    {17, "g (float[2] x) => (float[2] y) <float[2] r, int64[2] r> { r = Relu(x) y = Neg(r) }",
     "warning[conflicting-declaration] value_info 'r' is declared twice: as float[2], then as "
     "int64[2]",
     NULL},

    {17, "g (float[2] x) => (float[2] y) <int64 steps = {7}> { y = Relu(x) }",
     "note[unused-initializer] initializer 'steps' is never read (8 bytes)", NULL},

    {17, LOOKUP("back = Neg(positions) indices = Abs(back)"),
     "note[size-constraint] not every size works; n: 1 to 50", NULL},
    {17, LOOKUP("k = Constant<value_int = 10>() d = Sub(positions, k) indices = Abs(d)"),
     "note[size-constraint] not every size works; n: 1 to 60", NULL},
    {17, LOOKUP("k = Constant<value_int = 64>() indices = Mod(positions, k)"),
     "note[size-constraint] not every size works; n: 1 to 50", NULL},
    {17, LOOKUP("k = Constant<value_int = 50>() indices = Mod(positions, k)"), "", NULL},
    {17,
     "g (float[n] x, float[1,50] cache) => (float[1,50] y) <int64 zero = {0}, int64 one = {1}, "
     "int64[1] last = {1}> { count = Size(x) positions = Range(zero, count, one) "
     "column = Unsqueeze(positions, last) rows = Mul(column, zero) "
     "at = Concat<axis = 1>(rows, column) y = ScatterND(cache, at, x) }",
     "note[size-constraint] not every size works; n: 1 to 50", NULL},
    {0,
     "<ir_version: 8, opset_import: [\"\" : 17, \"com.microsoft\" : 1]>"
     "g (float[1,1,240] q, float[1,1,9,80] p, int32[1] l, int32 t, float[32,20] c) => "
     "(float[1,1,80] y) {"
     "y, k, v = com.microsoft.GroupQueryAttention<num_heads = 1, kv_num_heads = 1, do_rotary = 1>"
     "(q, , , p, p, l, t, c, c) }",
     "error[parameter-shape] the width of cos_cache [32,20] is not a multiple of 8", NULL},

    {17,
     "g (float[1,20,4] b, float[1,2,20] s) => (int64[?,3] y) <int64 most = {9}, float iou = {0.5}, "
     "float floor = {0.2}> { y = NonMaxSuppression(b, s, floor, iou, most) }",
     "error[type-not-allowed] max_output_boxes_per_class of NonMaxSuppression is float, expected "
     "int64",
     "Pass 'most' as max_output_boxes_per_class and 'floor' as score_threshold."},
    {17, "g (float[5,2] table, int64[3] ids) => (float[3,2] y) { y = Gather(ids, table) }",
     "error[type-not-allowed] indices of Gather is float, expected int32 or int64", "out of order"},
    {15, "g (float[2] x) => (float[2] y) { y = StatefulPartitionedCall(x) }",
     "error[framework-op] StatefulPartitionedCall is an operator of TensorFlow, not of ONNX",
     "could not translate"},
    {17, "g (float[2] images) => (float[2] y) { y = Relu(x0) }",
     "error[undefined-input] Relu reads 'x0' (input X), but no graph input, initializer or node "
     "defines it",
     "Did you mean 'images', an input that nothing reads?"},
};

START_TEST(names_the_mistake)
{
    const struct lint_case *row = &cases[_i];

    assert_lint_case(row, NULL);
    assert_case_has_no_accidents(row, ACCIDENT_ALL);
}
END_TEST

static const struct lint_case shared[] = {
    {17,
     "g (double[2] x, float[2] p, float[2] q) => (float[2] y, float[2] z) {"
     "r = Relu(x) y = Add(p, r) z = Mul(q, r) }",
     "error[type-mismatch] B of Add is double, expected float like A", "also combines 'r'"},
    {17, "g (int64[2] x) => (int64[2] y, int64[2] z) { r = Neg(x) y = Sqrt(r) z = Exp(r) }",
     "error[type-not-allowed] X of Sqrt is int64, expected float, float16, double or bfloat16",
     "refuses it too"},
};

START_TEST(a_wrong_type_is_told_once)
{
    assert_lint_case(&shared[_i], NULL);
}
END_TEST

static const struct {
    int row;
    const char *options, *want;
} repairs[] = {
    {0, "--unsafe", "perm = [0, 3, 2, 1]"},
    {4, "", "Tanh (state_inner)"},
    {7, "", "float[n,1] y"},
    {9, "", "float[2] r"},
};

START_TEST(its_repair_leaves_no_finding)
{
    const struct lint_case *row = &cases[repairs[_i].row];

    write_model("a.onnx", model_at(row->opset, row->model));
    shell("onnxlint-client fix a.onnx -o b.onnx %s", repairs[_i].options);
    ck_assert_str_eq(diagnostic_lines(call_file("check", "b.onnx", NULL)), "");
    assert_contains(run_shell("onnxlint-client print b.onnx").out, repairs[_i].want);
}
END_TEST

START_TEST(a_training_step_reads_an_initializer)
{
    enum { TRAINING_ALGORITHM = 2 };
    struct proto model = pb_compile(model_at(
        17,
        "g (float[2] x) => (float[2] y) <float rate = {1}, float spare = {1}> { y = Relu(x) }"));
    struct proto step =
        pb_nest(TRAINING_ALGORITHM, pb_nest(GRAPH_NODE, pb_text(NODE_INPUT, "rate")));

    pb_write("a.onnx", JOIN(model, pb_nest(MODEL_TRAINING_INFO, step)));
    ck_assert_str_eq(diagnostic_lines(call_file("check", "a.onnx", NULL)),
                     "note[unused-initializer] initializer 'spare' is never read (4 bytes)");
}
END_TEST

START_TEST(a_dimension_that_only_an_output_has)
{
    const char *model = model_at(17, "g (float[1,2] x) => (float[batch,2] y) { y = Relu(x) }");

    assert_contains(json_line(call_text("check", model, "'dims': {'batch': 4}")),
                    "keys of dynamic_axes");
}
END_TEST

SUITE(advice)
{
    ADD_TABLE(names_the_mistake, cases);
    ADD_TABLE(a_wrong_type_is_told_once, shared);
    ADD_TABLE(its_repair_leaves_no_finding, repairs);
    tcase_add_test(tc, a_training_step_reads_an_initializer);
    tcase_add_test(tc, a_dimension_that_only_an_output_has);
}
