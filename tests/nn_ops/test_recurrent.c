#include "harness.h"

static const struct shape_case recurs_cases[] = {
    {14, "float[S,N,3] x, float[1,16,3] w, float[1,16,4] r, float[1,32] b",
     "y, h, c = LSTM<hidden_size=4>(x, w, r, b)", "float[S,1,N,4], float[1,N,4], float[1,N,4]"},
    {14, "float[N,S,3] x, float[2,12,3] w, float[2,12,4] r",
     "y, h = GRU<layout=1, direction=\"bidirectional\">(x, w, r)", "float[N,S,2,4], float[N,2,4]"},
    {14, "float[S,N,3] x, float[1,4,3] w, float[1,4,4] r, float[1,1,4] h",
     "y = RNN<activations=[\"Tanh\",\"Tanh\"]>(x, w, r, \"\", \"\", h)",
     "float[S,1,N,4] if N == 1"},
    {14, "float[5,1,3] x, float[1,12,3] w, float[1,16,4] r", "y = LSTM<hidden_size=4>(x, w, r)",
     "error[parameter-shape] W has shape [1,12,3], expected [1,16,3] for X [5,1,3]"},
    {14, "float[5,1,3] x, float[1,4,3] w, float[1,4,4] r, float[1,4] b", "y = RNN(x, w, r, b)",
     "error[parameter-shape] B has shape [1,4], expected [1,8] for W [1,4,3]"},
    {14, "float[5,1,3] x, float[1,4,3] w, float[1,4,4] r, int32[1] l = {6}",
     "y = RNN(x, w, r, \"\", l)",
     "error[index-out-of-range] sequence_lens holds 6, expected 0 to 5 for X [5,1,3]"},
    {14, "float[5,1,3] x, float[1,12,3] w, float[1,12,4] r",
     "y = GRU<activations=[\"Tanh\"]>(x, w, r)",
     "error[attribute-value] activations has 1 name, expected 2 for 1 direction"},
    {14, "float[5,1,3] x, float[1,4,3] w, float[1,4,4] r",
     "y = RNN<activations=[\"Gelu\"]>(x, w, r)",
     "error[attribute-value] activations names 'Gelu', expected a function such as 'Sigmoid', "
     "'Tanh' or 'Relu'"},
    {14, "float[S,N,3] x, int8[1,3,16] w, int8[1,4,16] r, float[1] s, int8[1] z",
     "y = com.microsoft.DynamicQuantizeLSTM(x, w, r, \"\", \"\", \"\", \"\", \"\", s, z, s, z)",
     "float[S,1,N,4]"},
    {13, "float[1,1,3] x, int8[1,3,16] w, int8[1,4,16] r, float[2] s, int8[1] z",
     "y = com.microsoft.DynamicQuantizeLSTM(x, w, r, \"\", \"\", \"\", \"\", \"\", s, z, s, z)",
     "error[quant-param-shape] W_scale has shape [2], expected [1] for W [1,3,16]"},
};

START_TEST(recurs)
{
    assert_shape_case(&recurs_cases[_i]);
}
END_TEST

SUITE(recurrent)
{
    ADD_TABLE(recurs, recurs_cases);
}
