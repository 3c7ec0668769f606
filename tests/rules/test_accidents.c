/* Findings do not depend on names, on the order of nodes or operands, or on unrelated nodes. */
#include "accidents.h"
#include "rules/table.h"

START_TEST(in_the_example_of_a_rule)
{
    const struct rule *rule = rule_table[_i];
    const char *options = rule->example_options ? rule->example_options : "";
    /* A contract and a target judge the model as a whole. */
    bool is_of_whole = rule->example_config || strstr(options, "--target");
    unsigned accidents = is_of_whole ? ACCIDENT_ALL & ~ACCIDENT_BRANCH : ACCIDENT_ALL;

    if (!rule->example || rule->fault == FAULT_TEXT_SYNTAX)
        return;
    if (rule->example_config)
        write_text(".onnxlint.json", rule->example_config);
    assert_no_accidents(rule->example, options, accidents);
}
END_TEST

#define SQUEEZE_LAST                                                                               \
    "s = Shape(x) d = Gather(s, last) c = Equal(d, one) r = If(c) <then_branch = t () => "         \
    "(float[] a) { a = Squeeze(x, last) }, else_branch = e () => (float[] b) { b = Identity(x) }>"

static const struct lint_case cases[] = {
    /* Doubt reaches what follows from its cause, and nothing else. */
    {17,
     "g (float[2,3] x, float[4,2] z) => (float[9,9] y, float[1,2] i) <int64 one = {1}> {"
     "s = SplitToSequence<keepdims = 0>(z, one) i = SequenceAt(s, one) y = Relu(x) }",
     "error[declared-shape-mismatch] output 'y' is declared as float[9,9], but is float[2,3]",
     NULL},
    {17,
     "g (float[1,4] x, float[4,3] w, float[N] other) => (float[?,?] y, float[?] o) {"
     "s = Squeeze(x) y = Gemm(s, w) o = Relu(other) }",
     "error[input-rank] A has rank 1, expected 2", NULL},
    {17, "g (float[N,4] x, float[4,3] w) => (float[?,?] y) { s = Squeeze(x) y = Gemm(s, w) }", "",
     NULL},
    {17,
     "g (float[N,4] x, float[4,3] w) => (float[?,?] y) <int64[1] flat = {-1}> {"
     "s = Squeeze(x) f = Reshape(s, flat) y = Gemm(f, w) }",
     "error[input-rank] A has rank 1, expected 2", NULL},
    {17,
     "g (float[0,4] x, float[2,4] b, float[2] p, float[3] q) => (float[?,?] y, float[?] z) {"
     "y = Add(x, b) z = Add(p, q) }",
     "error[broadcast] shapes [0,4] and [2,4] do not broadcast: axis -2 is 0 in one and 2 in the "
     "other\nerror[broadcast] shapes [2] and [3] do not broadcast: axis -1 is 2 in one and 3 in "
     "the other\nwarning[zero-dim] input 'x' is declared float[0,4], so only an empty tensor fits "
     "it",
     "that 0 may be the cause"},
    /* Whichever reader comes first. */
    {17,
     "g (float[1,1,1,1] x) => (float[?,?,?,?] y, int64[4] s) {"
     "p = MaxPool<kernel_shape = [3,3], strides = [2,2]>(x) s = Shape(p) "
     "y = GlobalAveragePool(p) }",
     "error[window-too-large] the window spans 3, but axis 2 of X [1,1,1,1] is 1", NULL},
    /* A failure elsewhere is no dead end of a fork. */
    {17,
     "g (float[N,3,1] x, float[2] p, float[3] q) => (float[?,?] y, float[?] z) {"
     "s = Squeeze(x) z = Add(p, q) y = Transpose<perm = [1,0]>(s) }",
     "error[broadcast] shapes [2] and [3] do not broadcast: axis -1 is 2 in one and 3 in the "
     "other",
     NULL},
};

START_TEST(in_a_model_that_tempts_them)
{
    assert_lint_case(&cases[_i], NULL);
    assert_case_has_no_accidents(&cases[_i], ACCIDENT_ALL);
}
END_TEST

START_TEST(in_which_failure_is_told_at_given_sizes)
{
    assert_no_accidents(
        model_at(17, "g (float[n] x, float[2] p, float[3] q) => (float[?] y, float[?] z) {"
                     "r = Relu(x) y = Add(r, p) z = Mul(x, q) }"),
        "--dim n=5", ACCIDENT_ALL);
}
END_TEST

START_TEST(a_fork_is_settled_however_far_its_reader_is)
{
    struct buffer text = {.arena = test_arena()};

    buffer_puts(&text, "g (float[batch,3,n] x, float[batch,4] z0) => (float[batch,7] y)"
                       "<int64[1] last = {2}, int64[1] one = {1}> {" SQUEEZE_LAST " r0 = Relu(r)");
    for (int i = 0; i < 400; i++)
        buffer_printf(&text, " z%d = Relu(z%d) r%d = Relu(r%d)", i + 1, i, i + 1, i);
    buffer_puts(&text, " y = Concat<axis = 1>(r400, z400) }");

    const cJSON *result = call_text("sizes", model_at(17, buffer_text(&text)), NULL);
    ck_assert(json_get_bool(result, "complete"));
    ck_assert_str_eq(json_line(json_at(result, "example.x")), "[1,3,1]");
}
END_TEST

START_TEST(what_each_case_of_a_fork_needs_is_known)
{
    const char *head = "g (float[batch,n] x, float[4,2] w) => (float[] y) { s = Squeeze(x)";
    const cJSON *free =
        call_text("sizes", model_at(17, formatted("%s y = Sigmoid(s) }", head)), NULL);
    const cJSON *held =
        call_text("sizes", model_at(17, formatted("%s y = MatMul(s, w) }", head)), NULL);

    ck_assert(json_get_bool(free, "complete") && json_get_bool(held, "complete"));
    ck_assert_str_eq(json_line(json_get(free, "constraints")), "[]");
    ck_assert_str_eq(json_line(json_at(held, "example.x")), "[2,4]");
}
END_TEST

SUITE(accidents)
{
    tcase_add_loop_test(tc, in_the_example_of_a_rule, 0, count_rules());
    ADD_TABLE(in_a_model_that_tempts_them, cases);
    tcase_add_test(tc, in_which_failure_is_told_at_given_sizes);
    tcase_add_test(tc, a_fork_is_settled_however_far_its_reader_is);
    tcase_add_test(tc, what_each_case_of_a_fork_needs_is_known);
}
