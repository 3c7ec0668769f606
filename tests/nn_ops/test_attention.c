#include "harness.h"

static const struct shape_case attends_cases[] = {
    {23, "float[N,4,S,8] q, float[N,2,S,8] k, float[N,2,S,6] v", "y = Attention(q, k, v)",
     "float[N,4,S,6]"},
    {23, "float[N,S,32] q, float[N,S,16] k, float[N,2,P,8] p",
     "y, a, b, c = Attention<q_num_heads=4, kv_num_heads=2>(q, k, k, \"\", p, p)",
     "float[N,S,32], float[N,2,P+S,8], float[N,2,P+S,8], float[N,4,S,P+S]"},
    {24, "float[1,2,5,8] q, bool[5,3] m", "y = Attention(q, q, q, m)", "float[1,2,5,8]"},
    {23, "float[1,2,5,8] q, bool[4,5] m", "y = Attention(q, q, q, m)",
     "error[broadcast] attn_mask has shape [4,5], which does not broadcast to [1,2,5,5]"},
    {23, "float[1,3,5,8] q, float[1,2,5,8] k", "y = Attention(q, k, k)",
     "error[shape-mismatch] Q [1,3,5,8] has 3 heads, expected a multiple of the 2 of K [1,2,5,8]"},
    {23, "float[1,2,5,8] q, float[1,2,5,4] k", "y = Attention(q, k, k)",
     "error[shape-mismatch] Q [1,2,5,8] and K [1,2,5,4] differ in head size: 8 and 4"},
    {23, "float[1,5,8] q", "y = Attention(q, q, q)",
     "error[input-rank] Q [1,5,8] has rank 3, so q_num_heads must be given"},
    {23, "float[1,2,5,8] q", "y = Attention(q, q, q, \"\", q)",
     "error[operator-arguments] past_key is given without past_value"},
    {23, "float[N,4,S,8] q, float[N,2,L,8] k",
     "y = ai.onnx.preview.FlexAttention<score_mod = m (s) => (t) { t = Relu(s) }>(q, k, k)",
     "float[N,4,S,8]"},
    {23, "float[1,2,3,8] q",
     "y = ai.onnx.preview.FlexAttention<score_mod = m (s) => (t) { t = Flatten(s) }>(q, q, q)",
     "error[shape-mismatch] score_mod returns float[1,18], expected float[1,2,3,3] like its input"},
    {27, "float[N,T,16] q, float[N,T,8] k, float[N,T,6] v",
     "y, s = LinearAttention<q_num_heads=4, kv_num_heads=2, update_rule=\"linear\">(q, k, v)",
     "float[N,T,12], float[N,2,4,3]"},
    {27, "float[1,3,8] q", "y, s = LinearAttention<q_num_heads=2, kv_num_heads=2>(q, q, q)",
     "error[operator-arguments] update_rule 'gated_delta' needs the input decay"},
    {27, "float[1,3,8] q, float[1,3,5] d",
     "y, s = LinearAttention<q_num_heads=2, kv_num_heads=2, update_rule=\"gated\">(q, q, q, \"\", "
     "d)",
     "error[shape-mismatch] the last axis of decay [1,3,5] is 5, expected 2 or 8"},
};

START_TEST(attends)
{
    assert_shape_case(&attends_cases[_i]);
}
END_TEST

static const struct shape_case rotates_cases[] = {
    {23, "float[N,2,S,8] x, float[64,4] c, int64[N,S] p", "y = RotaryEmbedding(x, c, c, p)",
     "float[N,2,S,8]"},
    {23, "float[1,2,3,8] x, float[1,3,3] c", "y = RotaryEmbedding(x, c, c)",
     "error[parameter-shape] the last axis of cos_cache [1,3,3] is 3, expected half of the 8 "
     "rotated features of X [1,2,3,8]"},
    {23, "float[1,2,2,8] x, float[64,4] c, int64[1,2] p = {63, 64}",
     "y = RotaryEmbedding(x, c, c, p)",
     "error[index-out-of-range] position_ids holds 64, expected 0 to 63 for cos_cache [64,4]"},
    {13, "float[N,S,16] x, float[64,4] c, int64[N,S] p",
     "y = com.microsoft.RotaryEmbedding(x, p, c, c)", "float[N,S,16] if S <= 64"},
};

START_TEST(rotates)
{
    assert_shape_case(&rotates_cases[_i]);
}
END_TEST

static const struct shape_case attends_as_the_runtime_does_cases[] = {
    {13, "float[N,S,8] x, float[8,24] w, float[24] b, float[2,N,2,P,4] p",
     "y, c = com.microsoft.Attention<num_heads=2>(x, w, b, \"\", p)",
     "float[N,S,8], float[2,N,2,P+S,4]"},
    {13, "float[N,S,8] x, float[8,20] w",
     "y = com.microsoft.Attention<num_heads=2, qkv_hidden_sizes=[4,4,12]>(x, w)", "float[N,S,12]"},
    {13, "float[1,5,8] x, float[6,24] w", "y = com.microsoft.Attention<num_heads=2>(x, w)",
     "error[parameter-shape] weights has shape [6,24], expected [8,24] for input [1,5,8]"},
    {13, "float[1,5,8] x, float[8,24] w", "y = com.microsoft.Attention<num_heads=3>(x, w)",
     "error[parameter-shape] weights [8,24] projects to a size of 8, expected a multiple of "
     "num_heads (3)"},
    {13, "float[1,5,8] x, float[8,24] w, int32[1,4] m",
     "y = com.microsoft.Attention<num_heads=2>(x, w, \"\", m)",
     "error[shape-mismatch] mask_index has shape [1,4], which does not broadcast to [1,5]"},
    {13, "uint8[N,S,8] x, int8[8,24] w, float[24] b, float s",
     "y = com.microsoft.QAttention<num_heads=2>(x, w, b, s, s)", "float[N,S,8]"},
    {13, "float[N,S,8] q, float[N,L,8] k, float[N,L,12] v",
     "y, a, b = com.microsoft.MultiHeadAttention<num_heads=2>(q, k, v)",
     "float[N,S,12], float[N,2,L,4], float[N,2,L,6]"},
    {13, "float[N,S,2,3,4] q", "y = com.microsoft.MultiHeadAttention<num_heads=2>(q)",
     "float[N,S,8]"},
    {13, "float[N,S,8] q, float[N,L,2,2,4] k",
     "y = com.microsoft.MultiHeadAttention<num_heads=2>(q, k)", "float[N,S,8]"},
    {13, "float[1,S,64] q, float[1,1,9,16] p, int32[1] l, int32 t = {12}",
     "y, a, b = com.microsoft.GroupQueryAttention<num_heads=2, kv_num_heads=1>(q, \"\", \"\", p, "
     "p, l, t)",
     "float[1,S,32], float[1,1,12,16], float[1,1,12,16] if S <= 12"},
    {13, "float[1,1,32] q, float[1,1,16] k, float[1,1,99,16] p, int32[1] l, int32 t = {12}",
     "y, a, b = com.microsoft.GroupQueryAttention<num_heads=2, kv_num_heads=1>(q, k, k, p, p, l, "
     "t)",
     "float[1,1,32], float[1,1,99,16], float[1,1,99,16]"},
    {13, "float[1,0,64] q, int32[1] l, int32 t = {12}",
     "y, a, b = com.microsoft.GroupQueryAttention<num_heads=2, kv_num_heads=1>(q, \"\", \"\", "
     "\"\", \"\", l, t)",
     "error[shape-mismatch] query [1,0,64] adds no token"},
    {13, "float[1,1,64] q, int32[1] l, int32 t = {12}, float[8,8] c",
     "y, a, b = com.microsoft.GroupQueryAttention<num_heads=2, kv_num_heads=1>(q, \"\", \"\", "
     "\"\", \"\", l, t, c, c)",
     "error[index-out-of-range] total_sequence_length is 12, but cos_cache [8,8] covers 8 "
     "positions"},
    {13, "float[1,1,64] q, int32[1] l, int32 t",
     "y, a, b = com.microsoft.GroupQueryAttention<num_heads=3, kv_num_heads=2>(q, \"\", \"\", "
     "\"\", \"\", l, t)",
     "error[attribute-value] num_heads is 3, expected a multiple of kv_num_heads (2)"},
    {13, "float[2,3,64] q, int32[2] l, int32 t = {12}",
     "y, a, b = com.microsoft.GroupQueryAttention<num_heads=2, kv_num_heads=1>(q, \"\", \"\", "
     "\"\", \"\", l, t)",
     "error[shape-mismatch] query [2,3,64] adds 3 of 12 tokens, which takes a batch size of 1"},
    {13, "float[1,1,64] q, int32[1] l, int32 t",
     "y, a, b = com.microsoft.GroupQueryAttention<num_heads=2, kv_num_heads=1, do_rotary=1>(q, "
     "\"\", \"\", \"\", \"\", l, t)",
     "error[operator-arguments] do_rotary is set, but there is no cos_cache"},
    {13, "float[3,5,8] x, float[8,24] w, int32[1] m",
     "y = com.microsoft.Attention<num_heads=2>(x, w, \"\", m)",
     "error[shape-mismatch] mask_index [1] does not have one or two positions for each sequence of "
     "input [3,5,8]"},
    {13, "float[1,4,8] q, float[1,2,7,4] a, float[1,2,4,4] b",
     "y = com.microsoft.MultiHeadAttention<num_heads=2>(q, q, q, \"\", \"\", \"\", a, b)",
     "error[shape-mismatch] past_value has shape [1,2,4,4], expected [1,2,7,4] for past_key "
     "[1,2,7,4]"},
    {13, "float[1,4,8] q, float[1,1,1,4] b",
     "y = com.microsoft.MultiHeadAttention<num_heads=2>(q, q, q, \"\", \"\", b)",
     "error[shape-mismatch] attention_bias has shape [1,1,1,4], expected [1,1,4,4] for query "
     "[1,4,8]"},
    {13, "float[1,2,12] x, float[6,2] c, int64[1,2] p",
     "y = com.microsoft.RotaryEmbedding<num_heads=2>(x, p, c, c)",
     "error[parameter-shape] the last axis of cos_cache [6,2] is 2, expected half of the 6 rotated "
     "features of input [1,2,12]"},
    {13, "float[1,T,4] q, float[1,T,8] v",
     "y, s = com.microsoft.LinearAttention<q_num_heads=1, kv_num_heads=2, "
     "update_rule=\"linear\">(q, q, v)",
     "float[1,T,8], float[1,2,4,4]"},
    {13, "float[T,8] x, float[8,24] w, float[24] b, int32[N,S] o, int32[M] c",
     "y = com.microsoft.PackedAttention<num_heads=2>(x, w, b, o, c)", "float[T,8]"},
    {13, "float16[T,64] q, float16[9,16,1,16] c, int32[N] l, int32[N,4] t",
     "y, k = com.microsoft.PagedAttention<num_heads=2, kv_num_heads=1>(q, \"\", \"\", c, c, l, l, "
     "t)",
     "float16[T,32], float16[9,16,1,16]"},
};

START_TEST(attends_as_the_runtime_does)
{
    assert_shape_case(&attends_as_the_runtime_does_cases[_i]);
}
END_TEST

static const struct shape_case embeds_and_decodes_cases[] = {
    {13, "int32[N,S] i, int32[1] m = {20}, int32[1] n = {3}",
     "y = com.microsoft.BeamSearch<eos_token_id=1, pad_token_id=0, decoder = d (a) => (b) { b = "
     "Identity(a) }>(i, m, \"\", n, n)",
     "int32[N,3,20]"},
    {13, "int32[N,S] i, float[99,8] w, float[64,8] p, float[8] g",
     "y, m = com.microsoft.EmbedLayerNormalization(i, \"\", w, p, \"\", g, g)",
     "float[N,S,8], int32[N] if S <= 64"},
    {13, "int32[1,65] i, float[99,8] w, float[64,8] p, float[8] g",
     "y = com.microsoft.EmbedLayerNormalization(i, \"\", w, p, \"\", g, g)",
     "error[index-out-of-range] input_ids [1,65] has a sequence length of 65, but "
     "position_embedding [64,8] covers 64 positions"},
    {13, "float[9,4] w, int64[N,S] i", "y = com.microsoft.TorchEmbedding(w, i)", "float[N,S,4]"},
    {13, "float[32,4] t, int64 q = {5}, int64 k = {7}",
     "y = com.microsoft.RelativePositionBias<max_distance=9>(t, q, k)", "float[1,4,5,7]"},
    {13, "float[N,S,8] x, int32[N] c",
     "p, o, l, m = com.microsoft.RemovePadding(x, c)\ny = com.microsoft.RestorePadding(p, o)",
     "float[N,S,8]"},
    {13, "int32[N,S] i, int32[1] m = {20}",
     "y = com.microsoft.GreedySearch<eos_token_id=1, pad_token_id=0, decoder = d (a) => (b) { b = "
     "Identity(a) }>(i, m)",
     "int32[N,20]"},
};

START_TEST(embeds_and_decodes)
{
    assert_shape_case(&embeds_and_decodes_cases[_i]);
}
END_TEST

SUITE(attention)
{
    ADD_TABLE(attends, attends_cases);
    ADD_TABLE(rotates, rotates_cases);
    ADD_TABLE(attends_as_the_runtime_does, attends_as_the_runtime_does_cases);
    ADD_TABLE(embeds_and_decodes, embeds_and_decodes_cases);
}
