/* Gathering, scattering and selecting by value. */
#include "harness.h"

static const struct shape_case cases[] = {
    {13, "float[10,8] t, int64[N,S] i", "y = Gather(t, i)", "float[N,S,8]"},
    {13, "float[N,4,2] t, int64 i = {-4}", "y = Gather<axis=1>(t, i)", "float[N,2]"},
    {13, "float[N] t, int64 i = {3}", "y = Gather(t, i)", "float[] if N >= 4"},
    {13, "float[4,2] t, int64[2] i = {0, 4}", "y = Gather(t, i)",
     "error[index-out-of-range] index 4 is outside axis 0 of [4,2], expected -4 to 3"},
    {13, "float[4,2] t, int64 i = {-5}", "y = Gather(t, i)",
     "error[index-out-of-range] index -5 is outside"},
    {13, "float t, int64 i", "y = Gather(t, i)",
     "error[input-rank] data has rank 0, expected at least 1"},
    {13, "float[4,2] t, int64[3,9] i", "y = GatherElements<axis=1>(t, i)", "float[3,9]"},
    {13, "float[4,2] t, int64[3,9] i", "y = GatherElements(t, i)",
     "error[shape-mismatch] indices [3,9] is longer than data [4,2] on axis 1"},
    {13, "float[4,2] t, int64[3] i", "y = GatherElements(t, i)",
     "error[input-rank] indices [3] has rank 1, expected 2 as in data [4,2]"},
    {13, "float[4,5,6] t, int64[N,2] i", "y = GatherND(t, i)", "float[N,6]"},
    {13, "float[N,5,6] t, int64[N,7,1] i", "y = GatherND<batch_dims=1>(t, i)", "float[N,7,6]"},
    {13, "float[4,5] t, int64[N,3] i", "y = GatherND(t, i)",
     "error[shape-mismatch] indices [N,3] holds tuples of 3, but data [4,5] has 2 axes to index"},
    {13, "float[2,5] t, int64[3,1] i", "y = GatherND<batch_dims=1>(t, i)",
     "error[shape-mismatch] data [2,5] and indices [3,1] differ on batch axis 0"},
    {13, "float[9,5] t, int64[1,2] i = {8, 5}", "y = GatherND(t, i)",
     "error[index-out-of-range] index 5 is outside axis 1"},
    /* Columns: the second axis is the shorter one. */
    {13, "float[99,5] t, float[N] u, int64 a = {0}, int64 b = {1}, int64[1] c = {1}",
     "n = Size(u) r = Range(a, n, b) k = Unsqueeze(r, c) i = Concat<axis=-1>(k, k)\n"
     "y = ScatterND(t, i, u)",
     "float[99,5] if N <= 99 and N <= 5"},
    {13, "float[N,5] t, int64[70,1] rows, int64[2] s = {70, 1}, int64 five = {5}",
     "k = Expand(five, s) i = Concat<axis=1>(rows, k)\ny = GatherND(t, i)",
     "error[index-out-of-range] index 5 is outside axis 1"},
    {13, "float[4,5] t, int64[N,1] i, float[N,5] u", "y = ScatterND(t, i, u)", "float[4,5]"},
    {13, "float[4,5] t, int64[2,1] i, float[2,4] u", "y = ScatterND(t, i, u)",
     "error[shape-mismatch] updates has shape [2,4], expected [2,5]"},
    {9, "float[4,5] t, int64[2,5] i, float[2,5] u", "y = Scatter(t, i, u)", "float[4,5]"},
    {13, "float[4,5] t, int64[2,5] i, float[3,5] u", "y = ScatterElements(t, i, u)",
     "error[shape-mismatch] updates has shape [3,5], expected [2,5]"},
    {24, "float[B,2,64,8] c, float[B,2,S,8] u", "y = TensorScatter(c, u)",
     "float[B,2,64,8] if S <= 64"},
    {24, "float[1,8,4] c, float[1,3,4] u, int64[1] w = {6}", "y = TensorScatter(c, u, w)",
     "error[shape-mismatch] update writes 3 entries from position 6, but past_cache [1,8,4] holds "
     "8"},
    {24, "float[1,8,4] c, float[1,3,4] u, int64[1] w = {6}",
     "y = TensorScatter<mode=\"circular\">(c, u, w)", "float[1,8,4]"},
    {13, "float[N,3] x", "y = NonZero(x)", "int64[2,n0]"},
    {13, "float[3] x = {1, 0, 2}", "y = NonZero(x)", "int64[1,2]"},
    {13, "float[N,3] x, bool[N] c", "y = Compress<axis=0>(x, c)", "float[n0,3]"},
    {13, "float[2] x, bool[4] c = {1, 0, 1, 1}", "y = Compress(x, c)", "float[1]"},
    {13, "float[N,3] x", "a, b, c, d = Unique(x)", "float[n0], int64[n0], int64[3*N], int64[n0]"},
    {13, "float[N,3] x", "a, b, c = Unique<axis=0>(x)", "float[n0,3], int64[n0], int64[N]"},
    {13, "float[N] x", "a, b, c = com.microsoft.Unique(x)", "float[n0], int64[N], int64[n0]"},
    {13, "float[2,N] x, int64[1] k = {5}", "a, b = TopK(x, k)", "float[2,5], int64[2,5] if N >= 5"},
    {13, "float[2,N] x, int64[1] k", "a, b = TopK(x, k)", "float[2,n0], int64[2,n0]"},
    {9, "float[2,4] x", "a, b = TopK<k=5>(x)",
     "error[topk-too-large] k is 5, but axis 1 of [2,4] has size 4"},
    {14, "float[N,3,4] x", "y = Trilu(x)", "float[N,3,4]"},
    {14, "float[4] x", "y = Trilu(x)", "error[input-rank] input has rank 1, expected at least 2"},
    {13, "float[4,2] x, int64[2] n = {4, 1}", "y = ReverseSequence(x, n)", "float[4,2]"},
    {13, "float[4,2] x, int64[2] n = {5, 1}", "y = ReverseSequence(x, n)",
     "error[input-value] sequence_lens runs from 1 to 5, expected 0 to 4"},
    {13, "float[4,2] x, int64[4] n", "y = ReverseSequence(x, n)",
     "error[shape-mismatch] sequence_lens has shape [4], expected [2]"},
};

START_TEST(infers_or_refuses)
{
    assert_shape_case(&cases[_i]);
}
END_TEST

SUITE(indexing)
{
    ADD_TABLE(infers_or_refuses, cases);
}
