/* Simple rules that are enough, ranges that are proved, and what plain `check` keeps quiet. */
#include "base/limits.h"
#include "lint_case.h"

#define IMAGE "g (float[batch,1,h,w] x) => (float[?,?,?] y) "
/* Windows of 4 by 4 after a stride of 2, as an exporter writes them. */
#define WINDOWS                                                                                    \
    IMAGE "<int64[3] to = {0, -1, 16}> { p = MaxPool<kernel_shape = [1,1], strides = [2,2]>(x) "   \
          "y = Reshape(p, to) }"

/* A table of positions for 64 patches. */
static const char *patches(void)
{
    return model_at(17, "g (float[1,1,h,w] x, float[1,64] table) => (float[] y) "
                        "<float[4] twice = {1, 1, 2, 2}> {"
                        "u = MaxPool<kernel_shape = [1,1], strides = [2,2]>(x) "
                        "d = Resize(u, , twice) s = Add(x, d) "
                        "p = MaxPool<kernel_shape = [8,8], strides = [8,8]>(s) f = Flatten(p) "
                        "y = Concat<axis = 0>(f, table) }");
}

START_TEST(a_simple_rule_stands_for_algebra)
{
    const char *model = model_at(17, WINDOWS);
    const cJSON *result = call_text("sizes", model, NULL);
    int64_t h = json_get_int(json_at(result, "symbols.1.enough"), "multiple_of", 0);
    int64_t w = json_get_int(json_at(result, "symbols.2.enough"), "multiple_of", 0);

    ck_assert_int_eq(h * w, 64);
    ck_assert_int_eq(cJSON_GetArraySize(json_get(result, "constraints")), 1);
    for (int64_t k = 1; k < 6; k++)
        assert_lacks(check_text(model, formatted("'dims': {'h': %d, 'w': %d}", (int)(k * h),
                                                 (int)((7 - k) * w))),
                     "error");
    assert_contains(json_line(call_text("check", model, "'dims': {'h': 21, 'w': 21}")),
                    "Try h 24 and w 24.");
}
END_TEST

START_TEST(always_is_not_said_above_a_constraint)
{
    assert_lacks(json_line(call_text("sizes", patches(), NULL)), "always");
    assert_lacks(json_line(call_text("check", patches(), NULL)), "always");
}
END_TEST

START_TEST(a_suggestion_keeps_the_proportions)
{
    assert_contains(json_line(call_text("check", patches(), "'dims': {'h': 640, 'w': 640}")),
                    "Try h 64 and w 64.");
    assert_contains(json_line(call_text("check", patches(), "'dims': {'h': 200, 'w': 800}")),
                    "Try h 32 and w 128.");
}
END_TEST

#define CACHE                                                                                      \
    "g (float[seq] a, float[past] b, float[total] m) => (float[] y) { c = Concat<axis = 0>(a, b) " \
    "y = MatMul(c, m) }"
/* Fails where the lengths sum to 1000, which is at no corner of the ranges below. */
#define HOLE                                                                                       \
    "g (float[a] p, float[b] q) => (float[] y) <int64[1] k = {1000}, int64 zero = {0}> {"          \
    "c = Concat<axis = 0>(p, q) s = Shape(c) d = Sub(s, k) n = Abs(d) o = ConstantOfShape(n) "     \
    "y = Gather(o, zero) }"
#define ROUNDED                                                                                    \
    "g (float[1,1,h,w] x) => (float[] y) <int64 two = {2}, int64 three = {3}, float k = {100}, "   \
    "int64[1] front = {0}, int64 zero = {0}> { s = Shape(x) a = Gather(s, two) "                   \
    "b = Gather(s, three) fa = Cast<to = 1>(a) fb = Cast<to = 1>(b) r = Div(k, fb) "               \
    "m = Mul(fa, r) f = Floor(m) n = Cast<to = 7>(f) l = Unsqueeze(n, front) "                     \
    "o = ConstantOfShape(l) y = Gather(o, zero) }"

static const struct {
    const char *model, *dims, *want;
} ranges[] = {
    {CACHE, "'seq': [1, 512]", ""},
    {CACHE, "'seq': [1, 512], 'past': [1, 512]", ""},
    {HOLE, "'a': [1, 400], 'b': [1, 400]", ""},
    {HOLE, "'a': [1, 700], 'b': [1, 700]", "error[size-range] the range fails at a "},
    {ROUNDED, "'h': [1, 2000], 'w': [1, 2000]",
     "error[size-range] the range fails at h 1 and w 2000"},
    {ROUNDED, "'h': [100, 200], 'w': [100, 200]", ""},
    {"g (float[n] x, float[] z) => (float[?] y) { y = Add(x, z) }", "'n': [1, 8]",
     "warning[size-range] the range is not proved"},
};

START_TEST(a_range_is_proved_or_says_that_it_is_not)
{
    const char *got =
        check_text(model_at(17, ranges[_i].model),
                   formatted("'select': ['size-range'], 'dims': {%s}", ranges[_i].dims));

    if (*ranges[_i].want)
        assert_contains(got, ranges[_i].want);
    else
        ck_assert_str_eq(got, "");
}
END_TEST

#define REFLECT(size)                                                                              \
    "g (float[1," size "] x) => (float[1,?] y) <int64[4] pads = {0, 40, 0, 8}> {"                  \
    "y = Pad<mode = \"reflect\">(x, pads) }"

static const struct lint_case notes[] = {
    {17,
     "g (float[seq] a, float[past] b, float[total] m) => (float[?] y) {"
     "c = Concat<axis = 0>(a, b) y = Add(c, m) }",
     "", NULL},
    {17, "g (float[1,1,n] x, float[1,1,7] w) => (float[1,1,?] y) { y = Conv(x, w) }", "", NULL},
    {17, "g (float[1,c,8] x, float[1,3,1] w) => (float[1,1,8] y) { y = Conv(x, w) }",
     "note[size-constraint] not every size works; c: only 3", "the channels of a convolution"},
    {17, REFLECT("n"), "note[size-constraint] not every size works; n: at least 41", NULL},
    {17, REFLECT("41"), "", NULL},
    {17, REFLECT("40"),
     "warning[window-too-large] a reflection of 40 needs a longer axis, but axis 1 of data [1,40] "
     "is 40",
     NULL},
    {17,
     "g (float[n] x) => (float[?,2] y) <int64[1] s = {0}, int64[1] e = {1000000000}, int64[2] to = "
     "{-1, 2}> { c = Slice(x, s, e) y = Reshape(c, to) }",
     "note[size-constraint] not every size works; n: multiples of 2", NULL},
};

START_TEST(plain_check_notes_only_what_is_news)
{
    assert_lint_case(&notes[_i], NULL);
}
END_TEST

START_TEST(grouped_attention_allows_decoding)
{
    const char *model =
        "<ir_version: 8, opset_import: [\"\" : 17, \"com.microsoft\" : 1]>"
        "g (float[b,seq,32] q, float[b,seq,16] k, float[b,1,past,16] c, int32[b] lengths, "
        "float[total] mask) => (float[] y) { s = Size(mask) t = Cast<to = 6>(s) y, nk, nv = "
        "com.microsoft.GroupQueryAttention<num_heads = 2, kv_num_heads = 1>(q, k, k, c, c, "
        "lengths, t) }";
    const char *constraints = json_line(json_get(call_text("sizes", model, NULL), "constraints"));

    assert_contains(constraints, "total >= seq");
    assert_lacks(constraints, "'rule'");
    assert_contains(check_text(model, "'dims': {'seq': 8, 'total': 4}"), "error[shape-mismatch]");
}
END_TEST

START_TEST(an_unrolled_loop_leaves_nothing_unknown)
{
    const char *model = model_at(
        17, "g (float[n] x) => (float[] y) <int64 two = {2}, bool go = {1}, int64[1] front = {0}> {"
            "y = Loop(two, go, x) <body = b (int64 i, bool c, float[] v) => (bool d, float[] u) {"
            "d = Identity(c) u = Unsqueeze(v, front) }> }");

    ck_assert(json_get_bool(call_text("sizes", model, NULL), "complete"));
}
END_TEST

START_TEST(conditions_past_the_limit_are_unknown)
{
    struct buffer text = {.arena = test_arena()};

    buffer_puts(&text, "g (float[1,1,n] x) => (float[1,1,?] y0) {");
    for (int i = 0; i < LIMIT_CONDITIONS + 10; i++)
        buffer_printf(&text, " y%d = MaxPool<kernel_shape = [%d]>(x)", i, i + 3);
    buffer_puts(&text, "}");
    assert_contains(json_line(call_text("sizes", model_at(17, buffer_text(&text)), NULL)),
                    "'complete':false");
}
END_TEST

SUITE(simple)
{
    tcase_add_test(tc, conditions_past_the_limit_are_unknown);
    tcase_add_test(tc, a_simple_rule_stands_for_algebra);
    tcase_add_test(tc, always_is_not_said_above_a_constraint);
    tcase_add_test(tc, a_suggestion_keeps_the_proportions);
    ADD_TABLE(a_range_is_proved_or_says_that_it_is_not, ranges);
    ADD_TABLE(plain_check_notes_only_what_is_news, notes);
    tcase_add_test(tc, grouped_attention_allows_decoding);
    tcase_add_test(tc, an_unrolled_loop_leaves_nothing_unknown);
}
