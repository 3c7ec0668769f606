#include "harness.h"

/* "MACs, element ops" of a whole model. */
static const char *work_of(const char *inputs, const char *nodes)
{
    const char *model = formatted(
        "<ir_version: 11, opset_import: [\"\" : 27, \"com.microsoft\" : 1, \"ai.onnx.ml\" : 3]>\n"
        "g (%s) => (y) { %s }",
        inputs, nodes);
    const cJSON *result = call_text("profile", model, NULL), *total = json_get(result, "total");

    ck_assert_str_eq(diagnostic_lines(result), "");
    ck_assert_str_eq(json_line(json_get(result, "uncounted")), "[]");
    return formatted("%s, %s", json_line(json_get(total, "macs")),
                     json_line(json_get(total, "element_ops")));
}

static const struct {
    const char *inputs, *nodes, *want;
} cases[] = {
    {"float[1,3,16,16] x, float[8,3,3,3] w, float[8] b", "y = Conv<pads=[1,1,1,1]>(x, w, b)",
     "55296, 2048"},
    {"float[N,8,L] x, float[8,1,3] w", "y = Conv<group=8, pads=[1,1]>(x, w)", "'24*N*L', 0"},
    {"float[1,4,5] x, float[4,3,2] w", "y = ConvTranspose<strides=[2]>(x, w)", "120, 0"},
    {"uint8[1,3,8] x, float s, uint8 z, uint8[4,3,3] w", "y = QLinearConv(x, s, z, w, s, z, s, z)",
     "216, 0"},
    {"float[1,3,8] x, float[4,3,3] w, float[4] b",
     "y = com.microsoft.FusedConv<activation=\"Relu\">(x, w, b)", "216, 48"},
    {"float[8,1] a, float[8,10] b, float[10] c", "y = Gemm<transA=1>(a, b, c)", "80, 10"},
    {"float[2,3,4] a, float[4,5] b", "y = MatMul(a, b)", "120, 0"},
    {"float[3,4] a, float[4] b", "y = MatMul(a, b)", "12, 0"},
    {"float[2,32] a, uint8[6,2,8] b, float[12] s",
     "y = com.microsoft.MatMulNBits<K=32, N=6, block_size=16>(a, b, s)", "384, 0"},
    {"float[2,3,4] a, float[2,4,5] b", "y = Einsum<equation=\"...ij,...jk\">(a, b)", "120, 0"},
    {"float[3] a, float[4] b", "y = Einsum<equation=\"i,j\">(a, b)", "0, 12"},
    {"float[2,3] a, float[3,4] b, float[4,5] c", "y = Einsum<equation=\"ij,jk,kl\">(a, b, c)",
     "64, 0"},
    {"float[5,2,3] x, float[1,16,3] w, float[1,16,4] r", "y = LSTM(x, w, r)", "1120, 320"},
    {"float[1,4,3,8] q, float[1,2,5,8] k, float[1,2,5,6] v", "y = Attention(q, k, v)", "840, 300"},
    {"float[1,3,8] q, float[1,2,7,4] p",
     "y = Attention<q_num_heads=2, kv_num_heads=2>(q, q, q, \"\", p, p)", "480, 300"},
    {"float[1,3,8] x, float[8,24] w", "y = com.microsoft.Attention<num_heads=2>(x, w)", "720, 162"},
    {"float[1,3,8] q, float[1,5,8] k", "y = com.microsoft.MultiHeadAttention<num_heads=2>(q, k, k)",
     "240, 150"},
    {"float[1,1,64] q, float[1,1,99,16] p, int32[1] l",
     "t = Constant<value=int32{10}>()\n"
     "y, a, b = com.microsoft.GroupQueryAttention<num_heads=2, kv_num_heads=1>(q, \"\", \"\", p, "
     "p, l, t)",
     "640, 100"},
    {"float[1,3,8] q",
     "y, s = LinearAttention<q_num_heads=2, kv_num_heads=2, update_rule=\"linear\">(q, q, q)",
     "192, 0"},
    {"float[6,8] x, float[6,4] r, float[4,5,8] u, float[4,8,5] d",
     "y = com.microsoft.MoE<k=2>(x, r, u, \"\", d)", "960, 0"},
    {"float[5,2] x", "y = ai.onnx.ml.LinearRegressor<coefficients=[1.0,2.0], intercepts=[0.0]>(x)",
     "10, 5"},
    {"float[2,3] a, float[3] b", "s = Add(a, b)\ny = Sum(s, a, a)", "0, 18"},
    {"float[2,3] x", "t = Transpose(x)\ny = Softmax(t)", "0, 30"},
    {"float[2,3] x", "y = ReduceSum(x)", "0, 6"},
    {"float[1,1,4,4,4] x", "y = MaxPool<kernel_shape=[2,2,2], strides=[2,2,2]>(x)", "0, 64"},
    {"float[1,1,2,2] x",
     "s = Constant<value_ints=[1,1,4,4]>()\ny = Resize<mode=\"linear\">(x, \"\", \"\", s)",
     "0, 64"},
    {"float[1,1,2,2] x, float[1,3,3,2] g", "y = GridSample<mode=\"cubic\">(x, g)", "0, 144"},
};

START_TEST(work_follows_from_shapes)
{
    ck_assert_str_eq(work_of(cases[_i].inputs, cases[_i].nodes), cases[_i].want);
}
END_TEST

SUITE(work)
{
    ADD_TABLE(work_follows_from_shapes, cases);
}
