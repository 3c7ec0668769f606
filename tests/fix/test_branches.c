/* Subgraphs that cannot run once the sizes are fixed. */
#include "results.h"

#define BRANCHES                                                                                   \
    "y = If(c) <then_branch = t () => (float[?] a) { a = Squeeze<axes = [1]>(x) }, else_branch = " \
    "e () => (float[?] b) { b = ReduceMax<axes = [1], keepdims = 0>(x) }> }"
#define BY_SIZE                                                                                    \
    "{ s = Shape(x) one = Constant<value = int64 {1}>() n = Gather(s, one) c = Equal(n, one) "

static const struct {
    const char *graph;
    bool assumes;
} choices[] = {
    {"g (float[N,M] x) => (float[?] y) " BY_SIZE BRANCHES, false},
    {"g (float[N,M] x, bool c) => (float[?] y) { " BRANCHES, true},
    {"g (float[N,M] x) => (float[?] y) { y = my.F(x) } <domain: \"my\", opset_import: [\"\" : 11]> "
     "F (x) => (y) " BY_SIZE BRANCHES,
     false},
};

START_TEST(a_branch_that_fails_at_the_fixed_sizes_is_dropped)
{
    write_model("m.onnx", arena_printf(test_arena(),
                                       "<ir_version: 8, opset_import: [\"\" : 11, \"my\" : 1]> %s",
                                       choices[_i].graph));
    struct run fix = run_shell("onnxlint-client fix m.onnx -o out.onnx --input-shape x=2,3%s",
                               choices[_i].assumes ? " --unsafe" : "");

    ck_assert_int_eq(fix.status, 0);
    ck_assert_int_eq(strstr(fix.out, "never chooses then_branch") != NULL, choices[_i].assumes);
    assert_contains(joined_text("out.onnx"), "y = ReduceMax");
    ck_assert_ptr_null(strstr(joined_text("out.onnx"), "Squeeze"));

    shell("onnxlint-client fix m.onnx -o both.onnx --input-shape x=2,1");
    assert_contains(joined_text("both.onnx"), choices[_i].assumes ? "y = If" : "y = Squeeze");
}
END_TEST

START_TEST(a_branch_that_the_data_may_choose_still_fails)
{
    write_model("m.onnx", model_at(11, choices[1].graph));
    shell("onnxlint-client fix m.onnx -o out.onnx --input-shape x=2,3 --simplify");
    assert_contains(joined_text("out.onnx"), "y = If");
    assert_contains(joined_text("out.onnx"), "[this_branch_cannot_run_at_the_fixed_sizes]");
    assert_lacks(joined_text("out.onnx"), "Squeeze");

    write_model("m.onnx", model_at(7, choices[1].graph));
    struct run fix = run_shell("onnxlint-client fix m.onnx --dry-run --input-shape x=2,3 2>&1");
    ck_assert_int_eq(fix.status, 1);
    assert_contains(fix.out, "the data may choose it");
}
END_TEST

#define LOOP(inputs, constants)                                                                    \
    "g (" inputs "float[N] x) => (float[?] y, float[?,?] all) <" constants                         \
    "float[3] k = {1,2,3}> { "                                                                     \
    "y, all = Loop(n, , x) <body = b (int64 i, bool go, float[?] v) => (bool on, float[?] w, "     \
    "float[?] item) "                                                                              \
    "{ on = Identity(go) w = Add(x, k) item = Neg(w) }> }"

static const char *const loops[] = {LOOP("int64 n, ", ""), LOOP("", "int64 n = {0}, ")};

START_TEST(a_body_that_cannot_run_only_fails)
{
    write_model("m.onnx", model_at(17, loops[_i]));
    shell("onnxlint-client fix m.onnx -o out.onnx --input-shape x=4");
    assert_contains(joined_text("out.onnx"), "[this_branch_cannot_run_at_the_fixed_sizes]");
    assert_lacks(joined_text("out.onnx"), "Add");

    shell("onnxlint-client fix m.onnx -o lean.onnx --input-shape x=4 --simplify");
    assert_contains(joined_text("lean.onnx"), "Reshape (go, ");

    shell("onnxlint-client fix m.onnx -o works.onnx --input-shape x=3");
    assert_contains(joined_text("works.onnx"), "w = Add (x, k)");
}
END_TEST

SUITE(branches)
{
    ADD_TABLE(a_branch_that_fails_at_the_fixed_sizes_is_dropped, choices);
    tcase_add_test(tc, a_branch_that_the_data_may_choose_still_fails);
    ADD_TABLE(a_body_that_cannot_run_only_fails, loops);
}
