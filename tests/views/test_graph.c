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

/* Thirty layers of four nodes and a Shape, with a fault in one. */
static const char *stack(bool has_modules)
{
    struct buffer nodes = {.arena = test_arena()};

    for (int i = 0; i < 30; i++) {
        const char *scope = has_modules ? formatted("/net/layers.%d/", i) : formatted("l%d_", i);

        buffer_printf(&nodes,
                      "[\"%sShape\"] s%d = Shape(t%d) [\"%sMatMul\"] m%d = MatMul(t%d, w) "
                      "[\"%sRelu\"] r%d = Relu(m%d) [\"%sAdd\"] a%d = Add(r%d, %s) "
                      "[\"%sReshape\"] t%d = Reshape(a%d, s%d)\n",
                      scope, i, i, scope, i, i, scope, i, i, scope, i, i, i == 17 ? "nan" : "one",
                      scope, i + 1, i, i);
    }
    return model_at(17, formatted("g (float[n,1] t0) => (float[n,1] t30) <float one = {1}, "
                                  "float nan = {nan}, float[1,1] w = {2}> {%s}",
                                  buffer_text(&nodes)));
}

static const char *box_names(const char *model, const char *params)
{
    struct buffer got = {.arena = test_arena()};
    const cJSON *boxes = json_get(call_text("graph", model, params), "nodes"), *box;

    cJSON_ArrayForEach (box, boxes)
        buffer_printf(&got, "%s%s|", json_get_text(box, "name"),
                      json_get(box, "findings") ? "!" : "");
    return buffer_text(&got);
}

START_TEST(an_overview_draws_a_repeated_layer_once_with_the_findings_of_all)
{
    ck_assert_str_eq(box_names(stack(true), "'overview': true"),
                     "net.layers.0 to 29, 30 alike!|t0|t30|");
    ck_assert_str_eq(box_names(stack(false), "'overview': true"),
                     "layer 0 to 29, 30 alike!|t0|t30|");
    ck_assert_str_eq(
        box_names(stack(true), "'open': ['*.layers.0']"),
        "/net/layers.0/MatMul|/net/layers.0/Relu|/net/layers.0/Add!|/net/layers.0/Reshape|t0|t30|");
    assert_contains(diagnostic_lines(call_text("graph", stack(true), "'open': ['head']")),
                    "no module is named 'head'");
}
END_TEST

START_TEST(a_node_is_found_by_part_of_its_name)
{
    ck_assert_str_eq(box_names(stack(true), "'around': ['s.7/Relu'], 'radius': 0"),
                     "/net/layers.7/Relu|");
    assert_contains(diagnostic_lines(call_text("graph", stack(true), "'around': ['Relu']")),
                    "in the names of several nodes");
}
END_TEST

START_TEST(the_output_gets_the_format_that_it_is_named_for)
{
    write_model("m.onnx", stack(true));
    ck_assert_str_eq(run_shell("onnxlint-client graph m.onnx -o m.PNG").out, "");
    assert_contains(read_file("m.PNG", NULL), "\x89PNG");
    run_shell("onnxlint-client graph m.onnx -o m.svg");
    assert_contains(read_file("m.svg", NULL), "30 alike");
    assert_contains(run_shell("onnxlint-client graph m.onnx -o m.gif").err,
                    "end the output's name");
    assert_contains(run_shell("onnxlint-client graph m.onnx -o m.onnx --format svg").err,
                    "name of a model");
}
END_TEST

SUITE(graph)
{
    tcase_add_test(tc, an_overview_draws_a_repeated_layer_once_with_the_findings_of_all);
    tcase_add_test(tc, a_node_is_found_by_part_of_its_name);
    tcase_add_test(tc, the_output_gets_the_format_that_it_is_named_for);
    ADD_TABLE(a_neighbourhood_shows_where_it_is_cut, cases);
    tcase_add_test(tc, a_misspelt_node_is_refused);
    tcase_add_test(tc, dot_has_shapes_constants_and_findings);
    tcase_add_test(tc, graphviz_draws_subgraphs_and_odd_names_as_text);
}
