/* Types, requested sizes and declarations, through `check`. */
#include "harness.h"

struct row {
    const char *graph, *params, *want;
};

static const char *model_of(const char *graph)
{
    return formatted("<ir_version: 10, opset_import: [\"\" : 13, \"custom\" : 1]>\n%s", graph);
}

/* Only what inference finds, a line each. */
static const char *findings_of(const struct row *row)
{
    const char *select =
        "'select': ['unknown-input', 'input-shape-mismatch', 'dim-name-conflict', 'type-mismatch', "
        "'type-not-allowed', 'declared-type-mismatch', 'declared-shape-mismatch', "
        "'output-dim-static', "
        "'quant-zero-point-type', 'broadcast', 'concat-shape', 'axis-out-of-range', "
        "'matmul-inner-dim']";

    return check_text(model_of(row->graph),
                      row->params ? formatted("%s, %s", select, row->params) : select);
}

#define IMAGES "g (float[batch,3,\"h w\"] images) => (float[batch,3,?] y) { y = Relu(images) }"
#define TWO "g (float[N] a, float[N] b) => (float[?] y) "

static const struct row rows[] = {
    /* Types. */
    {"g (float16[2] a, float[2] b, float[2] c) => (float[2] y) { y = Sum(a, b, c) }", NULL,
     "error[type-mismatch] input 0 of Sum is float16, expected float like input 1"},
    {"g (int32[2] a) => (int32[2] y) { y = Relu(a) }", NULL,
     "error[type-not-allowed] X of Relu is int32, expected float, float16, double or bfloat16"},
    {"g (int8[2] a, float s, uint8 z) => (float[2] y) { y = DequantizeLinear(a, s, z) }", NULL,
     "error[quant-zero-point-type] x_zero_point of DequantizeLinear is uint8, expected int8 like "
     "x"},
    {"g (float[2] a, int64[2] b) => (float[2] y) { y = Pow(a, b) }", NULL, ""},
    /* One fault gives one finding, and hides no other. */
    {"g (float[2,4] a, float[4] s, float[3] b) => (float[2,4] y) { n = LayerNormalization(a, s) y "
     "= Add(n, b) }",
     NULL,
     "error[broadcast] shapes [2,4] and [3] do not broadcast: axis -1 is 4 in one and 3 in the "
     "other"},
    {"g (float[2] a, double[2] b) => (double[2] y) { c = Add(a, b) d = Mul(c, b) y = Mul(d, b) }",
     NULL, "error[type-mismatch] B of Add is double, expected float like A"},
    {"g (float[2] a, double[2] b) => (float[2] y) { c = Add(a, b) y = Softmax<axis = 1>(c) }", NULL,
     "error[type-mismatch] B of Add is double, expected float like A\n"
     "error[axis-out-of-range] axis is 1, expected -1 to 0"},

    /* Sizes that were asked for. */
    {IMAGES, "'input_shapes': {'images': [0, 3, 8]}, 'dims': {'batch': [0, 4]}", ""},
    {IMAGES, "'dims': {'h w': 4}", ""},
    {IMAGES, "'dims': {'h_w': 4}", ""},
    {IMAGES, "'input_shapes': {'y': [1, 3, 8]}", "error[unknown-input] the model has no input 'y'"},
    {IMAGES, "'dims': {'bacth': 4}",
     "error[unknown-input] the model has no dynamic dimension 'bacth'"},
    {IMAGES, "'input_shapes': {'images': [1, 4, 8]}",
     "error[input-shape-mismatch] input 'images' cannot be [1,4,8]: axis 1 is fixed at 3"},
    {IMAGES, "'input_shapes': {'images': [3, 8]}",
     "error[input-shape-mismatch] input 'images' cannot be [3,8]: it has rank 3"},
    {IMAGES, "'input_shapes': {'images': [1, 3, 8]}, 'dims': {'batch': 2}",
     "error[input-shape-mismatch] axis 0 of input 'images' is given as 1, which contradicts the "
     "size given for 'batch'"},
    {"g (float[N] a, float[4] b) => (float[4] y, float[4] z) { y = Add(a, b) z = Mul(a, b) }",
     "'dims': {'N': 3}",
     "error[broadcast] shapes [3] and [4] do not broadcast: axis -1 is 3 in one and 4 in the "
     "other"},
    {"g (float[N] a, float[4] b) => (float[4] y) { y = Add(a, b) }", "'dims': {'N': [5, 9]}",
     "error[broadcast] shapes [N] and [4] do not broadcast: axis -1 is N in one and 4 in the "
     "other"},
    /* An initializer keeps its shape unless it is named. */
    {"g (float[4] a, float[K] b) => (float[4] y) <float[1] b = {2}> { y = Add(a, b) }", NULL, ""},
    {"g (float[4] a, float[K] b) => (float[4] y) <float[1] b = {2}> { y = Add(a, b) }",
     "'input_shapes': {'b': [3]}",
     "error[broadcast] shapes [4] and [3] do not broadcast: axis -1 is 4 in one and 3 in the "
     "other"},

    /* Shared names. */
    {TWO "{ y = Concat<axis = 0>(a, b) }", "'input_shapes': {'a': [2], 'b': [3]}",
     "warning[dim-name-conflict] dimension 'N' is given as both 2 and 3"},
    {"g (float[N] a, float[N] b) => (float y) { c = Concat<axis = 0>(a, a) [product] y = MatMul(c, "
     "b) }",
     NULL,
     "warning[dim-name-conflict] MatMul 'product' fails if the input axes that share a name have "
     "the same size"},
    {"g (float[N] a) => (float[N] y) { y = Concat<axis = 0>(a, a) }", NULL,
     "warning[dim-name-conflict] axis 0 of output 'y' is named 'N' and its size is 2*N, but an "
     "input uses that name for N"},
    {"g (float[N] a) => (float[M] y, float[M] z) { y = Concat<axis = 0>(a, a) z = Neg(a) }", NULL,
     "warning[dim-name-conflict] axis 0 of output 'z' is named 'M' and its size is N, but output "
     "'y' uses that name for 2*N"},
    {"g (float[N] a, float[M] b) => (float[N] y) { y = Add(a, b) }", NULL, ""},

    {"g (float[P] a, float[S] b, float[T] mask) => (float[T] y) { y = Concat<axis = 0>(a, b) }",
     NULL, ""},

    /* Declarations. */
    {"g (float[2,3] x) => (float[2,3] y) { y = Transpose(x) }", NULL,
     "error[declared-shape-mismatch] output 'y' is declared as float[2,3], but is float[3,2]"},
    {"g (float[4] x) => (float[8] y) <float[8] a, float[8] b> { a = Neg(x) b = Neg(a) y = Neg(b) }",
     NULL,
     "error[declared-shape-mismatch] value_info 'a' is declared as float[8], but is float[4]"},
    {"g (float[4] x) => (float[4] y) <float16[4] a> { a = Neg(x) y = Add(a, x) }", NULL,
     "error[declared-type-mismatch] value_info 'a' is declared as float16[4], but is float[4]"},
    {"g (int64[4] x, float16[4] w) => (float16[4] y) <float16[4] a> { a = Cast<to = 1>(x) b = "
     "Neg(a) y = Add(b, w) }",
     NULL,
     "error[declared-type-mismatch] value_info 'a' is declared as float16[4], but is float[4]"},
    {"g (float[N] x) => (float[1] y) { y = Neg(x) }", NULL,
     "warning[output-dim-static] axis 0 of output 'y' is declared as 1, but its size is N"},
    {"g (float[N] x) => (float[1] y) <float[1] a> { a = Neg(x) y = Neg(a) }", "'dims': {'N': 4}",
     "warning[output-dim-static] axis 0 of output 'y' is declared as 1, but its size is N"},
    {"g (float[N] x, float[4] w) => (float[4] y) { y = Add(x, w) }", NULL, ""},

    /* PyTorch declares the rank that the specification gives, which its unbind never has. */
    {"g (float[2,3] x) => (float[2,1] y) <int64 k = {1}> { s = SplitToSequence<axis = 1, keepdims "
     "= 0>(x, k) y = SequenceAt(s, k) }",
     NULL, ""},

    /* A node may ask for an empty input outright. */
    {"g (float[N,2] x, float[0,2] e) => (float[0,4] y) { y = Concat<axis = 1>(x, e) }", NULL, ""},

    /* After an unknown operator. */
    {"g (float[4] x) => (float[4] y) { a = custom.Op(x) y = Add(a, x) }", NULL, ""},
    {"g (float[4] x) => (float[4] y) <float[3] a> { a = custom.Op(x) y = Add(a, x) }", NULL,
     "error[broadcast] shapes [3] and [4] do not broadcast: axis -1 is 3 in one and 4 in the "
     "other"},
    {"g (float[N] x) => (float[?] y) <float[3] a> { a = custom.Op(x) y = Add(a, x) }",
     "'dims': {'N': 4}", ""},
};

START_TEST(each_fault_is_found_once)
{
    ck_assert_str_eq(findings_of(&rows[_i]), rows[_i].want);
}
END_TEST

/* `want` is a part of the first diagnostic's JSON. */
static const struct row details[] = {
    {IMAGES, "'input_shapes': {'images:0': [1, 3, 8]}", "Did you mean 'images'?"},
    {TWO "{ y = Add(a, b) }", "'input_shapes': {'b:0': [1]}", "Did you mean 'b'?"},
    {"g (float[N,1] x, float[4,1] a, float[5,1] b) => (float[?,2] y, float[?,2] z) { [first] y = "
     "Concat<axis = 1>(x, a) z = Concat<axis = 1>(x, b) }",
     NULL, "before it, Concat 'first' needs N == 4"},
    {IMAGES, "'dims': {'bacth': 4}", "Did you mean 'batch'?"},
    {"g (int32[2] a) => (int32[2] y) { y = Relu(a) }", NULL, "Relu takes int32 from opset 14"},
    {"g (float16[2] a) => (float16[2] y) <float[2] w = {1, 2}> { y = Add(w, a) }", NULL,
     "Store 'w' as float16."},
    {"g (float[1,8,4,4] x, float[8] b) => (float[1,8,4,4] y) { y = Add(x, b) }", NULL,
     "the shape [8,1,1]"},
    {"g (float[2] x, float[3] b) => (float[2] y) { [first] a = Neg(x) y = Add(a, b) }", NULL,
     "A is 'a': float[2], output of Neg 'first'"},
    {"g (float[4] x) => (float[4] y) <float[8] a> { a = Neg(x) y = Neg(a) }", NULL,
     "'fixable':true"},
    {"g (float[4] x) => (float[8] y) <float[8] a, float[8] b> { a = Neg(x) b = Neg(a) y = Neg(b) }",
     NULL, "2 more declarations downstream disagree likewise"},
};

START_TEST(findings_explain_themselves)
{
    const cJSON *result = call_text("check", model_of(details[_i].graph), details[_i].params);

    assert_contains(json_line(json_get(result, "diagnostics")), details[_i].want);
}
END_TEST

START_TEST(declarations_restart_inference)
{
    ck_assert_str_eq(
        infer_text(
            model_of("g (float[N,3] x) => (y) <int64[N,5,K] a> { a = custom.Op(x) y = Neg(a) }")),
        "int64[N,5,?]");
    /* The 1 may date from before the batch was made dynamic. */
    ck_assert_str_eq(infer_text(model_of(
                         "g (float[N,3] x) => (y) <int64[1,5] a> { a = custom.Op(x) y = Neg(a) }")),
                     "int64[?,?]");
}
END_TEST

SUITE(findings)
{
    ADD_TABLE(each_fault_is_found_once, rows);
    ADD_TABLE(findings_explain_themselves, details);
    tcase_add_test(tc, declarations_restart_inference);
}
