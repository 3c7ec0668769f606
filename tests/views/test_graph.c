#include "harness.h"

/* a1 to a9 in a row, with a fault at a5. */
static const char *chain(void)
{
    struct buffer nodes = {.arena = test_arena()};

    for (int i = 1; i <= 9; i++)
        buffer_printf(&nodes, "[a%d] t%d = Add(t%d, %s)\n", i, i, i - 1, i == 5 ? "bad" : "one");
    return model_at(17, formatted("g (float[n,4] t0) => (float[n,4] t9)"
                                  "<float one = {1}, float[3] bad = {1, 2, 3}> {%s}",
                                  buffer_text(&nodes)));
}

static const struct {
    const char *params, *want;
} cases[] = {
    {NULL, "t0 a1 a2 a3 a4 a5! a6 a7 a8 a9 t9"},
    {"'findings': true, 'radius': 1", "<a4 a5! a6>"},
    {"'around': ['a2', 't9'], 'radius': 1", "t0 a1 a2 a3> <a8 a9 t9"},
    {"'around': ['t0'], 'radius': 0", "t0 a1>"},
};

START_TEST(a_neighbourhood_shows_where_it_is_cut)
{
    struct buffer got = {.arena = test_arena()};
    const cJSON *boxes = json_get(call_text("graph", chain(), cases[_i].params), "nodes"), *box;

    cJSON_ArrayForEach (box, boxes)
        buffer_printf(&got, "%s%s%s%s%s", got.length ? " " : "",
                      json_get(box, "hidden_inputs") ? "<" : "", json_get_text(box, "name"),
                      json_get(box, "findings") ? "!" : "",
                      json_get(box, "hidden_readers") ? ">" : "");
    ck_assert_str_eq(buffer_text(&got), cases[_i].want);
}
END_TEST

START_TEST(a_misspelt_node_is_refused)
{
    assert_contains(diagnostic_lines(call_text("graph", chain(), "'around': ['a5:0']")),
                    "no node or tensor is named 'a5:0'; did you mean 'a5'?");
}
END_TEST

START_TEST(dot_has_shapes_constants_and_findings)
{
    write_model("m.onnx", chain());

    struct run run = run_shell("onnxlint-client graph m.onnx --dim n=2");
    assert_contains(run.out, "n0 [label=\"Add\\na1\\nB = 1\\l\", fillcolor=\"#f4f4f4\"]");
    assert_contains(run.out, "n0 -> n1 [label=\" float[2,4]\\l\"");
    assert_contains(run.out, "B = [1,2,3]\\lerror[broadcast]: ");
    ck_assert_int_eq(run.status, 1);
}
END_TEST

START_TEST(graphviz_draws_subgraphs_and_odd_names_as_text)
{
    write_model("m.onnx", model_at(17, "g (float[2] x, bool c) => (float[2] y) {"
                                       "[\"\\\"] URL=<b>\\\\N&lt;\"] y = If <"
                                       "then_branch = t () => (r) {r = Abs(x)},"
                                       "else_branch = e () => (s) {s = Neg(x)}> (c) }"));

    struct run run = run_shell("onnxlint-client graph m.onnx --format svg");
    ck_assert_str_eq(run.err, "");
    assert_contains(run.out, ">&quot;] URL=&lt;b&gt;\\N&amp;lt;</text>");
    assert_contains(run.out, ".then_branch</text>");

    assert_contains(run_shell("onnxlint-client graph m.onnx --format svg >/dev/full").err,
                    "could not draw or write the picture");
    run = run_shell("PATH='" PROGRAM_DIR "' onnxlint-client graph m.onnx --format svg");
    assert_contains(run.err, "install graphviz");
    ck_assert_int_eq(run.status, 2);
}
END_TEST

SUITE(graph)
{
    ADD_TABLE(a_neighbourhood_shows_where_it_is_cut, cases);
    tcase_add_test(tc, a_misspelt_node_is_refused);
    tcase_add_test(tc, dot_has_shapes_constants_and_findings);
    tcase_add_test(tc, graphviz_draws_subgraphs_and_odd_names_as_text);
}
