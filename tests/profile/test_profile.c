#include "harness.h"

static const cJSON *profile(const char *graph, const char *params)
{
    return call_text(
        "profile",
        formatted(
            "<ir_version: 10, opset_import: [\"\" : 21, \"com.microsoft\" : 1, \"my\" : 1]>\n%s",
            graph),
        params);
}

/* One key of each element of a list. */
static const char *column(const cJSON *result, const char *list, const char *key)
{
    struct buffer text = {.arena = test_arena()};
    const cJSON *items = json_get(result, list), *item;

    cJSON_ArrayForEach (item, items)
        buffer_printf(&text, "%s%s", text.length ? " " : "",
                      json_get(item, key) ? json_line(json_get(item, key)) : "-");
    return buffer_text(&text);
}

static const char *field(const cJSON *result, const char *object, const char *key)
{
    return json_line(json_get(json_get(result, object), key));
}

static const char residual[] = "g (float[N,2] x) => (y) <float[2,4] u = {1,2,3,4,5,6,7,8}, "
                               "float[4,2] v = {1,2,3,4,5,6,7,8}> {\n"
                               "  [\"/block/up/MatMul\"] a = MatMul(x, u)\n"
                               "  [\"/block/Relu\"] b = Relu(a)\n"
                               "  [\"/block/down/MatMul\"] c = MatMul(b, v)\n"
                               "  [\"/Add\"] y = Add(c, x)\n"
                               "}";

START_TEST(amounts_are_symbolic_until_sizes_are_given)
{
    const cJSON *free = profile(residual, NULL), *fixed = profile(residual, "'dims': {'N': 10}");

    ck_assert_str_eq(column(free, "nodes", "macs"), "'8*N' 0 '8*N' 0");
    ck_assert_str_eq(column(free, "nodes", "macs_share"), "0.5 0 0.5 0");
    ck_assert_str_eq(field(free, "peak", "bytes"), "'40*N'");
    ck_assert_str_eq(field(free, "peak", "exact"), "true");
    ck_assert_str_eq(json_line(json_get(fixed, "total")),
                     "{'nodes':4,'macs':160,'element_ops':60,'parameters':16,'parameter_bytes':64,"
                     "'activation_bytes':480,'macs_share':1}");
}
END_TEST

START_TEST(a_tensor_lives_until_its_last_use)
{
    const cJSON *result = profile(residual, "'dims': {'N': 1}");

    ck_assert_str_eq(column(result, "nodes", "live_bytes"), "24 40 32 24");
    assert_contains(field(result, "peak", "node"), "'/block/Relu'");
}
END_TEST

START_TEST(a_view_takes_no_memory_and_keeps_its_source)
{
    const cJSON *result = profile(
        "g (float[2,2] x) => (y) { a = Relu(x)\n b = Flatten<axis=0>(a)\n y = Neg(b) }", NULL);

    ck_assert_str_eq(column(result, "nodes", "activation_bytes"), "16 0 16");
    ck_assert_str_eq(column(result, "nodes", "live_bytes"), "32 16 32");
}
END_TEST

START_TEST(the_peak_moves_with_the_sizes)
{
    const cJSON *result =
        profile("g (float[A] a, float[B] b) => (y, z) { c = Relu(a)\n y = ReduceSum(c)\n"
                "d = Concat<axis=0>(b, b, b)\n z = ReduceSum(d) }",
                NULL);

    assert_contains(field(result, "peak", "bytes"), "max(");
    ck_assert_str_eq(column(result, "nodes", "live_bytes"),
                     "'8*A+4*B' '4*A+4*B+4' '16*B+4' '12*B+8'");
}
END_TEST

START_TEST(a_dead_tensor_leaves_nothing_in_the_formula)
{
    const cJSON *result = profile("g (float[N,A] a, float[N,B] b, float[C] c) => (p, q, r) {"
                                  "p = ReduceSum(a)\n q = ReduceSum(b)\n r = ReduceSum(c) }",
                                  NULL);

    ck_assert_str_eq(column(result, "nodes", "live_bytes"),
                     "'4*C+4*N*A+4*N*B+4' '4*C+4*N*B+8' '4*C+12'");
}
END_TEST

START_TEST(rows_add_up_by_operator_and_module)
{
    const cJSON *result = profile(residual, "'dims': {'N': 1}");

    ck_assert_str_eq(column(result, "operators", "name"), "'MatMul' 'Relu' 'Add'");
    ck_assert_str_eq(column(result, "operators", "macs"), "16 0 0");
    ck_assert_str_eq(column(result, "modules", "name"), "'block' 'block.up' 'block.down' ''");
    ck_assert_str_eq(column(result, "modules", "parameters"), "16 8 8 0");
    ck_assert_str_eq(column(profile(residual, "'depth': 1"), "modules", "nodes"), "3 1");
    ck_assert_str_eq(column(profile(residual, "'top': 3"), "nodes", "output"), "'a' 'c' 'b'");
}
END_TEST

START_TEST(a_weight_names_the_module_of_an_unnamed_node)
{
    const char *graph = "g (float[1] x) => (y) <float[1] \"head.fc.weight\" = {2}> { y = Mul(x, "
                        "\"head.fc.weight\") }";

    ck_assert_str_eq(column(profile(graph, NULL), "modules", "name"), "'head' 'head.fc'");
}
END_TEST

START_TEST(a_weight_counts_once_at_its_first_real_use)
{
    const cJSON *result = profile("g (float[1,2] x) => (y) <int8[2,2] q = {1,2,3,4}, float s = "
                                  "{0.5}, int64[1] flat = {2}> {\n"
                                  "  w = DequantizeLinear(q, s)\n a = MatMul(x, w)\n b = MatMul(a, "
                                  "w)\n y = Reshape(b, flat) }",
                                  NULL);

    ck_assert_str_eq(column(result, "nodes", "parameters"), "0 4 0 0");
    ck_assert_str_eq(column(result, "nodes", "folded"), "true - - -");
    ck_assert_str_eq(field(result, "total", "parameter_bytes"), "4");
    ck_assert_str_eq(field(result, "total", "element_ops"), "0");
}
END_TEST

START_TEST(packed_weights_count_each_value)
{
    const cJSON *result = profile(
        "g (float[1,16] x) => (y) <uint8[1,1,8] w = {1,2,3,4,5,6,7,8}, float[1] s = {1}> {\n"
        "  y = com.microsoft.MatMulNBits<K=16, N=1, block_size=16>(x, w, s) }",
        NULL);

    ck_assert_str_eq(field(result, "total", "parameters"), "17");
    ck_assert_str_eq(field(result, "total", "parameter_bytes"), "12");
}
END_TEST

START_TEST(a_function_counts_for_each_call)
{
    const cJSON *result = profile(
        "g (float[1,2] x) => (y) <float[2,1] u = {1,2}, float[1,3] v = {1,2,3}> {\n"
        "  a = my.Dense(x, u)\n y = my.Dense(a, v) }\n"
        "<domain: \"my\", opset_import: [\"\" : 21]> Dense (i, w) => (o) { o = MatMul(i, w) }",
        NULL);

    ck_assert_str_eq(column(result, "nodes", "macs"), "2 0 3 0");
    ck_assert_str_eq(column(result, "nodes", "parameters"), "2 0 3 0");
    ck_assert_str_eq(column(result, "nodes", "live_bytes"), "12 4 16 12");
}
END_TEST

static const char *loop_model(const char *trips)
{
    return formatted(
        "g (float[2,2] x, int64 free) => (y) <int64 five = {5}> {\n"
        "  y = Loop<body = b (int64 i, bool c, float[2,2] s) => (bool d, float[2,2] t) {\n"
        "    d = Identity(c)\n t = MatMul(s, x) }>(%s, \"\", x) }",
        trips);
}

START_TEST(a_loop_counts_each_iteration_if_it_can)
{
    const cJSON *known = profile(loop_model("five"), NULL),
                *open = profile(loop_model("free"), NULL);

    ck_assert_str_eq(field(known, "total", "macs"), "40");
    ck_assert_str_eq(column(known, "uncounted", "op"), "");
    ck_assert_str_eq(field(open, "total", "macs"), "8");
    ck_assert_str_eq(column(open, "uncounted", "reason"),
                     "'the number of iterations is unknown, so the body counts once'");
}
END_TEST

static const char *branch_model(const char *condition)
{
    return formatted("g (float[2,2] x, bool free) => (y) <bool no = {0}> {\n"
                     "  y = If<then_branch = t () => (b) { a = MatMul(x, x)\n b = MatMul(a, x) },\n"
                     "         else_branch = e () => (c) { c = MatMul(x, x) }>(%s) }",
                     condition);
}

START_TEST(only_one_branch_counts)
{
    const cJSON *open = profile(branch_model("free"), NULL);

    ck_assert_str_eq(field(profile(branch_model("no"), NULL), "total", "macs"), "8");
    ck_assert_str_eq(field(open, "total", "macs"), "16");
    ck_assert_str_eq(column(open, "uncounted", "op"), "'If'");
}
END_TEST

START_TEST(what_is_not_counted_is_listed)
{
    const cJSON *result = profile(
        "g (float[2,2] x, float[3,3] w) => (b, c, d, e) {\n"
        "  a = my.Magic(x)\n b = Relu(a)\n c = Det(x)\n d = MatMul(x, w)\n e = MatMul(x, x) }",
        NULL);

    ck_assert_str_eq(column(result, "uncounted", "reason"),
                     "'the operator is unknown' 'a size is unknown' "
                     "'there is no formula for the operator' 'the node has an error'");
    ck_assert_str_eq(column(result, "nodes", "macs"), "null 0 null null 8");
    ck_assert_str_eq(field(result, "total", "macs"), "8");
    ck_assert_str_eq(field(result, "total", "partial"), "true");
    ck_assert_str_eq(field(result, "peak", "exact"), "false");
    ck_assert_int_eq(json_get_int(result, "errors", 0), 1);
}
END_TEST

START_TEST(axes_that_only_share_a_name_are_told_apart)
{
    const cJSON *result = profile("g (float[S] a, float[S] b) => (y) { c = Concat<axis=0>(a, a)\n"
                                  "  d = MatMul(c, b)\n y = Relu(d) }",
                                  NULL);

    ck_assert_str_eq(diagnostic_lines(result), "");
    ck_assert_str_eq(column(result, "nodes", "macs"), "0 '2*S' 0");
}
END_TEST

START_TEST(the_overview_reads_well)
{
    write_model("m.onnx", model_at(21, residual));
    struct run run = run_shell("onnxlint-client profile m.onnx --dim N=1000 --top 1");

    ck_assert_int_eq(run.status, 0);
    assert_same_lines(run.out,
                      "Nodes        4\n"
                      "MACs         16,000\n"
                      "Element ops  6,000\n"
                      "Parameters   16 in 64 bytes\n"
                      "Activations  48.0 kB\n"
                      "Peak live    40.0 kB, at Relu '/block/Relu'\n"
                      "\n"
                      "operator  nodes  parameters   share    MACs  element ops  activations\n"
                      "MatMul        2          16  100.0%  16,000            0      24.0 kB\n"
                      "Relu          1           0               0        4,000      16.0 kB\n"
                      "Add           1           0               0        2,000       8.0 kB\n"
                      "\n"
                      "module        nodes  parameters   share    MACs  element ops  activations\n"
                      "block             3          16  100.0%  16,000        4,000      40.0 kB\n"
                      "  block.up        1           8   50.0%   8,000            0      16.0 kB\n"
                      "  block.down      1           8   50.0%   8,000            0       8.0 kB\n"
                      "\n"
                      "heaviest nodes    operator  parameters  share   MACs  element ops  "
                      "activations     live  shape\n"
                      "/block/up/MatMul  MatMul             8  50.0%  8,000            0      16.0 "
                      "kB  24.0 kB  [1000,4]\n"
                      "\n");
    assert_contains(run_shell("onnxlint-client profile m.onnx --formulas").out,
                    "fix them with --dim");
    run = run_shell("onnxlint-client profile m.onnx");
    assert_contains(run.out, "At N=1, which works.");
    assert_contains(run.out, "\nMACs         16  = 16*N\n");
    assert_contains(run_shell("onnxlint-client profile m.onnx --by layer").err,
                    "takes node, op or module");
}
END_TEST

/* The first's formulas are evaluated; the second's branch takes inference anew. */
static const char *const dynamic_graphs[] = {
    "g (float[N,3,H,H] x) => (y) <float[1,3,1,1] w = {1, 2, 3}> { c = Conv(x, w) "
    "p = MaxPool<kernel_shape = [8, 8], strides = [2, 2]>(c) y = Concat<axis = 0>(p, p) }",
    "g (float[N,4] x) => (y) <int64 four = {4}> { n = Size(x) few = LessOrEqual(n, four) "
    "y = If<then_branch = a () => (r) { r = Relu(x) }, "
    "else_branch = b () => (s) { s = Softmax(x) }>(few) }",
};

START_TEST(an_example_counts_as_its_sizes_would)
{
    const cJSON *example = profile(dynamic_graphs[_i], "'example': true");
    const cJSON *fixed =
        profile(dynamic_graphs[_i], formatted("'dims': %s", field(example, "example", "dims")));

    ck_assert_int_gt(json_get_int(json_get(example, "total"), "element_ops", 0), 0);
    for (const char *const *key = WORDS("inputs", "symbols", "total", "peak", "operators", "nodes");
         *key; key++)
        ck_assert_str_eq(json_line(json_get(example, *key)), json_line(json_get(fixed, *key)));
}
END_TEST

START_TEST(csv_is_safe_in_a_spreadsheet)
{
    write_model("m.onnx",
                model_at(21, "g (float[2,3] x) => (y) { [\"=cmd|\\\"a\\\",b\"] y = Relu(x) }"));

    assert_same_lines(run_shell("onnxlint-client profile m.onnx --format csv").out,
                      "name,op,output,graph,module,shape,macs,macs_share,element_ops,parameters,"
                      "parameter_bytes,activation_bytes,live_bytes,partial\n"
                      "\"'=cmd|\"\"a\"\",b\",Relu,y,,,\"[2,3]\",0,,6,0,0,24,48,\n");
    assert_contains(run_shell("onnxlint-client profile m.onnx --format csv --by op").out,
                    "\nRelu,1,0,,6,0,0,24,\n");
}
END_TEST

START_TEST(csv_writes_abbreviations_out)
{
    struct buffer nodes = {.arena = test_arena()};

    for (int i = 0; i < 4; i++)
        buffer_printf(&nodes, "[e1] t%d = MaxPool<kernel_shape = [2,2], strides = [3,3]>(t%d) ",
                      i + 1, i);
    write_model("m.onnx",
                model_at(21, formatted("g (float[1,1,h,w] t0) => (t4) { %s }", nodes.data)));

    struct run run = run_shell("onnxlint-client profile m.onnx --format csv");
    assert_contains(json_line(call_file("profile", "m.onnx", NULL)), "{'name':'e1','expr':");
    assert_contains(run.out, "\ne1,MaxPool,t4,");
    ck_assert_str_eq(
        run_shell("onnxlint-client profile m.onnx --format csv | grep -c '.e[0-9]'").out, "0\n");
    ck_assert_str_eq(run.err, "");
}
END_TEST

SUITE(profile)
{
    tcase_add_test(tc, amounts_are_symbolic_until_sizes_are_given);
    tcase_add_test(tc, a_tensor_lives_until_its_last_use);
    tcase_add_test(tc, a_view_takes_no_memory_and_keeps_its_source);
    tcase_add_test(tc, the_peak_moves_with_the_sizes);
    tcase_add_test(tc, a_dead_tensor_leaves_nothing_in_the_formula);
    tcase_add_test(tc, rows_add_up_by_operator_and_module);
    tcase_add_test(tc, a_weight_names_the_module_of_an_unnamed_node);
    tcase_add_test(tc, a_weight_counts_once_at_its_first_real_use);
    tcase_add_test(tc, packed_weights_count_each_value);
    tcase_add_test(tc, a_function_counts_for_each_call);
    tcase_add_test(tc, a_loop_counts_each_iteration_if_it_can);
    tcase_add_test(tc, only_one_branch_counts);
    tcase_add_test(tc, what_is_not_counted_is_listed);
    tcase_add_test(tc, axes_that_only_share_a_name_are_told_apart);
    tcase_add_test(tc, the_overview_reads_well);
    ADD_TABLE(an_example_counts_as_its_sizes_would, dynamic_graphs);
    tcase_add_test(tc, csv_is_safe_in_a_spreadsheet);
    tcase_add_test(tc, csv_writes_abbreviations_out);
}
