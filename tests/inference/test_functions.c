#include "harness.h"

#define IMPORTS "opset_import: [\"\" : 18, \"local\" : 1]>\n"
#define FUNCTION "<domain: \"local\", " IMPORTS

static const char *with_functions(const char *graph, const char *functions)
{
    return formatted("<ir_version: 10, " IMPORTS "%s\n%s", graph, functions);
}

#define JOIN(parameter)                                                                            \
    FUNCTION "join <" parameter "> (a) => (b) { b = Concat<axis: int = @along>(a, a) }\n"
#define CLIP FUNCTION "clip (a, low) => (b) { b = Clip(a, low) }\n"
#define ADD FUNCTION "add (a, c) => (b) { b = Add(a, c) }\n"

static const struct {
    const char *graph, *functions, *want;
} calls[] = {
    {"g (float[N,3] x) => (y, z) { y = local.join<along = 0>(x) z = local.join<along = 1>(x) }",
     JOIN("along"), "float[2*N,3], float[N,6]"},
    {"g (float[N,3] x) => (y) { y = local.join(x) }", JOIN("along: int = 1"), "float[N,6]"},
    {"g (float[N,3] x) => (y) { y = local.join(x) }", JOIN("along"),
     "error[operator-arguments] the call to join omits attribute 'along', which Concat needs for "
     "'axis'"},
    {"g (float[N,3] x) => (y) { y = local.join<along = 1.5>(x) }", JOIN("along"),
     "error[operator-arguments] attribute 'along' of the call to join has type float, but Concat "
     "needs int for 'axis'"},
    /* A reference passes through a call, and one to nothing leaves the default. */
    {"g (float[N,3] x) => (y, z) { y = local.outer<k = 0>(x) z = local.outer(x) }",
     JOIN("along: int = 1") FUNCTION "outer <k> (a) => (b) { b = local.join<along: int = @k>(a) }",
     "float[2*N,3], float[N,6]"},
    {"g (float[N] x) => (y) { y = local.clip(x) }", CLIP, "float[N]"},
    {"g (float[N] x) => (y) { y = local.add(x, \"\") }", ADD,
     "error[operator-arguments] the call to add omits input 'c', which Add needs as B"},
    /* Values flow in and out. */
    {"g (float[N,3] x) => (y) { s = Shape(x) t = local.add(s, s) y = ConstantOfShape(t) }", ADD,
     "float[2*N,6]"},
    {"g (float[N] x) => (y) { y = local.again(x) }",
     FUNCTION "again (a) => (b) { b = local.again(a) }", "?"},
    /* A graph that is passed in reads the caller's values. */
    {"g (bool c, float[N] x) => (y) { y = local.either<f = t () => (p) { p = Concat<axis = 0>(x, "
     "x) }>(c) }",
     FUNCTION
     "either <f> (k) => (b) { b = If<then_branch: graph = @f, else_branch: graph = @f>(k) }",
     "float[2*N]"},
};

START_TEST(a_call_infers_the_body)
{
    ck_assert_str_eq(infer_text(with_functions(calls[_i].graph, calls[_i].functions)),
                     calls[_i].want);
}
END_TEST

START_TEST(a_fault_names_the_call)
{
    const char *model = with_functions("g (float[2] x, float[3] w) => (float[2] y, float[2] z) {"
                                       "[good] y = local.add(x, x) [bad] z = local.add(x, w) }",
                                       ADD);
    const cJSON *result = call_text("check", model, NULL);
    const cJSON *diagnostic = json_get(result, "diagnostics")->child;

    ck_assert_int_eq(json_get_int(result, "errors", 0), 1);
    assert_contains(json_line(json_get(diagnostic, "called_from")), "'bad'");
    assert_contains(json_line(json_get(diagnostic, "tensors")), "'z'");
}
END_TEST

START_TEST(a_broken_function_is_reported_once)
{
    const char *model = with_functions(
        "g (float[2] x) => (float[2] y, float[2] z) { y = local.f(x) z = local.f(x) }",
        FUNCTION "f (a) => (b) { b = Softmax<axis = 4>(a) }");

    ck_assert_str_eq(check_text(model, NULL),
                     "error[axis-out-of-range] axis is 4, expected -1 to 0");
}
END_TEST

START_TEST(a_body_shows_what_is_true_of_every_call)
{
    const char *model = with_functions(
        "g (float[2,3] x, float[4,3] w) => (y, z) { y = local.add(x, x) z = local.add(w, w) }",
        ADD);

    assert_contains(json_line(json_get(call_text("shapes", model, NULL), "subgraphs")),
                    "{'name':'b','dtype':'float','shape':[null,3]");
}
END_TEST

/* Each function calls the one before it `width` times. */
static const char *tower(int height, int width)
{
    struct buffer functions = {.arena = test_arena()};

    buffer_puts(&functions, FUNCTION "f0 (a) => (b) { b = Relu(a) }\n");
    for (int i = 1; i <= height; i++) {
        buffer_printf(&functions, FUNCTION "f%d (v0) => (v%d) {", i, width);
        for (int j = 0; j < width; j++)
            buffer_printf(&functions, " v%d = local.f%d(v%d)", j + 1, i - 1, j);
        buffer_puts(&functions, " }\n");
    }
    return with_functions(formatted("g (float[2] x) => (float[2] y) { y = local.f%d(x) }", height),
                          buffer_text(&functions));
}

START_TEST(calls_past_the_limits_are_refused)
{
    ck_assert_str_eq(infer_text(tower(100, 1)), "float[2]");
    assert_contains(json_line(call_text("check", tower(200, 1), NULL)), "more than 128 deep");
    assert_contains(json_line(call_text("check", tower(80, 2), NULL)), "more than 5,000,000 nodes");
}
END_TEST

SUITE(functions)
{
    ADD_TABLE(a_call_infers_the_body, calls);
    tcase_add_test(tc, a_fault_names_the_call);
    tcase_add_test(tc, a_broken_function_is_reported_once);
    tcase_add_test(tc, a_body_shows_what_is_true_of_every_call);
    tcase_add_test(tc, calls_past_the_limits_are_refused);
}
