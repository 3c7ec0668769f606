/* Forms that an operator's definition forbids, each beside the nearest that it allows. */
#include "harness.h"

#define RANK(name, rank, expected)                                                                 \
    "error[input-rank] " name " has rank " #rank ", expected " expected

static const struct shape_case ranks_cases[] = {
    {18, "float[2,3] x, int64 a = {1}", "y = ReduceSum(x, a)", RANK("axes", 0, "1")},
    {18, "float[2,1] x, int64 a = {1}", "y = Squeeze(x, a)", RANK("axes", 0, "1")},
    {18, "float[2] x, int64 a = {1}", "y = Unsqueeze(x, a)", "float[2,1]"},
    {18, "float[4] x, int64 a = {1}, int64[1] b = {2}", "y = Slice(x, a, b)",
     RANK("starts", 0, "1")},
    {18, "int64 n = {2}", "y = ConstantOfShape(n)", RANK("input", 0, "1")},
    {18, "float[4] x, int64 k = {2}", "y, i = TopK(x, k)", RANK("K", 0, "1")},
    {18, "int64 a = {0}, int64 b = {4}, int64[1] d = {2}", "y = Range(a, b, d)",
     RANK("delta", 1, "0")},
    {18, "int64 a = {0}, int64[1] b, int64 d = {2}", "y = Range(a, b, d)", "int64[n0]"},
    {18, "int64 a = {0}, int64[1,1] b, int64 d = {2}", "y = Range(a, b, d)",
     RANK("limit", 2, "0 or 1")},
    {18, "int64[1] n = {4}", "y = HannWindow(n)", RANK("size", 1, "0")},
    {18, "float[2] x, float[1] r", "y = Dropout(x, r)", RANK("ratio", 1, "0")},
    {18, "int64 i, int64 n = {3}, float[2] v", "y = OneHot(i, n, v)",
     RANK("indices", 0, "at least 1")},
    {18, "int64[2] i, int64 n = {3}, float[1,2] v", "y = OneHot(i, n, v)", RANK("values", 2, "1")},
    {18, "float[2,2] x, int64[2,1] s = {4, 6}", "y = Resize(x, \"\", \"\", s)", "float[4,6]"},
    {9, "float[2,2] x, float[1,2] s = {2, 3}", "y = Upsample(x, s)", "float[4,6]"},
    {18, "uint8[2] a, float s, uint8[1] z", "y = com.microsoft.QLinearAdd(a, s, z, a, s, z, s, z)",
     RANK("A_zero_point", 1, "0")},
};

static const struct shape_case values_cases[] = {
    {18, "int32[3] x, int32[3] d = {-1, 0, 2}", "y = Mod(x, d)",
     "error[input-value] B holds 0, and an integer cannot be divided by that"},
    {18, "int32[0] x, int32 d = {0}", "y = Div(x, d)", "int32[0]"},
    {18, "float[3] x, float d = {0}", "y = Div(x, d)", "float[3]"},
    {18, "int64 n = {0}", "y = HannWindow(n)", "error[input-value] size is 0, expected at least 1"},
    {18, "float[2,3] x, int64[2] t = {0, 3}", "y = SoftmaxCrossEntropyLoss(x, t)",
     "error[index-out-of-range] labels holds 3, which is none of the 3 classes of scores [2,3]"},
    {18, "float[2,3] x, int64[2] t = {0, -100}",
     "y = SoftmaxCrossEntropyLoss<ignore_index=-100>(x, t)", "float[]"},
    {18, "float[1,1,2] x, int64[1,1,2] i = {0, 3}", "y = MaxUnpool<kernel_shape=[2]>(x, i)",
     "error[index-out-of-range] I holds 3, expected 0 to 2"},
};

static const struct shape_case contradictions_cases[] = {
    {23, "float[1,2,3,4] q", "y = Attention<q_num_heads=4>(q, q, q)",
     "error[shape-mismatch] q_num_heads is 4, but Q [1,2,3,4] has 2 heads"},
    {23, "float[1,2,3,4] q", "y = Attention<q_num_heads=2>(q, q, q)", "float[1,2,3,4]"},
    {23, "float[1,2,3,8] x, float[1,3,4] c", "y = RotaryEmbedding<rotary_embedding_dim=4>(x, c, c)",
     "error[parameter-shape] the last axis of cos_cache [1,3,4] is 4, expected half of the 4 "
     "rotated features of X [1,2,3,8]"},
    {18, "float[2,2] x, float[2] s = {2, 2}",
     "y = Resize<keep_aspect_ratio_policy=\"not_larger\">(x, \"\", s)",
     "error[resize-arguments] keep_aspect_ratio_policy is 'not_larger', which applies to sizes and "
     "not to scales"},
    {18, "float[2,2] x, int64[2] s = {4, 4}",
     "y = Resize<coordinate_transformation_mode=\"tf_crop_and_resize\">(x, \"\", \"\", s)",
     "float[4,4]"},
    {18, "float[1,1,4] x", "y = Conv<strides: ints = []>(x, x)",
     "error[attribute-value] strides is empty, expected a value for each axis"},
    {18, "uint8[2,2] a, float s, uint8 z, uint8[2] r", "y = QLinearMatMul(a, s, z, a, s, z, s, r)",
     "error[quant-param-shape] y_zero_point has shape [2], expected 1 element"},
    {18, "uint8[4,2,3] a, uint8[4,3,5] b, uint8[4,1,5] z", "y = MatMulInteger(a, b, \"\", z)",
     "int32[4,2,5]"},
    {18, "uint8[4,2,3] a, uint8[4,3,5] b, uint8[5] z", "y = MatMulInteger(a, b, \"\", z)",
     "error[quant-param-shape] b_zero_point has shape [5], expected [4,1,5] for B [4,3,5]"},
    {18, "float[2,3,8] q, int32[1,3] m",
     "y = com.microsoft.MultiHeadAttention<num_heads=2>(q, q, q, \"\", m)",
     "error[shape-mismatch] key_padding_mask has shape [1,3], expected [2,3] for query [2,3,8]"},
};

#define LOOP(condition, item)                                                                      \
    "y = Loop<body = b (int64 i, " condition " c) => (bool d, " item " e) { "                      \
    "d = Identity(t) e = Relu(x) }>(n, go)"
#define SCAN(state)                                                                                \
    "Scan<num_scan_inputs=1, body = b (float[2] s, float[2] e) => (float[2] r) { r = Add(s, e) "   \
    "}>(" state ", x)"

static const struct shape_case bodies_cases[] = {
    {18, "float[2] x, int64 n, bool go, bool t = {1}", LOOP("bool", "float[2]"), "float[n0,2]"},
    {18, "float[2] x, int64 n, bool go, bool t = {1}", LOOP("bool", "float[]"), "float[...]"},
    {18, "float[2] x, int64 n = {3}, bool go = {1}, bool t = {1}", LOOP("bool", "float[]"),
     "float[3,2]"},
    {18, "float[2] x, int64 n, bool[1] go, bool t = {1}", LOOP("bool", "float[2]"),
     "error[shape-mismatch] the body declares input 'c' as bool[], but Loop passes it bool[1]"},
    {18, "float[1] a, float[3,2] x", "y = " SCAN("a"),
     "error[shape-mismatch] the body declares input 's' as float[2], but Scan passes it float[1]"},
    {18, "float[3,2] x", "y = " SCAN("\"\""),
     "error[operator-arguments] input 0 of Scan is empty, but the body needs a value for it"},
};

START_TEST(ranks)
{
    assert_shape_case(&ranks_cases[_i]);
}
END_TEST

START_TEST(values)
{
    assert_shape_case(&values_cases[_i]);
}
END_TEST

START_TEST(contradictions)
{
    assert_shape_case(&contradictions_cases[_i]);
}
END_TEST

START_TEST(bodies)
{
    assert_shape_case(&bodies_cases[_i]);
}
END_TEST

SUITE(definitions)
{
    ADD_TABLE(ranks, ranks_cases);
    ADD_TABLE(values, values_cases);
    ADD_TABLE(contradictions, contradictions_cases);
    ADD_TABLE(bodies, bodies_cases);
}
