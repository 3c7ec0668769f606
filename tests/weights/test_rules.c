#include "rows.h"

#define NAN_ERROR "error[non-finite-weight] "
#define INF_WARNING "warning[non-finite-weight] "
#define NORM(variance, attrs)                                                                      \
    "float[2] o = {1, 1}, float[2] v = " variance, "y = BatchNormalization" attrs "(x, o, o, o, "  \
                                                   "v)"
#define SIXTEEN(first) "{" first ", 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}"

struct row {
    const char *constants, *nodes, *want;
};

static const struct row rows[] = {
    {"float[2,2] w = {1, nan, 2, 3}", "y = MatMul(x, w)",
     NAN_ERROR "initializer 'w' holds NaN at [0,1]"},
    {"float[2,2] w = {1, inf, 2, -inf}", "t = Transpose(w) y = MatMul(x, t)",
     INF_WARNING "initializer 'w' holds infinity in 2 of 4 elements, the first at [0,1]"},
    {"", "c = Constant<value_float = nan>() y = Add(x, c)", NAN_ERROR "constant 'c' is NaN"},
    {"float[2] w = {1, nan}", "e = Gather(w, n) y = Add(x, e)",
     NAN_ERROR "initializer 'w' holds NaN at [1]"},
    {"float w = {-inf}", "y = Mul(x, w)", INF_WARNING "initializer 'w' is infinity"},
    {"float[2,2] w = {0, -inf, 0, 0}", "y = Add(x, w)", ""},
    {"float[2,2] w = {0, -inf, -0.5, 0}", "y = Add(x, w)", ""},
    {"float w = {-inf}", "s = Shape(x) t = ConstantOfShape<value = float[1] {1}>(s) y = Mul(t, w)",
     ""},
    {"float w = {nan}", "y = Where(b, x, w)", ""},
    {"float l = {-inf}, float u = {inf}", "y = Clip(x, l, u)", ""},
    {"float w = {inf}", "y = Equal(x, w)", ""},
    {"float[2] w = {1, nan}", "y = Gather(w, n)", ""},
    {"float[8,2] w = " SIXTEEN("nan"), "y = Gather(w, n)",
     NAN_ERROR "initializer 'w' holds NaN at [0,0]"},
    {"float[2] w = {1, nan}", "m = IsNaN(w) e = Gather(w, n) s = Add(x, e) y = Where(m, x, s)", ""},
    {"float[2] w = {1, nan}, int64 i = {0}", "e = Gather(w, i) y = Mul(x, e)", ""},
    {"float[3] w = {1, 2, nan}, float s = {1}", "y = QuantizeLinear(w, s)",
     NAN_ERROR "initializer 'w' holds NaN at [2]"},
    {"float w = {nan}", "m = Mul(x, w) y = Where(b, m, x)", ""},
    {"float[8,2] w = {nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, "
     "nan}",
     "y = Gather(w, n)",
     NAN_ERROR "initializer 'w' holds NaN in 16 of 16 elements, the first at [0,0]"},
    {"float w = {inf}", "y = Div(x, w)", INF_WARNING "initializer 'w' is infinity"},
    {"float[16] w = " SIXTEEN("-inf"), "y = Exp(w)", ""},
    {"float[16] w = " SIXTEEN("inf"), "y = Exp(w)",
     INF_WARNING "initializer 'w' holds infinity at [0]"},
    {"float[3,1,1] w = {1, -inf, 2}", "y = Add(x, w)",
     INF_WARNING "initializer 'w' holds infinity at [1,0,0]"},
    {"float[3,1,1] w = {1, -inf, 2}", "s = Add(x, w) y = Softmax(s)", ""},
    {"sparse_tensor(float[2,2]) w = {float[2] {1, nan}, int64[2] {0, 3}}", "y = MatMul(x, w)",
     NAN_ERROR "the value list of sparse initializer 'w' holds NaN at [1]"},

    {"sparse_tensor(float[2,2]) w = {float[2] {1, nan}, int64[2] {0, 3}}, int64[1] s = {0}, "
     "int64[1] e = {1}",
     "r = Slice(w, s, e) y = Add(x, r)", ""},
    {"sparse_tensor(float[2,2]) w = {float[2] {1, nan}, int64[2] {0, 3}}, int64[1] s = {1}, "
     "int64[1] e = {2}",
     "r = Slice(w, s, e) y = Add(x, r)",
     NAN_ERROR "the value list of sparse initializer 'w' holds NaN at [1]"},
    {"", "y = LeakyRelu<alpha = nan>(x)",
     NAN_ERROR "attribute 'alpha' of LeakyRelu (output 'y') is NaN"},
    {"float[2,2] w = {1, nan, 2, 3}, int64 m = {3}",
     "y = Loop<body = l (int64 i, bool c, float[2,2] s) => (bool d, float[2,2] t) { d = "
     "Identity(c) t = MatMul(x, s) }>(m, , w)",
     NAN_ERROR "initializer 'w' holds NaN at [0,1]"},

    {NORM("{1, -0.5}", ""), "warning[negative-variance] variance 'v' is -0.5 in channel 1, which "
                            "with epsilon 1e-05 is not positive"},
    {NORM("{0, 1}", "<epsilon = 0.0>"), "warning[negative-variance] variance 'v' is 0 in channel "
                                        "0, which with epsilon 0 is not positive"},
    {NORM("{0, -1e-6}", ""), ""},
    {"float[2] v = {1, -3}, float e = {1}", "s = Add(v, e) y = Sqrt(s)",
     "warning[negative-variance] Sqrt (output 'y') takes the root of 's', whose element 1 is -2"},
    {"float[2] v = {1, -1}, float e = {1}", "s = Add(v, e) y = Sqrt(s)", ""},

    {"float[2] d = {2, 0}", "t = Div(x, d) y = Div(t, d)",
     "warning[division-by-zero] Div (output 't') divides by initializer 'd', which holds 0 at [1]"},
    {"int64 d = {0}", "f = Cast<to = 1>(d) y = Div(x, f)",
     "warning[division-by-zero] Div (output 'y') divides by initializer 'd', which is 0"},
    {"float[2] d = {2, -2}", "y = Div(x, d)", ""},
    {"float d = {0}", "y = Div(d, x)", ""},
    {"float[2] d = {2, 0}", "t = Div(x, d) y = Where(b, t, x)", ""},
    {"float[2] v = {2, 0}", "d = Sqrt(v) y = Div(x, d)",
     "warning[division-by-zero] Div (output 'y') divides by initializer 'v', which holds 0 at [1]"},
    {"float[2] l = {1, 2}, float[2] u = {3, 2}", "d = Sub(u, l) y = Div(x, d)",
     "warning[division-by-zero] Div (output 'y') divides by 'd', whose element 1 works out to 0"},

    {"float s = {0}", "q = QuantizeLinear(x, s) y = DequantizeLinear(q, s)",
     "warning[quant-scale] scale 's' is 0, expected positive and finite values"},
    {"float[2] s = {1, -0.5}", "y = QuantizeLinear(x, s)",
     "warning[quant-scale] scale 's' holds -0.5 at [1], expected positive and finite values"},
    {"float u = {1e-30}, float v = {1e-30}", "s = Mul(u, v) y = QuantizeLinear(x, s)",
     "warning[quant-scale] scale 's' works out to 0, expected positive and finite values"},
    {"float s = {nan}", "y = QuantizeLinear(x, s)",
     "error[quant-scale] scale 's' is NaN, expected positive and finite values"},
    {"float[2,1] s = {0, -0.5}", "y = QuantizeLinear<block_size = 2>(x, s)", ""},
    {"int4[2] q = {17}, float s = {0}", "y = DequantizeLinear(q, s)",
     "warning[quant-scale] scale 's' is 0, expected positive and finite values"},
    {"int32 q = {1}, float s = {1}, int32 z = {3}", "y = DequantizeLinear(q, s, z)",
     "warning[quant-zero-point] zero point 'z' holds 3, expected 0 for int32 data"},
    {"int8 q = {1}, float s = {1}, int8 z = {3}", "y = DequantizeLinear(q, s, z)", ""},

    {"float c = {-1e9}", "y = CastLike(c, h)",
     "warning[fp16-overflow] CastLike (output 'y') turns -1e+09 in 'c' into -inf: float16 ends at "
     "-65504"},
    {"float c = {-1e9}", "m = Where(b, x, c) y = Cast<to = 10>(m)",
     "warning[fp16-overflow] Cast (output 'y') turns -1e+09 in 'm' into -inf: float16 ends at "
     "-65504"},
    {"float c = {-1e9}", "m = Where(b, x, c) s = Softmax(m) y = Cast<to = 10>(s)", ""},
    {"float c = {-1e5}", "m = Mul(x, c) y = Cast<to = 10>(m)", ""},
    {"float[2] w = {1, 1e6}", "e = Gather(w, n) y = Cast<to = 10>(e)",
     "warning[fp16-overflow] Cast (output 'y') turns 1e+06 in 'e' into inf: float16 ends at 65504"},
    {"float c = {65519}", "y = Cast<to = 10>(c)", ""},
    {"float c = {-inf}", "y = Cast<to = 10>(c)", ""},
    {"float16 c = {64512}", "y = Mul(h, c)",
     "warning[fp16-overflow] float16 initializer 'c' is -inf, and Mul (output 'y') gives NaN "
     "wherever it multiplies that by 0"},
    {"float16 c = {64512}", "y = Add(h, c)", ""},
    {"float c = {1e-12}", "y = Cast<to = 10>(c)",
     "warning[fp16-underflow] Cast (output 'y') turns 1e-12 in 'c' into 0: float16 holds nothing "
     "between 0 and 6e-08"},
    {"float[2] c = {1e-12, 1}", "y = Cast<to = 10>(c)", ""},
    {"float16 e = {0}", "s = Mul(h, h) t = Add(e, s) r = Sqrt(t) y = Div(h, r)",
     "warning[fp16-underflow] float16 initializer 'e' is 0, so Add (output 't') no longer keeps 0 "
     "away from Div (output 'y')"},
    {"float16 e = {0}", "t = Add(e, h) y = Div(h, t)", ""},
    {"float16 e = {0}", "t = Clip(h, e) y = Div(h, t)",
     "warning[fp16-underflow] float16 initializer 'e' is 0, so Clip (output 't') no longer keeps 0 "
     "away from Div (output 'y')"},
    {"float16 e = {0}, float p = {-0.5}", "t = Add(h, e) y = Pow(t, p)",
     "warning[fp16-underflow] float16 initializer 'e' is 0, so Add (output 't') no longer keeps 0 "
     "away from Pow (output 'y')"},
    {"float16 e = {0}, float p = {2}", "t = Add(h, e) y = Pow(t, p)", ""},
    {"float16 e = {0}", "t = Clip(h, e) y = Sqrt(t)", ""},
    {"float16 e = {0}", "t = Add(h, e) y = Div(t, h)", ""},
    {"double c = {1e300}", "y = Cast<to = 1>(c)",
     "warning[float-overflow] Cast (output 'y') turns 1e+300 in 'c' into a float that is not "
     "finite"},
    {"float c = {1000}", "y = Cast<to = 17>(c)", ""},

    {"int64[1] e = {9223372036854775807}",
     "s = Shape(x) t = Concat<axis = 0>(s, e) y = Cast<to = 6>(t)",
     "warning[int-narrowing-overflow] Cast (output 'y') turns 9223372036854775807 in 't' into "
     "another number: int32 holds -2147483648 to 2147483647"},
    {"float c = {-1}", "y = Cast<to = 2>(c)",
     "warning[int-narrowing-overflow] Cast (output 'y') turns -1 in 'c' into another number: uint8 "
     "holds 0 to 255"},
    {"float c = {inf}", "y = Cast<to = 2>(c)",
     "warning[int-narrowing-overflow] Cast (output 'y') turns inf in 'c' into another number: "
     "uint8 holds 0 to 255"},
    {"float[2] c = {-0.5, 255.9}", "y = Cast<to = 2>(c)", ""},
    {"int64 c = {2147483647}", "y = Cast<to = 6>(c)", ""},
    {"uint8 c = {200}", "y = Cast<to = 3>(c)", ""},

    {"", "t = Cast<to = 10>(x) y = Cast<to = 1>(t)",
     "note[lossy-round-trip] Cast (output 't') narrows 'x' from float to float16, only for Cast "
     "(output 'y') to widen it again"},
    {"", "t = Cast<to = 16>(n) y = Cast<to = 7>(t)",
     "warning[lossy-round-trip] Cast (output 't') narrows 'n' from int64 to bfloat16, only for "
     "Cast (output 'y') to widen it again"},
    {"", "t = Cast<to = 7>(x) y = Cast<to = 1>(t)", ""},
    {"", "t = Cast<to = 1>(h) y = Cast<to = 10>(t)", ""},
    {"int64[2] s = {100, 2}", "r = Tile(x, s) t = Cast<to = 11>(r) u = Neg(t) y = Cast<to = 1>(u)",
     "note[stray-double] 2 nodes compute in double, starting at Cast (output 't'), although no "
     "input or output is double"},
    {"", "s = Shape(x) t = Cast<to = 11>(s) y = Cast<to = 7>(t)", ""},
    {"float c = {-1e9}", "y = Add(x, c)", ""},
};

START_TEST(fires_or_stays_silent)
{
    ck_assert_str_eq(diagnostic_lines(check_nodes(rows[_i].constants, rows[_i].nodes, NULL)),
                     rows[_i].want);
}
END_TEST

START_TEST(follows_a_weight_however_far)
{
    struct buffer nodes = {.arena = test_arena()};

    for (int i = 0; i < 500; i++)
        buffer_printf(&nodes, "w%d = Identity(w%d) ", i + 1, i);
    buffer_puts(&nodes, "y = MatMul(x, w500)");
    ck_assert_str_eq(
        diagnostic_lines(check_nodes("float[2,2] w0 = {1, nan, 2, 3}", nodes.data, NULL)),
        NAN_ERROR "initializer 'w0' holds NaN at [0,1]");
}
END_TEST

START_TEST(spares_a_nan_that_a_function_slices_away)
{
    static const char model[] =
        "<ir_version: 10, opset_import: [\"\" : 21, \"f\" : 1]>\n"
        "g (float[2] x) => (float[2] y) <float[3] v = {4, 5, 6}, float[3] w = {%s}> "
        "{ s = f.F(x, v) y = f.F(s, w) }\n"
        "<domain: \"f\", opset_import: [\"\" : 21]> F (a, b) => (c) { s = Constant<value_ints = "
        "[0]>() "
        "e = Constant<value_ints = [-1]>() t = Slice(b, s, e) c = Mul(a, t) }";

    ck_assert_str_eq(check_text(formatted(model, "1, 2, nan"), NULL), "");
    ck_assert_str_eq(check_text(formatted(model, "1, nan, 2"), NULL),
                     NAN_ERROR "initializer 'w' holds NaN at [1]");
}
END_TEST

START_TEST(follows_a_weight_into_a_function)
{
    ck_assert_str_eq(
        check_text(
            "<ir_version: 10, opset_import: [\"\" : 21, \"f\" : 1]>\n"
            "g (float[2] x) => (float[2] y) <float[2] w = {nan, 1}> { y = f.Scale(x, w) }\n"
            "<domain: \"f\", opset_import: [\"\" : 21]> Scale (a, b) => (c) { c = Mul(a, b) }",
            NULL),
        NAN_ERROR "initializer 'w' holds NaN at [0]");
}
END_TEST

START_TEST(checks_the_operand_of_each_call)
{
    ck_assert_str_eq(
        check_text("<ir_version: 10, opset_import: [\"\" : 21, \"f\" : 1]>\n"
                   "g (float[2] x) => (float[2] y) <float[2] v = {1, 2}, float[2] w = {1, 0}, "
                   "float[2] u = {3, 4}> "
                   "{ s = f.F(x, v) t = f.F(s, w) y = f.F(t, u) }\n"
                   "<domain: \"f\", opset_import: [\"\" : 21]> F (a, b) => (c) { c = Div(a, b) }",
                   NULL),
        "warning[division-by-zero] Div (output 'c') divides by initializer 'w', which holds 0 at "
        "[1]");
}
END_TEST

SUITE(rules)
{
    ADD_TABLE(fires_or_stays_silent, rows);
    tcase_add_test(tc, follows_a_weight_however_far);
    tcase_add_test(tc, spares_a_nan_that_a_function_slices_away);
    tcase_add_test(tc, follows_a_weight_into_a_function);
    tcase_add_test(tc, checks_the_operand_of_each_call);
}
