#include "results.h"

enum outcome { LEFT, SAFE, UNSAFE };

/* `part` is in the result's text, with its lines joined. An opset of 0 means a whole model. */
struct remedy_case {
    const char *rule;
    enum outcome outcome;
    int opset;
    const char *graph, *part;
};

#define IO "g (float[N,3] x) => (float[N,3] y) "
#define HALF "g (float16[N,3] x) => (float16[N,3] y) "
#define IMAGE "g (float[1,2,4,4] x) => (float[1,2,?,?] y) "
#define INT8 "g (int8[2,3] x) => (float[2,3] y) "
#define HEAD(imports) "<ir_version: 7, opset_import: [" imports "]> "
#define FUNCTION                                                                                   \
    " <domain: \"d\", opset_import: [\"\" : 13]> F (p) => (q, r) { q = Abs(p) r = Neg(p) }"

static const struct remedy_case cases[] = {
    {"type-mismatch", SAFE, 13, IO "<double k = {0.5}> { y = Mul(x, k) }", "float k = {0.5}"},
    {"type-mismatch", SAFE, 13,
     "g (float[1] x, double[1] u) => (float[1] y, double[1] v) <double k = {2}> { y = Mul(x, k) v "
     "= Mul(u, k) }",
     "y = Mul (x, k_1) v = Mul (u, k)"},
    {"type-mismatch", LEFT, 13, HALF "<float k = {1e-12}> { y = Add(x, k) }", NULL},
    {"type-mismatch", LEFT, 13, HALF "<float k = {1e9}> { y = Add(x, k) }", NULL},
    {"type-mismatch", LEFT, 13, "g (int64 x) => (int64 y) <float k = {0.5}> { y = Mul(x, k) }",
     NULL},
    {"type-mismatch", UNSAFE, 13, "g (int64 x) => (int64 y) <float k = {2}> { y = Mul(x, k) }",
     "int64 k = {2}"},
    {"type-mismatch", SAFE, 13, "g (int64 x, int32 u) => (int64 y) { y = Add(x, u) }",
     "u_int64 = Cast <to = 7> (u) y = Add (x, u_int64)"},
    {"type-mismatch", UNSAFE, 13,
     "g (float x, bool u) => (float y) { m = Cast<to = 11>(u) y = Mul(x, m) }",
     "m = Cast <to = 1> (u)"},
    {"type-not-allowed", SAFE, 13, IO "<int32[2] s = {-1, 3}> { y = Reshape(x, s) }",
     "int64[2] s = {-1, 3}"},
    {"type-not-allowed", SAFE, 13, "g (uint8 x) => (uint8 y) { y = Add(x, x) }", "[\"\" : 14]"},
    {"type-not-allowed", LEFT, 1, "g (float x) => (bool y) { y = Not(x) }", NULL},
    {"declared-type-mismatch", SAFE, 13,
     "g (float16[2] x, bool[2] u) => (float16[2] y) <float16[2] m> { m = Cast<to = 1>(u) y = "
     "Mul(x, m) }",
     "m = Cast <to = 10> (u)"},
    {"declared-type-mismatch", SAFE, 13,
     "g (float16[2] x) => (float16[2] y) <float16[2] m> { s = Shape(x) m = ConstantOfShape(s) y = "
     "Add(x, m) }",
     "m_1 = ConstantOfShape (s) m = Cast <to = 10> (m_1)"},
    {"declared-type-mismatch", UNSAFE, 13, "g (float[2] x) => (float[1] y) { y = ArgMax(x) }",
     "( int64[1] y )"},
    {"if-branch-type", UNSAFE, 13,
     "g (float[2] x, bool c) => (float[2] y) { y = If(c) <then_branch = a () => (float16[2] p) { p "
     "= Cast<to = 10>(x) }, else_branch = b () => (float[2] q) { q = Abs(x) }> }",
     "( float[2] p ) { p = Cast <to = 1> (x) }"},
    {"quant-zero-point-type", SAFE, 13,
     INT8 "<float s = {1}, uint8 z = {3}> { y = DequantizeLinear(x, s, z) }", "int8 z = {3}"},
    {"quant-zero-point-type", LEFT, 13,
     INT8 "<float s = {1}, uint8 z = {128}> { y = DequantizeLinear(x, s, z) }", NULL},

    {"input-rank", SAFE, 13, IO "<int64[1,2] s = {-1, 3}> { y = Reshape(x, s) }",
     "int64[2] s = {-1, 3}"},
    {"quant-param-shape", SAFE, 13,
     INT8 "<float[3] s = {1, 2, 3}, int8 z = {5}> { y = DequantizeLinear(x, s, z) }",
     "int8[3] z = {5, 5, 5}"},
    {"quant-param-shape", UNSAFE, 13, INT8 "<float[2] s = {1, 2}> { y = DequantizeLinear(x, s) }",
     "<axis = 0>"},
    {"broadcast", UNSAFE, 13, IMAGE "<float[2] s = {1, 2}> { y = PRelu(x, s) }", "float[2,1,1] s"},
    {"broadcast", UNSAFE, 13, IMAGE "<float[2] s = {1, 2}> { y = Add(x, s) }", "float[2,1,1] s"},
    {"conv-channels", UNSAFE, 13, IMAGE "<float[2,1,1,1] w = {1, 2}> { y = Conv(x, w) }",
     "<group = 2>"},
    {"attribute-value", UNSAFE, 13,
     IMAGE "<float[2,1,1,1] w = {1, 2}> { y = Conv<group = 0>(x, w) }", "<group = 2>"},
    {"attribute-value", UNSAFE, 13, IO "{ y = Mod(x, x) }", "<fmod = 1>"},
    {"attribute-value", UNSAFE, 13,
     IMAGE "<float[4] s = {1, 1, 2, 2}> { y = Resize<mode = \"bilinear\">(x, , s) }",
     "<mode = \"linear\">"},
    {"matmul-inner-dim", UNSAFE, 13,
     "g (float[N,3] x, float[5,3] w) => (float[N,5] y) { y = Gemm(x, w) }", "<transB = 1>"},
    {"operator-arguments", SAFE, 18,
     "g (float[4] x) => (float[2] a, float[2] b) { a, b = Split(x) }", "<num_outputs = 2>"},
    {"topk-too-large", UNSAFE, 13,
     "g (float[3] x) => (float[?] v, int64[?] i) <int64[1] k = {5}> { v, i = TopK(x, k) }",
     "v_Min = Min (k, v_Gather) v, i = TopK (x, v_Min)"},

    {"attribute-type", SAFE, 13, IMAGE "{ y = MaxPool<kernel_shape = [2.0, 2.0]>(x) }", "[2, 2]"},
    {"attribute-type", LEFT, 13, IMAGE "{ y = MaxPool<kernel_shape = [2.5, 2.0]>(x) }", NULL},
    {"attribute-type", SAFE, 13, IO "{ y = LeakyRelu<alpha = 1>(x) }", "<alpha = 1.0>"},
    {"attribute-type", SAFE, 13, IO "{ y = Softmax<axis = [0]>(x) }", "<axis = 0>"},
    {"duplicate-attribute", SAFE, 13, IO "{ y = Softmax<axis = 0, axis = 0>(x) }", "<axis = 0>"},
    {"duplicate-attribute", UNSAFE, 13, IO "{ y = Softmax<axis = 0, axis = 1>(x) }", "<axis = 1>"},
    {"unknown-attribute", SAFE, 13, IO "<int64[2] s = {0, 3}> { y = Reshape<allowzero = 0>(x, s) }",
     "y = Reshape (x, s)"},
    {"unknown-attribute", SAFE, 13,
     IO "<int64[2] s = {-1, 3}> { y = Reshape<allowzero = 1>(x, s) }", "[\"\" : 14]"},
    {"unknown-attribute", UNSAFE, 13,
     IMAGE "{ y = MaxPool<kernel_shape = [2, 2], stride = [2, 2]>(x) }", "strides = [2, 2]"},
    {"missing-attribute", SAFE, 13,
     "g (float[2,3] a, float[1,3] b) => (float[3,3] y) { y = Concat(a, b) }", "<axis = 0>"},
    {"missing-attribute", UNSAFE, 13, "g (float[2,3] a) => (float[?,?] y) { y = Concat(a, a) }",
     "<axis = 1>"},
    {"missing-attribute", SAFE, 14,
     "g (float[5,1,3] x, float[1,4,3] w, float[1,4,4] r) => (float[5,1,1,4] y) { y = RNN(x, w, r) "
     "}",
     "<hidden_size = 4>"},

    {"op-not-in-opset", SAFE, 13, IO "{ y = HardSwish(x) }", "[\"\" : 14]"},
    {"op-not-in-opset", SAFE, 11,
     IO "{ t = Softmax(x) m = ReduceSum<axes = [1]>(t) u = Add(x, m) y = HardSwish(u) }",
     "m = ReduceSum (t, m_axes)"},
    {"op-not-in-opset", LEFT, 11, IMAGE "{ t = Softmax(x) y = HardSwish(t) }", NULL},
    {"deprecated-op", SAFE, 11, IMAGE "<float[4] s = {1, 1, 2, 2}> { y = Upsample(x, s) }",
     "Resize <coordinate_transformation_mode = \"asymmetric\", nearest_mode = \"floor\"> (x, roi, "
     "s)"},
    {"deprecated-op", SAFE, 13,
     "g (float[2] x, int64[2] i) => (float[2] y) { y = Scatter(x, i, x) }",
     "ScatterElements (x, i, x)"},
    {"framework-op", SAFE, 0,
     HEAD("\"\" : 13, \"org.pytorch.aten\" : 1") IO
     "{ y = org.pytorch.aten.ATen<operator = \"mish\">(x) }",
     "[\"\" : 18] > g ( float[N,3] x ) => ( float[N,3] y ) { y = Mish (x) }"},
    {"missing-opset-import", SAFE, 13, IO "{ y = ai.onnx.ml.Binarizer(x) }", "\"ai.onnx.ml\" : 1"},
    {"missing-opset-import", UNSAFE, 0,
     "<ir_version: 7> g (float[N,3] x) => (float[1,3] y) { y = ReduceSum<axes = [0]>(x) }",
     "[\"\" : 12]"},
    {"unknown-opset", UNSAFE, 0, HEAD("\"\" : 71") IO "{ y = Relu(x) }", "[\"\" : 14]"},
    {"conflicting-opset-import", UNSAFE, 0, HEAD("\"\" : 13, \"\" : 14") IO "{ y = Relu(x) }",
     "[\"\" : 14]"},
    {"default-domain-name", SAFE, 0, HEAD("\"ai.onnx\" : 13") IO "{ y = Relu(x) }", "[\"\" : 13]"},
    {"ir-version", SAFE, 0, "<opset_import: [\"\" : 17]> " IO "{ y = Relu(x) }", "ir_version: 8"},
    {"newer-than-ir", SAFE, 0,
     HEAD("\"\" : 19") "g (float8e5m2[2] x) => (float[2] y) { y = Cast<to = 1>(x) }",
     "ir_version: 9"},

    {"duplicate-definition", SAFE, 13, IO "{ y = Neg(x) y = Relu(y) t = Abs(y) y = Add(t, y) }",
     "y_3 = Neg (x) y_1 = Relu (y_3) t = Abs (y_1) y = Add (t, y_1)"},
    {"duplicate-definition", UNSAFE, 13, IO "{ y = Neg(x) y = Relu(x) }", "{ y = Relu (x) }"},
    {"duplicate-definition", LEFT, 13,
     "g (float x) => (float y, float y) { y = Neg(x) y = Abs(y) }", NULL},
    {"duplicate-definition", LEFT, 13, IO "{ y = Abs(t) t = Neg(x) t = Relu(x) }", NULL},
    {"duplicate-function", SAFE, 0,
     "<ir_version: 8, opset_import: [\"\" : 13, \"d\" : 1]> " IO
     "{ y, u = d.F(x) }" FUNCTION FUNCTION,
     "r = Neg (p) } "},
    {"input-count", SAFE, 0,
     "<ir_version: 8, opset_import: [\"\" : 13, \"d\" : 1]> " IO "{ y = d.F(x) }" FUNCTION,
     "y, \"\" = d.F (x)"},
    {"duplicate-metadata-key", UNSAFE, 0,
     "<ir_version: 8, opset_import: [\"\" : 13], metadata_props: [\"k\" : \"a\", \"k\" : "
     "\"b\"]> " IO "{ y = Relu(x) }",
     "[\"k\": \"b\"]"},
    {"undefined-input", UNSAFE, 13, IO "<float bias = {1}> { y = Add(x, bais) }", "Add (x, bias)"},
    {"undefined-input", LEFT, 13, IO "<float b1 = {1}> { t = Add(x, b1) y = Add(t, b2) }", NULL},
    {"undefined-output", UNSAFE, 13, IO "{ scores = Relu(x) }", "{ y = Relu (x) }"},

    {"training-mode", UNSAFE, 13,
     IO "<float p = {0.5}, bool on = {1}> { t = Dropout(x, p, on) y = Abs(t) }",
     ") { y = Abs (x) }"},
    {"training-mode", UNSAFE, 15,
     IO
     "<float[3] k = {1, 1, 1}> { y, m, v = BatchNormalization<training_mode = 1>(x, k, k, k, k) }",
     "{ y = BatchNormalization (x,"},
    {"unused-input", UNSAFE, 13, "g (float x, float u) => (float y) { y = Relu(x) }",
     "g ( float x )"},
    {"zero-dim", UNSAFE, 13, "g (float[0,3] x) => (float[0,3] y) { y = Relu(x) }",
     "( float[x_dim0,3] x ) => ( float[?,3] y )"},
    {"dim-name-conflict", SAFE, 13,
     "g (float[1,1,t] x) => (float[1,1,t] y) { y = MaxPool<kernel_shape = [2], strides = [2]>(x) }",
     "( float[1,1,\"max(t//2,1)\"] y )"},
    {"subgraph-signature", UNSAFE, 13,
     "g (int64 n, float[2] x) => (float[2] y) { y = Loop(n, , x) <body = b (bool go, float[2] v) "
     "=> (bool more, float[2] w) { more = Identity(go) w = Relu(v) }> }",
     "( int64 iteration, bool go, float[2] v )"},
    {"subgraph-signature", UNSAFE, 13,
     "g (float[2] x, bool c) => (float[2] y) { y = If(c) <then_branch = a () => (float[2] p, "
     "float[2] o) { p = Relu(x) o = Neg(x) }, else_branch = b () => (float[2] q) { q = Abs(x) }> }",
     "( float[2] p ) { p = Relu (x) }"},
};

static const cJSON *finding_of(const cJSON *result, const char *rule)
{
    const cJSON *item = json_get(result, "diagnostics")->child;

    while (item && !same_text(json_get_text(item, "rule"), rule))
        item = item->next;
    ck_assert_msg(item, "no %s in:\n%s", rule, diagnostic_lines(result));
    return item;
}

START_TEST(mends_as_check_says)
{
    const struct remedy_case *row = &cases[_i];

    write_model("m.onnx", row->opset ? model_at(row->opset, row->graph) : row->graph);

    const cJSON *finding = finding_of(call_file("check", "m.onnx", NULL), row->rule);
    const cJSON *result = call_file("fix", "m.onnx", "'output': 'out.onnx'");
    ck_assert_int_eq(json_get_bool(finding, "fixable"), row->outcome == SAFE);
    ck_assert_int_eq(json_get_bool(finding, "unsafe_fix"), row->outcome == UNSAFE);
    assert_lacks(json_line(result), "'assumed'");
    if (row->outcome != SAFE) {
        finding_of(result, row->rule);
        result = call_file("fix", "m.onnx", "'output': 'out.onnx', 'unsafe': true");
    }
    if (row->outcome == LEFT) {
        finding_of(result, row->rule);
        return;
    }
    assert_contains(joined_text("out.onnx"), row->part);
    assert_same_lines(diagnostic_lines(result), "");
    if (row->outcome == UNSAFE)
        assert_contains(json_line(result), "'assumed'");
}
END_TEST

START_TEST(an_uncovered_error_does_not_undo_the_repair)
{
    write_model("m.onnx", model_at(13, "g (float[2] x, float[3] u) => (float[?,?] y) { t = "
                                       "Unsqueeze<axes = [0]>(x) y = Add(t, u) }"));

    struct run run = run_shell("onnxlint-client fix m.onnx -o out.onnx");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.out, "Made 1 change; wrote out.onnx; 1 error left.");
    assert_contains(run.err, "error[broadcast]");
}
END_TEST

static const struct {
    const char *bytes, *tensor, *part;
    size_t length;
} payloads[] = {
    {"\0<\0@", "float[2] w = [\"location\": \"w\", \"length\": \"4\"]", "float[2] w = {1.0, 2.0}",
     4},
    {"\1\0\0\0\2\0\0\0", "int32[2] w = [\"location\": \"w\", \"length\": \"4\"]",
     "int32[2] w = {1, 2}", 8},
};

START_TEST(reads_data_by_its_real_length)
{
    write_bytes("w", payloads[_i].bytes, payloads[_i].length);
    write_model("m.onnx",
                model_at(13, formatted("g () => (double[2] y) <%s> { y = Cast<to = 11>(w) }",
                                       payloads[_i].tensor)));
    shell("onnxlint-client fix m.onnx -o out.onnx --unsafe");
    assert_contains(joined_text("out.onnx"), payloads[_i].part);
}
END_TEST

START_TEST(sums_up_a_long_list)
{
    struct buffer graph = {.arena = test_arena()};

    buffer_puts(&graph, IO "{ y = Relu(x)");
    for (int i = 0; i < 12; i++)
        buffer_printf(&graph, " d%d = Neg(x)", i);
    write_model("m.onnx", model_at(13, formatted("%s }", graph.data)));
    assert_contains(run_shell("onnxlint-client fix m.onnx -n").out,
                    "(output 'd2')\n  and 9 more like these (--all lists them)\n");
    assert_contains(run_shell("onnxlint-client fix m.onnx -n --all").out, "(output 'd11')");
}
END_TEST

SUITE(remedies)
{
    ADD_TABLE(mends_as_check_says, cases);
    tcase_add_test(tc, an_uncovered_error_does_not_undo_the_repair);
    ADD_TABLE(reads_data_by_its_real_length, payloads);
    tcase_add_test(tc, sums_up_a_long_list);
}
