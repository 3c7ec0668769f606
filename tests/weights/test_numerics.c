/* The rules that rest on ranges. Each fault has a near miss beside it. */
#include "rows.h"

#define HALF "'targets': ['fp16']"
#define X(range) "'input_ranges': {'x': [" range "]}"
#define AXIS "int64[1] axis = {-1}"
#define Q(name, rest) "q = QuantizeLinear(" name ", " rest ") y = DequantizeLinear(q, " rest ")"

struct row {
    const char *params, *constants, *nodes;
    const char *want; /* How the one warning starts, or "" for none. */
};

static const struct row rows[] = {
    {HALF, "float c = {-1e9}", "y = Add(x, c)",
     "[target-fp16] initializer 'c' is -1e+09, which would overflow in float16"},
    {HALF, "float[2] c = {1, 1e-12}", "y = Div(x, c)",
     "[target-fp16] initializer 'c' holds 1e-12 at [1], which would become 0 in float16"},
    {HALF, "float[2] c = {1, 1e-12}", "y = Mul(x, c)", ""},
    {HALF, "float[2,2] dead = {1e-41, 2e-41, -1e-41, 1e-41}", "y = MatMul(x, dead)", ""},
    {HALF ", " X("0, 60000"), "float c = {2e-8}", "y = Mul(x, c)",
     "[target-fp16] initializer 'c' is 2e-08, which would become 0"},
    {HALF, "float low = {0}, float high = {3e38}", "y = Clip(x, low, high)", ""},
    {HALF ", " X("0, 300"), "", "y = Mul(x, x)",
     "[target-fp16] Mul (output 'y') reaches 90000 when the inputs are at their highest"},
    {HALF ", " X("0, 255"), "", "y = Mul(x, x)", ""},
    {HALF ", " X("0, 300"), "", "s = Mul(x, x) y = Tanh(s)", ""},
    {HALF ", " X("0, 300"), "float c = {200}", "l = Less(x, c) s = Mul(x, x) y = Where(l, s, x)",
     ""},
    {HALF ", " X("0, 300"), "", "s = Mul(x, x) y = Where(b, s, x)",
     "[target-fp16] Where (output 'y') reaches 90000"},
    {HALF ", " X("0, 200"), AXIS, "s = Mul(x, x) y = ReduceSum(s, axis)",
     "[target-fp16] ReduceSum (output 'y') reaches 80000"},
    {HALF ", " X("0, 200"), AXIS, "s = Mul(x, x) y = ReduceMean(s, axis)", ""},
    {HALF ", " X("-1, 1"), "float[2,2] w = {7, 1, -7, 1}", "l = MatMul(x, w) y = Exp(l)",
     "[target-fp16] Exp (output 'y') reaches 1.2026e+06 for some input in range"},
    /* The two halves cancel, which no enclosure sees. */
    {HALF ", " X("-10, 10"), "", "m = Neg(x) l = Add(x, m) y = Exp(l)", ""},
    {HALF ", " X("-30, 30"), AXIS, "m = ReduceMax(x, axis) l = Sub(x, m) y = Exp(l)", ""},
    {HALF ", " X("-30, 30"), "float one = {1}", "e = Exp(x) d = Add(e, one) y = Div(one, d)", ""},
    {HALF ", " X("-30, 30"), "float one = {1}", "e = Exp(x) d = Add(e, one) y = Log(d)",
     "[target-fp16] Exp (output 'e') reaches"},
    {HALF, "float[2,2] table = {400, 1, 2, 3}, " AXIS,
     "e = Gather(table, n) m = ReduceMean(e, axis) c = Sub(e, m) s = Mul(c, c) y = ReduceSum(s, "
     "axis)",
     "[target-fp16] ReduceSum (output 'y') reaches 79600.5"},
    {HALF, "float[2,2] table = {400, 399, 2, 3}, " AXIS,
     "e = Gather(table, n) m = ReduceMean(e, axis) c = Sub(e, m) y = Mul(c, c)", ""},
    {HALF, "float[2,2] table = {200, -200, 2, 3}",
     "e = Gather(table, n) t = Transpose<perm = [0, 2, 1]>(e) s = MatMul(e, t) y = Softmax(s)",
     "[target-fp16] MatMul (output 's') reaches 80000"},
    {HALF, "float e = {1e-12}", "s = Mul(x, x) t = Add(s, e) y = Log(t)",
     "[target-fp16] initializer 'e' is 1e-12, which would become 0 in float16"},
    {HALF, "float e = {1e-4}", "s = Mul(x, x) t = Add(s, e) y = Log(t)", ""},
    {HALF ", " X("0, 1"), "float m = {0.9999}, float one = {1}",
     "c = Min(x, m) d = Sub(one, c) y = Log(d)",
     "[target-fp16] initializer 'm' is 0.9999, which would become 1 in float16"},
    {HALF ", " X("-20, 20"), "", "s = Sigmoid(x) y = Log(s)", "[target-fp16] 's' would round to 0"},

    {"'input_ranges': {'h': [0, 300]}", "", "y = Mul(h, h)",
     "[fp16-overflow] Mul (output 'y') reaches 90000"},
    {NULL, "", "y = Mul(h, h)", ""},
    {NULL, "float16 z = {0}, float16 m = {64511}",
     "p = Where(b, z, m) s = Add(p, p) y = Softmax(s)",
     "[fp16-overflow] Add (output 's') reaches -131008"},
    {NULL, "float16 z = {0}, float16 m = {64511}", "p = Where(b, z, m) s = Add(p, p) y = Exp(s)",
     ""},
    {NULL, "float[2,2] w = {1, -1, 2, -2}, float c = {7e4}",
     "t = Tanh(x) p = Gemm(t, w, c) y = Cast<to = 10>(p)", "[fp16-overflow] Cast (output 'y')"},
    {NULL, "float[2,2] w = {1, -1, 2, -2}, float c = {6e4}",
     "t = Tanh(x) p = Gemm(t, w, c) y = Cast<to = 10>(p)", ""},
    {NULL, "float[2,2] w = {1, -1, 2, -2}, float c = {4e4}",
     "t = Tanh(x) p = Gemm<beta = 2.0>(t, w, c) y = Cast<to = 10>(p)",
     "[fp16-overflow] Cast (output 'y')"},
    {NULL, "float[2,2] w = {2e4, 3e4, 2e4, 3e4}",
     "t = Cosh(x) u = Add(t, t) p = MatMul(u, w) y = Cast<to = 10>(p)",
     "[fp16-overflow] Cast (output 'y')"},
    {NULL, "float[2,2] w = {1, -1, 2, -2}, float c = {300}",
     "t = Tanh(x) p = MatMul(t, w) s = Add(p, c) q = Mul(s, s) y = Cast<to = 10>(q)",
     "[fp16-overflow] Cast (output 'y')"},
    {NULL, "", "s = Exp(x) t = Cast<to = 10>(s) y = Cast<to = 1>(t)", "[lossy-round-trip]"},
    {"'input_ranges': {'n': [0, 4095]}", "", "p = Cast<to = 10>(n) y = Cos(p)",
     "[fp16-positions] Cast (output 'p') gives whole numbers up to 4095"},
    {"'input_ranges': {'n': [0, 2048]}", "", "p = Cast<to = 10>(n) y = Cos(p)", ""},
    {"'input_ranges': {'n': [0, 4095]}", "", "p = Cast<to = 10>(n) y = Mul(p, h)", ""},
    {HALF ", 'input_ranges': {'n': [0, 4095]}", "", "p = Cast<to = 1>(n) y = Cos(p)",
     "[fp16-positions]"},

    {X("0, 255"), "", "y = Acos(x)",
     "[out-of-domain] Acos (output 'y') gives NaN: 'x' is 255 when the inputs are at their "
     "highest"},
    {X("-1, 1"), "", "y = Acos(x)", ""},
    {NULL, "", "y = Sqrt(x)", ""},
    {NULL, "float c = {-1}", "e = Exp(x) m = Sub(c, e) y = Sqrt(m)",
     "[out-of-domain] Sqrt (output 'y') gives NaN: 'm' is at most -1 for every input in range"},
    {X("-1, 1"), "float p = {1.5}", "y = Pow(x, p)", "[out-of-domain] Pow (output 'y') gives NaN"},
    {X("-1, 1"), "float p = {3}", "y = Pow(x, p)", ""},
    {X("-1, 1"), "float z = {0}", "c = Greater(x, z) r = Sqrt(x) y = Where(c, r, z)", ""},
    {X("-1, 1"), "float z = {0}",
     "m = ReduceMin<keepdims = 0>(x) c = Greater(m, z) y = If(c) <then_branch = t () => "
     "(float[2,2] r) "
     "{ r = Sqrt(x) }, else_branch = e () => (float[2,2] i) { i = Identity(x) }>",
     ""},
    {X("0, 255"), "", "y = Log(x)", "[out-of-domain] Log (output 'y') gives no finite number"},
    {X("0, 255"), "float least = {-9}", "l = Log(x) y = Max(l, least)", ""},

    {NULL, "float s = {2.5}", "p = Sigmoid(x) j = Concat<axis = 0>(x, p) " Q("j", "s"),
     "[quant-collapsed] 'p' lies from 0 to 1, and scale 's' of 2.5 leaves it one value"},
    {NULL, "float s = {0.02}", "p = Sigmoid(x) j = Concat<axis = 0>(x, p) " Q("j", "s"), ""},
    {NULL, "float s = {2.5}", "p = Sigmoid(x) j = Add(x, p) " Q("j", "s"), ""},
    {NULL, "float s = {39.2}, uint8 z = {255}, float m = {-1e4}",
     "j = Where(b, x, m) q = QuantizeLinear(j, s, z) d = DequantizeLinear(q, s, z) y = Softmax(d)",
     "[quant-mask-scale] scale 's' is 39.2 to hold a mask of -1e+04"},
    {NULL, "float s = {39.2}, uint8 z = {255}, float m = {-1e4}",
     "j = Where(b, x, m) " Q("j", "s, z"), ""},
    {NULL, "float s = {0.04}", "l = LogSoftmax(x) " Q("l", "s"),
     "[quant-clipped] 'l' is at most 0"},
    {NULL, "float s = {0.04}, uint8 z = {255}", "l = LogSoftmax(x) " Q("l", "s, z"), ""},
    {X("-1, 1"), "float s = {0.004}", Q("x", "s"), "[quant-clipped] 'x' is from -1 to 1"},
    /* The zero point stands for a Relu. */
    {X("-1, 1"), "float s = {0.004}, float[2,2] w = {1, 2, 3, 4}", "m = MatMul(x, w) " Q("m", "s"),
     ""},
    {NULL, "float s = {0.1}, uint8 u = {3}, uint8 v = {4}",
     "q = QuantizeLinear(x, s, u) t = Transpose(q) y = DequantizeLinear(t, s, v)",
     "[quant-mismatch] DequantizeLinear (output 'y') reads 't' with zero point 4, but"},
    {NULL, "float s = {0.1}, float t = {0.10001}",
     "q = QuantizeLinear(x, s) y = DequantizeLinear(q, t)", ""},
    {NULL, "float s = {0.1}, float t = {0.4}, uint8 z = {0}, uint8[2,2] w = {1, 2, 3, 4}",
     "q = QuantizeLinear(x, s) m = QLinearMatMul(q, s, z, w, s, z, t, z) y = DequantizeLinear(m, "
     "s)",
     "[quant-mismatch] DequantizeLinear (output 'y') reads 'm' with scale 0.1, but QLinearMatMul"},
    {NULL, "int32[2] q = {5, -2147483648}, float s = {1e-11}", "y = DequantizeLinear(q, s)",
     "[quant-bias-saturated] quantised bias 'q' holds int32's limit at [1]"},
    {NULL, "int32[2] q = {5, -2000000000}, float s = {1e-11}", "y = DequantizeLinear(q, s)", ""},
    {NULL, "int8[2,3] q = {127, 0, 0, -90, 0, 0}, float s = {1}",
     "w = DequantizeLinear(q, s) y = MatMul(x, w)",
     "[quant-zeroed-channels] with one scale for all of 'q', 2 of its 3 channels are entirely 0"},
    {NULL, "int8[2,3] q = {127, 0, 0, -90, 0, 0}, float[3] s = {1, 2, 3}",
     "w = DequantizeLinear(q, s) y = MatMul(x, w)", ""},

    {NULL, "float[2,2] w = {3e11, -2e11, 1, 2}", "y = MatMul(x, w)",
     "[diverged-weights] initializer 'w' holds weights as large as 3e+11"},
    {NULL, "float[2,2] w = {0, -1e9, 0, 0}", "y = Add(x, w)", ""},
};

START_TEST(warns_only_with_proof_or_witness)
{
    const cJSON *result = check_nodes(rows[_i].constants, rows[_i].nodes, rows[_i].params);
    const char *lines = diagnostic_lines(result);

    ck_assert_msg(json_get_int(result, "warnings", -1) == (*rows[_i].want != '\0') &&
                      !json_get_int(result, "errors", -1),
                  "%s", json_line(result));
    assert_contains(lines, rows[_i].want);
}
END_TEST

/* Of five channels with 64 terms, three are 0. The other two are strong, or faint. */
START_TEST(dead_channels_of_a_wide_layer_are_not_lost_ones)
{
    struct buffer codes = {.arena = test_arena()};

    for (int i = 0; i < 64; i++)
        buffer_printf(&codes, "%s0, 0, %d, 0, %d", i ? ", " : "", _i ? i % 8 == 0 : 90,
                      _i ? 40 * !i : 127 - i);

    const char *lines = check_text(
        model_at(21, formatted(
                         "g (float[1,64] x) => (float[1,5] y) <int8[64,5] q = {%s}, float s = {1}> "
                         "{ w = DequantizeLinear(q, s) y = MatMul(x, w) }",
                         codes.data)),
        NULL);
    ck_assert_int_eq(strstr(lines, "quant-zeroed-channels") != NULL, _i);
}
END_TEST

static const char *plan_of(const char *params, const char *constants, const char *nodes)
{
    return json_line(json_get(check_nodes(constants, nodes, params), "fp16"));
}

START_TEST(lists_what_to_keep_and_what_is_open)
{
    ck_assert_str_eq(
        plan_of(HALF, "float e = {1e-6}, float[2,2] w = {1, 2, 3, 4}, " AXIS,
                "[a] s = Mul(x, x) [b] m = ReduceMean(s, axis) [c] t = Add(m, e) "
                "[d] r = Sqrt(t) [e] u = Div(x, r) [f] v = MatMul(u, w) [g] y = Add(v, x)"),
        "{'keep_in_float':['a','b','c','d','e'],'proved':1,'observed':0,'open':1,"
        "'first_open':['y']}");
    ck_assert_str_eq(
        check_text(model_at(21, "g (float[2] x) => (float[2] y) { s = Exp(x) y = Log(s) }"), HALF),
        "note[target-fp16] the other tensors fit in float16 if 2 nodes stay in float");
}
END_TEST

static const char *const deep = "g (float[2] x) => (float[2] y) { [a] t = Neg(x) [b] y = Abs(t) }";

static const char *observed(const char *tensors)
{
    const char *fingerprint =
        json_get_text(call_text("info", model_at(21, deep), NULL), "fingerprint");

    return formatted(HALF ", 'ranges': {'format': 1, 'fingerprint': '%s', 'tensors': {%s}}",
                     fingerprint, tensors);
}

START_TEST(observations_settle_what_was_open)
{
    const char *model = model_at(21, deep);

    ck_assert_str_eq(check_text(model, HALF),
                     "note[target-fp16] whether 2 of 2 tensors fit in float16 depends on the data");
    ck_assert_str_eq(check_text(model, observed("'x': {'min': -3, 'max': 4}")), "");
    assert_contains(
        check_text(model, observed("'t': {'min': -3, 'max': 1e5}, 'y': {'min': 0, 'max': 1e5}")),
        "warning[target-fp16] Neg 'a' reaches 100000");
}
END_TEST

START_TEST(refuses_ranges_that_do_not_belong)
{
    const char *other = model_at(21, "g (float[2] x) => (float[2] y) { y = Abs(x) }");

    assert_contains(json_line(call_text("check", other, observed(""))),
                    "observed on another model");
    assert_contains(json_line(call_text("check", other, "'ranges': {'format': 2}")),
                    "only format 1");
    assert_contains(json_line(call_text("check", other, "'ranges': 'none.json'")), "no such file");
    assert_contains(json_line(call_text("check", other, "'input_ranges': {'z': [0, 1]}")),
                    "no such input");
    assert_contains(json_line(call_text("check", other, X("1, 0"))), "expected [lowest, highest]");
}
END_TEST

START_TEST(takes_a_range_from_the_option_or_the_contract)
{
    write_text("m.onnxtxt", model_at(21, "g (float[2] x) => (float[2] y) { y = Asin(x) }"));
    assert_contains(run_shell("onnxlint-client check m.onnxtxt --input-range x=-2.5..1").out,
                    "'x' is -2.5");
    assert_contains(run_shell("onnxlint-client check m.onnxtxt --input-range x=1").err,
                    "NAME=0..255");
    write_text(".onnxlint.json", "{\"contract\": {\"inputs\": {\"*\": {\"range\": [0, 9]}}}}");
    assert_contains(run_shell("onnxlint-client check m.onnxtxt").out, "'x' is 9");
    assert_lacks(run_shell("onnxlint-client check m.onnxtxt --input-range x=0..1").out,
                 "out-of-domain");
}
END_TEST

START_TEST(judges_each_call_by_its_own_operands)
{
    const char *lines = check_text(
        "<ir_version: 10, opset_import: [\"\" : 21, \"f\" : 1]>\n"
        "g (float[2] x) => (float[2] y, float[2] z) { s = Abs(x) y = f.F(s) z = f.F(x) }\n"
        "<domain: \"f\", opset_import: [\"\" : 21]> F (a) => (c) { c = Sqrt(a) }",
        X("-4, 4"));

    ck_assert_str_eq(lines,
                     "warning[out-of-domain] Sqrt (output 'c') gives NaN: 'a' is -4 when the "
                     "inputs are at their lowest");
}
END_TEST

SUITE(numerics)
{
    tcase_add_loop_test(tc, dead_channels_of_a_wide_layer_are_not_lost_ones, 0, 2);
    ADD_TABLE(warns_only_with_proof_or_witness, rows);
    tcase_add_test(tc, lists_what_to_keep_and_what_is_open);
    tcase_add_test(tc, observations_settle_what_was_open);
    tcase_add_test(tc, refuses_ranges_that_do_not_belong);
    tcase_add_test(tc, takes_a_range_from_the_option_or_the_contract);
    tcase_add_test(tc, judges_each_call_by_its_own_operands);
}
