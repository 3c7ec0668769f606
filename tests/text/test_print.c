#include "protobuf.h"

static const char *printed(const char *graph, const char *options)
{
    write_model("m.onnx", model_at(21, graph));
    return run_shell("onnxlint-client print m.onnx %s", options).out;
}

START_TEST(shows_inferred_shapes_and_leaves_out_large_weights)
{
    const char *graph = "g (float[N,3] x) => (float[?,?] y) <float[3,6] w = "
                        "{1,2,3,4,5,6,7,8,9,1,2,3,4,5,6,7,8,9}, float16 h = {15872}>"
                        "{ [\"/fc\"] t = MatMul(x, w) y = Softmax<axis = 1>(t) }";

    assert_same_lines(printed(graph, ""), "<\n"
                                          "  ir_version: 10,\n"
                                          "  opset_import: [\"\" : 21]\n"
                                          ">\n"
                                          "g (\n"
                                          "  float[N,3] x\n"
                                          ") => (\n"
                                          "  float[?,?] y  # float[N,6]\n"
                                          ") <\n"
                                          "  float[3,6] w = ...,\n"
                                          "  float16 h = {15872}  # {1.5}\n"
                                          "> {\n"
                                          "  [\"/fc\"] t = MatMul (x, w)  # float[N,6]\n"
                                          "  y = Softmax <axis = 1> (t)  # float[N,6]\n"
                                          "}\n");
    assert_contains(printed(graph, "--dim N=5"), "MatMul (x, w)  # float[5,6]\n");
    assert_contains(printed(graph, "--weights"),
                    "w = {\n    1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0,\n    9.0,");

    struct run elided =
        run_shell("onnxlint-client print m.onnx > m.onnxtxt && onnxlint-client check m.onnxtxt");
    ck_assert_int_eq(elided.status, 0);
    assert_contains(elided.out, "left out");
}
END_TEST

/* `part` is how the printer spells `text`; NULL if it is the same. */
static const struct {
    const char *text, *part;
} values[] =
    {
        {"seq(map(int64, optional(float[?,\"a b\",-1]))) v", NULL},
        {"sparse_tensor(double[]) v", NULL},
        {"undefined[2] v", "<\n  v\n>"},
        {"opaque(test.rng, RNG) v", NULL},
        {"seq(opaque(test.rng.RNG)) v", NULL},
        {"opaque() v", NULL},
        {"opaque(\"a b\", \"\") v", "opaque(\"a b\", ) v"},
        {"\"opaque\"", NULL},
        {"seq() v", "<\n  v\n>"},
        {"\"float\"", NULL},
        {"float[6] v = {inf, -Infinity, nan, 1e-3, -0.0, 16777217}",
         "{inf, -inf, nan, 0.001, -0.0, 16777216.0}"},
        {"float v = {1e-45}", "{1."
                              "40129846432481707092372958328991613128026194187651577175706828388979"
                              "108268586060148663818836212158203125e-45}"},
        {"double[2] v = {0.1, 1e+300}", NULL},
        {"complex64[1] v = {1.5, -2.0}", NULL},
        {"int64[2] v = {-9223372036854775808, 9223372036854775807}", NULL},
        {"uint64 v = {18446744073709551615}", NULL},
        {"int8[2] v = {-128, 127}", NULL},
        {"int4[3] v = {33, 3}", NULL},
        {"float[3] v = {1.0}", NULL},
        {"string[2] v = {\"a\\\"b\\\\\", \"\"}", NULL},
        {"string[0] v = }", "string[0] v = {}"},
        {"float[2] v = [\"location\": \"absent.bin\", \"offset\": \"8\"]", NULL},
        {"sparse_tensor(float[3,4]) v = {float[2] {1.0, 2.0}, int64[2] at = {0, 5}}", NULL},
},
  nodes[] = {
      {"[\"a/b\"] \"y:0\", \"\", z = my.domain.Op:fast (\"\", x)", NULL},
      {"y = pkg.torch.2.1.0+cpu.Linear(x)", "y = \"pkg.torch.2.1.0+cpu\".Linear (x)"},
      {"y = aten::add(x)", "y = \"aten::add\" (x)"},
      {"y = A(x) <f: float = 2, l: floats = [1, 2], m = [1.5, 2]>",
       "<f = 2.0, l = [1.0, 2.0], m = [1.5, 2.0]>"},
      {"y = A <i = -1, s = \"#\", e: ints = [], l = [\"a\", \"b\"]> (x)", NULL},
      {"y = A <s: strings = ], n: sparse_tensor = > (x)", "<s: strings = [], n: sparse_tensor = >"},
      {"y = A <t = int64[1] t = {1}, u = float {2.0}, l = [bool {1}, bool {0}]> (x)", NULL},
      {"y = A <t: tensor = float[\"location\": \"absent\"]> (x)",
       "<t = float = [\"location\": \"absent\"]>"},
      {"y = A <t = seq(float[2]), l = [float, int8[]]> (x)", NULL},
      {"y = A <r = @a, s: ints = @\"b c\"> (x)", NULL},
      {"y = A(x) <g = \"sub-1\" () => () {}>",
       "g = _sub_1 () => () {  # the graph is named \"sub-1\""},
      {"y = A(x) <g: graph = inf_loop () => () {}>", "g = _inf_loop () => () {"},
};

static void assert_round_trip(const char *graph, const char *part)
{
    const char *once = printed(graph, "--weights");

    assert_contains(once, part);
    write_text("again.onnxtxt", once);
    if (!strstr(once, "is named"))
        assert_same_lines(run_shell("onnxlint-client print again.onnxtxt --weights").out, once);
}

START_TEST(prints_values_that_read_back)
{
    assert_round_trip(formatted("g () => () <%s> {}", values[_i].text),
                      values[_i].part ? values[_i].part : values[_i].text);
}
END_TEST

START_TEST(prints_nodes_that_read_back)
{
    assert_round_trip(formatted("g (float x) => () { %s }", nodes[_i].text),
                      nodes[_i].part ? nodes[_i].part : nodes[_i].text);
}
END_TEST

START_TEST(prints_functions_that_read_back)
{
    assert_round_trip(
        "g () => () {} <domain: \"d\", overload: \"o\", doc_string: \"Doubles.\", opset_import: "
        "[\"\" : 21]>"
        "F <a, b: float = 2> (float[N] x) => (y) <int64 t> { y = Elu<alpha: float = @b>(x) }",
        "<\n  opset_import: [\"\" : 21],\n  domain: \"d\",\n  overload: \"o\",\n  doc_string: "
        "\"Doubles.\"\n>\n"
        "F <a, b = 2.0> (\n  x");
    assert_contains(read_file("again.onnxtxt", NULL),
                    " <\n  float[N] x,\n  int64 t\n> {\n  y = Elu <alpha: float = @b> (x)");
}
END_TEST

static const struct {
    enum dtype dtype;
    int count;
    const char *want;
} raw_tensors[] = {
    {DTYPE_INT8, 4, "{0, 60, -1, -65}"}, {DTYPE_FLOAT16, 2, "{15360, 49151}"},
    {DTYPE_INT16, 2, "{15360, -16385}"}, {DTYPE_UINT4, 7, "{0, 60, 255, 191}"},
    {DTYPE_UINT32, 1, "{3221175296}"},   {DTYPE_FLOAT, 1, "{-1.9940186}"},
};

static void write_raw_tensor(enum dtype dtype, int count)
{
    struct proto tensor = JOIN(pb_int(TENSOR_DIMS, count), pb_int(TENSOR_DATA_TYPE, dtype),
                               pb_nest(TENSOR_RAW_DATA, RAW("\x00\x3c\xff\xbf")),
                               pb_text(TENSOR_DOC_STRING, "a \"doc\"\n"), pb_int(99, 1));

    pb_write("m.onnx", JOIN(pb_initializer(tensor), pb_int(MODEL_IR_VERSION, 10)));
}

START_TEST(converts_raw_data_and_names_what_is_lost)
{
    write_raw_tensor(raw_tensors[_i].dtype, raw_tensors[_i].count);

    struct run run = run_shell("onnxlint-client print m.onnx --weights");
    assert_contains(run.out, raw_tensors[_i].want);
    assert_contains(run.err, "doc_string and unknown fields");
}
END_TEST

START_TEST(weights_bring_in_external_data)
{
    const char *graph = "g () => () <uint8[2] v = [\"location\": \"w.bin\", \"offset\": \"1\"]> {}";

    write_text("w.bin", "ABC");
    assert_contains(printed(graph, ""), "v = [\"location\": \"w.bin\", \"offset\": \"1\"]");
    assert_contains(printed(graph, "--weights"), "v = {66, 67}");
}
END_TEST

START_TEST(prints_protobuf_text)
{
    write_raw_tensor(DTYPE_FLOAT, 1);
    assert_same_lines(
        run_shell("onnxlint-client print m.onnx --format pbtxt").out,
        "ir_version: 10\ngraph {\n  initializer {\n    # unknown field 99\n    dims: 1\n"
        "    data_type: 1\n    raw_data: \"\\000<\\377\\277\"\n"
        "    doc_string: \"a \\\"doc\\\"\\n\"\n  }\n}\n");

    const char *graph =
        "g () => () <double[17] v = {1,2,3,4,5,6,7,8,9,1,2,3,4,5,6,7,0.5}> { y = A<i = -1>() }";
    assert_contains(printed(graph, "--format pbtxt"),
                    "name: \"v\"\n    # elements left out: 136 bytes\n");
    assert_contains(printed(graph, "--format pbtxt"), "i: -1\n      type: INT\n");
    assert_contains(printed(graph, "--format pbtxt --weights"),
                    "double_data: 7.0\n    double_data: 0.5\n");
}
END_TEST

START_TEST(names_stay_inert_unless_converting_to_a_file)
{
    const char *graph = "g (float[\"\x1b[1m\"] \"\x1b[2J\n\xff\") => () {}";

    assert_contains(printed(graph, ""), "\"\\x1b[2J\\x0a\\xff\"");
    assert_lacks(printed(graph, ""), "\x1b");
    assert_lacks(printed(graph, "--format pbtxt --weights"), "\x1b");
    assert_contains(printed(graph, "--weights"), "\"\x1b[2J\n\xff\"");
    assert_contains(
        run_shell("script -qec 'onnxlint-client print m.onnx --weights' /dev/null </dev/null").out,
        "\"\\x1b[2J\\x0a\\xff\"");
}
END_TEST

START_TEST(reports_errors_apart_from_the_text)
{
    write_model("m.onnx", model_at(21, "g (float[N] x) => (float[N] y) { y = Relu(x) }"));

    struct run run = run_shell("onnxlint-client print m.onnx --dim M=2");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.out, "y = Relu (x)");
    assert_contains(run.err, "no dynamic dimension 'M'");
    ck_assert_int_eq(run_shell("onnxlint-client print m.onnx > /dev/full").status, 2);
}
END_TEST

SUITE(print)
{
    tcase_add_test(tc, shows_inferred_shapes_and_leaves_out_large_weights);
    ADD_TABLE(prints_values_that_read_back, values);
    ADD_TABLE(prints_nodes_that_read_back, nodes);
    tcase_add_test(tc, prints_functions_that_read_back);
    ADD_TABLE(converts_raw_data_and_names_what_is_lost, raw_tensors);
    tcase_add_test(tc, weights_bring_in_external_data);
    tcase_add_test(tc, prints_protobuf_text);
    tcase_add_test(tc, names_stay_inert_unless_converting_to_a_file);
    tcase_add_test(tc, reports_errors_apart_from_the_text);
}
