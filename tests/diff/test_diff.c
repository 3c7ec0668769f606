#include "protobuf.h"

#include <math.h>

static struct run diff_graphs(const char *a, const char *b, const char *options)
{
    write_text("a.onnxtxt", model_at(21, a));
    write_text("b.onnxtxt", model_at(21, b));
    return run_shell("onnxlint-client diff %s a.onnxtxt b.onnxtxt", options);
}

#define NET(body) "g (float[2] x) => (float[2] y) " body

static const struct {
    const char *a, *b, *want;
} cases[] = {
    {NET("{ y = Relu(x) }"), "g (float[N] x, bool k) => (float[N] y) { y = Relu(x) }",
     "Inputs\n  + k: bool[]\n  ~ x: type float[2] -> float[N]\nOutputs\n  ~ y: type float[2] -> "
     "float[N]\n"},
    {"g (float[2] a, float[2] b) => (y) { y = Sub(a, b) }",
     "g (float[2] b, float[2] a) => (y) { y = Sub(a, b) }",
     "Inputs\n  ~ a: position 0 -> 1\n  ~ b: position 1 -> 0\n"},
    {"g (float[2] a, float[2] b) => (y) { y = Sub(a, b) }",
     "g (float[2] a, float[2] b) => (y) { y = Sub(b, a) }",
     "Nodes\n  ~ Sub y: input 0 a -> b\n  ~ Sub y: input 1 b -> a\n"},
    {NET("{ t = Relu(x) y = Neg(t) }"), NET("{ t = Tanh(x) y = Neg(t) }"),
     "Operator counts\n  - Relu: 1\n  + Tanh: 1\nNodes\n  - Relu t\n  + Tanh t\n"},
    {NET("{ t = Relu(x) y = Relu(t) }"), NET("{ y = Relu(x) }"),
     "Operator counts\n  ~ Relu: 2 -> 1\nNodes\n  - Relu t\n  ~ Relu y: input 0 t -> x\n"},
    {NET("{ y = Selu<alpha = 0.1>(x) }"), NET("{ y = Selu<alpha = 0.10000001, gamma = 2.0>(x) }"),
     "Nodes\n  ~ Selu y: attribute alpha 0.1 -> 0.10000001\n  ~ Selu y: attribute gamma (none) -> "
     "2\n"},
    {NET("<float[2] w1 = {1, 2}> { t1 = Add(x, w1) y = Neg(t1) }"),
     NET("<float[2] w7 = {1, 3}> { t7 = Add(x, w7) y = Neg(t7) }"),
     "Nodes\n  ~ Add t1: name of output 0 t1 -> t7\nWeights\n  ~ w1: name w1 -> w7\n  ~ w1: "
     "elements [1,2] -> [1,3]\n"},
    {NET("<float[2] w = {1, 2}> { y = Identity(x) }"),
     NET("<float16[2] w = {15360, 16384}, int8 v = {1}> { y = Identity(x) }"),
     "Weights\n  + v: int8[]\n"},
    {NET("<float w = {1}, float w = {2}> { y = Add(x, w) }"),
     NET("<float w = {1}, float w = {3}> { y = Add(x, w) }"), "Weights\n  ~ w: elements 2 -> 3\n"},
    {NET("<int64 e = {9223372036854775807}> { y = Identity(x) }"),
     NET("<int64 e = {9223372036854775806}> { y = Identity(x) }"),
     "Weights\n  ~ e: elements 9223372036854775807 -> 9223372036854775806\n"},
    {NET("<string[2] s = {\"a\", \"b\"}> { y = Identity(x) }"),
     NET("<string[2] s = {\"a\", \"c\"}> { y = Identity(x) }"),
     "Weights\n  ~ s: 1 of 2 elements differ\n"},
    {NET("{ c = Constant<value = float {1}>() y = Add(x, c) }"),
     NET("{ c = Constant<value = float {nan}>() y = Add(x, c) }"),
     "Weights\n  ~ Constant c: elements 1 -> nan\n"},
    {"g (bool c, float[2] x) => (y) { [if] y = If<then_branch = t () => (p) { p = Elu(x) }, "
     "else_branch = e () => (q) { q = Neg(x) }>(c) }",
     "g (bool c, float[2] x) => (y) { [if] y = If<then_branch = t () => (p) { p = Elu<alpha = "
     "2.0>(x) }, else_branch = e () => (q) { q = Neg(x) }>(c) }",
     "Nodes\n  ~ Elu p (in if.then_branch): attribute alpha (none) -> 2\n"},
    {NET("{ y = f.F(x) } <domain: \"f\"> F (a) => (b) { b = Cast<to = 1>(a) }"),
     NET("{ y = f.F(x) } <domain: \"f\"> F (a) => (b) { b = Cast<to = 7>(a) } <domain: \"f\"> G "
         "(a) => (a) {}"),
     "Functions\n  + f:G: 0 nodes\nNodes\n  ~ Cast b (in f:F): attribute to 1 -> 7\n"},
};

START_TEST(lists_what_changed)
{
    struct run run = diff_graphs(cases[_i].a, cases[_i].b, "");
    const char *summary = strstr(run.out, "\n\n");

    ck_assert_msg(run.status == 1 && summary, "%s%s", run.out, run.err);
    assert_same_lines(formatted("%.*s", (int)(summary + 1 - run.out), run.out), cases[_i].want);
}
END_TEST

START_TEST(finds_each_model_equal_to_itself)
{
    struct run run = diff_graphs(cases[_i].b, cases[_i].b, "");

    ck_assert_str_eq(run.out, "");
    ck_assert_int_eq(run.status, 0);
}
END_TEST

START_TEST(ignores_the_order_of_nodes)
{
    ck_assert_int_eq(diff_graphs(NET("{ a = Neg(x) b = Neg(x) y = Sub(a, b) }"),
                                 NET("{ b = Neg(x) a = Neg(x) y = Sub(a, b) }"), "")
                         .status,
                     0);
}
END_TEST

START_TEST(compares_headers_and_opsets)
{
    write_text("a.onnxtxt", "<ir_version: 8, opset_import: [\"\" : 13], metadata_props: [\"k\": "
                            "\"\x1b\"]> g () => () {}");
    write_text("b.onnxtxt",
               "<ir_version: 9, opset_import: [\"ai.onnx\" : 17, \"x\" : 1]> g () => () {}");

    const char *out = run_shell("onnxlint-client diff a.onnxtxt b.onnxtxt").out;
    assert_contains(out, "Model\n  ~ ir_version: 8 -> 9\nOpsets\n  ~ ai.onnx: 13 -> 17\n  + x: "
                         "1\nMetadata\n  - k: ");
    assert_lacks(out, "\x1b");
}
END_TEST

enum { COUNT = 100000 };

static void write_weight(const char *name, struct proto payload)
{
    pb_write(name, JOIN(pb_compile(model_at(21, "g () => (w) {}")),
                        pb_initializer(JOIN(pb_tensor("w", DTYPE_FLOAT, "100,1000"), payload))));
}

static float *write_twos(void)
{
    float *values = NEW_ARRAY(test_arena(), float, COUNT);

    for (int i = 0; i < COUNT; i++)
        values[i] = 2;
    write_weight("a.onnx", pb_bytes(TENSOR_RAW_DATA, values, COUNT * sizeof *values));
    return values;
}

START_TEST(measures_how_a_weight_changed)
{
    float *values = write_twos();

    values[99007] = 5;
    values[3] = NAN;
    write_weight("b.onnx", pb_bytes(TENSOR_FLOAT_DATA, values, COUNT * sizeof *values));
    assert_same_lines(run_shell("onnxlint-client diff a.onnx b.onnx").out,
                      "Weights\n  ~ w: 2 of 100,000 elements differ, by up to 3 at [99,7], "
                      "relative 0.00474, 1 new NaN\n"
                      "\n1 difference; 1 stored tensor compared.\n");
    assert_contains(run_shell("onnxlint-client diff --format json a.onnx b.onnx").out,
                    "\"elements\":100000,\"changed\":2,\"largest\":3,\"largest_at\":[99,7]");
    shell("onnxlint-client diff --skip-weights a.onnx b.onnx");
    write_text(".onnxlint.json", "{\"skip_weights\": true}");
    ck_assert_int_eq(run_shell("onnxlint-client diff a.onnx b.onnx").status, 1);
}
END_TEST

START_TEST(ignores_storage_but_not_missing_data)
{
    write_bytes("b.data", write_twos(), COUNT * sizeof(float));
    write_weight("b.onnx", pb_external("b.data", NULL, NULL));
    shell("onnxlint-client diff a.onnx b.onnx");

    struct run run = run_shell("rm b.data; onnxlint-client diff a.onnx b.onnx");
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, "1 tensor could not be compared; in the second model, external data "
                             "file 'b.data' does not exist");
}
END_TEST

START_TEST(has_trouble_with_what_is_no_model)
{
    write_twos();
    write_text("page.onnx", "<html>");
    for (int i = 0; i < 3; i++) {
        struct run run =
            run_shell("onnxlint-client diff %s",
                      WORDS("a.onnx page.onnx", "page.onnx a.onnx", "a.onnx none.onnx")[i]);

        ck_assert_int_eq(run.status, 2);
        ck_assert_str_eq(
            run.err,
            i < 2 ? "onnxlint-client: page.onnx: not an ONNX model: the file is an HTML page\n"
                  : "onnxlint-client: none.onnx: No such file or directory\n");
    }
}
END_TEST

START_TEST(shortens_a_long_value_between_characters)
{
    struct buffer euros = {.arena = test_arena()};

    for (int i = 0; i < 120; i++)
        buffer_puts(&euros, "€");

    const char *start = "g () => (string y) { y = Constant<value_string = ";
    const char *out = diff_graphs(formatted("%s\"a\">() }", start),
                                  formatted("%s\"a%s\">() }", start, euros.data), "")
                          .out;
    assert_contains(out, "€€...\n");
    assert_lacks(out, "\\x");
}
END_TEST

START_TEST(shows_the_greatest_changes_of_a_long_list)
{
    struct buffer a = {.arena = test_arena()}, b = {.arena = test_arena()};

    for (int i = 0; i < 30; i++) {
        buffer_printf(&a, ", float w%d = {100}", i);
        buffer_printf(&b, ", float w%d = {%d}", i, 101 + i);
    }

    const char *first = formatted("g () => () <%s> {}", a.data + 1),
               *second = formatted("g () => () <%s> {}", b.data + 1);
    const char *out = diff_graphs(first, second, "").out;
    assert_contains(out, "Weights\n  ~ w29: elements 100 -> 130\n");
    assert_contains(out, "  ~ w10: elements 100 -> 111\n  and 10 more (--all lists them)\n");
    assert_contains(diff_graphs(first, second, "--all").out, "  ~ w0:");
}
END_TEST

static void write_nodes(const char *name, struct proto node, int count)
{
    struct buffer nodes = {.arena = test_arena()};

    for (int i = 0; i < count; i++)
        encode_bytes(&nodes, GRAPH_NODE, node.data, node.length);
    pb_write(name, JOIN(pb_compile(model_at(21, "g () => () {}")),
                        pb_bytes(MODEL_GRAPH, nodes.data, nodes.length)));
}

START_TEST(pairs_nodes_without_any_name_by_their_place)
{
    write_nodes("a.onnx", pb_text(NODE_OP_TYPE, "Relu"), 3);
    shell("onnxlint-client diff a.onnx a.onnx");
}
END_TEST

START_TEST(refuses_too_many_differences)
{
    write_nodes("a.onnx", RAW(""), 0);
    write_nodes("b.onnx", RAW(""), 500001);
    assert_contains(run_shell("onnxlint-client diff a.onnx b.onnx").err, "the limit of 500,000");
}
END_TEST

SUITE(diff)
{
    tcase_add_test(tc, pairs_nodes_without_any_name_by_their_place);
    tcase_add_test(tc, refuses_too_many_differences);
    ADD_TABLE(lists_what_changed, cases);
    ADD_TABLE(finds_each_model_equal_to_itself, cases);
    tcase_add_test(tc, ignores_the_order_of_nodes);
    tcase_add_test(tc, compares_headers_and_opsets);
    tcase_add_test(tc, measures_how_a_weight_changed);
    tcase_add_test(tc, ignores_storage_but_not_missing_data);
    tcase_add_test(tc, has_trouble_with_what_is_no_model);
    tcase_add_test(tc, shortens_a_long_value_between_characters);
    tcase_add_test(tc, shows_the_greatest_changes_of_a_long_list);
}
