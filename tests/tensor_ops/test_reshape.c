/* Reshape, and the operators that add, drop, reorder or repeat axes. */
#include "harness.h"

static const struct shape_case cases[] = {
    {13, "float[N,3,4] x, int64[2] s = {0, -1}", "y = Reshape(x, s)", "float[N,12]"},
    {13, "float[N,S,8] x, int64[3] s = {-1, 2, 4}", "y = Reshape(x, s)", "float[N*S,2,4]"},
    {13, "float[N,6] x, int64[2] s = {1, 6}", "y = Reshape(x, s)", "float[1,6] if N == 1"},
    {13, "float[N] x, int64[2] s = {-1, 4}", "y = Reshape(x, s)", "float[N//4,4] if N%4 == 0"},
    {13, "float[1,1] x, int64[0] s = {}", "y = Reshape(x, s)", "float[]"},
    {13, "float[] x, int64[3] s = {0, 2, -1}", "y = Reshape(x, s)", "float[n0,2,n1]"},
    {13, "float[6] x, int64[2] s", "y = Reshape(x, s)", "float[n0,n1]"},
    {13, "float[N,6] x, int64[1] a, int64[1] b = {3}",
     "s = Concat<axis=0>(a, b)\ny = Reshape(x, s)", "float[2*N,3]"},
    {4, "float[2,6] x", "y = Reshape<shape=[3,-1]>(x)", "float[3,4]"},
    {14, "float[0,3] x, int64[2] s = {3, 0}", "y = Reshape<allowzero=1>(x, s)", "float[3,0]"},
    {14, "float[0,3] x, int64[2] s = {3, 0}", "y = Reshape(x, s)",
     "error[reshape-count] cannot reshape [0,3] (0 elements) to [3,0] (9 elements)"},
    {13, "float[N,6] x, int64[2] s = {0, 5}", "y = Reshape(x, s)",
     "error[reshape-count] cannot reshape [N,6] (6*N elements) to [0,5] (5*N elements)"},
    {13, "float[2,5] x, int64[2] s = {-1, 3}", "y = Reshape(x, s)",
     "error[reshape-count] cannot reshape [2,5] (10 elements) to [-1,3] (a multiple of 3 "
     "elements)"},
    {13, "float[0,5] x, int64[2] s = {0, -1}", "y = Reshape(x, s)",
     "error[reshape-count] cannot reshape [0,5] to [0,-1]: the other sizes multiply to 0"},
    {13, "float[6] x, int64[2] s = {-1, -1}", "y = Reshape(x, s)",
     "error[input-value] shape is [-1,-1], expected at most one -1"},
    {13, "float[6] x, int64[2] s = {-2, -3}", "y = Reshape(x, s)",
     "error[input-value] shape is [-2,-3], expected no value below -1"},
    {13, "float[6] x, int64[2] s = {6, 0}", "y = Reshape(x, s)",
     "error[input-value] shape is [6,0], whose 0 copies axis 1, but the input [6] has rank 1"},
    {14, "float[6] x, int64[2] s = {0, -1}", "y = Reshape<allowzero=1>(x, s)",
     "error[input-value] shape is [0,-1], but with allowzero"},
    {13, "float[N,3,4] x", "y = Flatten(x)", "float[N,12]"},
    {13, "float[N,3,4] x", "y = Flatten<axis=3>(x)", "float[12*N,1]"},
    {13, "float[N,3,4] x", "y = Flatten<axis=-1>(x)", "float[3*N,4]"},
    {9, "float[N,3,4] x", "y = Flatten<axis=-1>(x)",
     "error[axis-out-of-range] axis is -1, expected 0 to 3"},
    {13, "float[] x", "y = Flatten<axis=0>(x)", "float[1,?]"},
    {11, "float[1,N,1] x", "y = Squeeze<axes=[-1]>(x)", "float[1,N]"},
    {13, "float[1,3,1] x", "y = Squeeze(x)", "float[3]"},
    {13, "float[1,N] x", "y = Squeeze(x)", "float[...]"},
    /* A batch of 1 is squeezed too: later nodes rule that out, or do not mind. */
    {13, "float[N,4,1] x, float[4,2] w", "s = Squeeze(x)\n y = Gemm(s, w)", "float[N,2]"},
    {13, "float[N,4,1] x", "s = Squeeze(x)\n y = Softmax<axis=1>(s)", "float[N,4] if N != 1"},
    {13, "float[1,4,1] x, float[4,2] w", "s = Squeeze(x)\n y = Gemm(s, w)", "error[input-rank]"},
    {13, "float[N,4,1] x, float[4,2] w, int64[2] to = {-1, 2}",
     "s = Squeeze(x)\n p = MatMul(s, w)\n y = Reshape(p, to)", "float[N,2]"},
    {13, "float[N,M,4] x, int64[2] to = {-1, 2}", "s = Squeeze(x)\n y = Reshape(s, to)",
     "float[2*N*M,2]"},
    {13, "float[N,3] x, int64[1] a = {0}", "y = Squeeze(x, a)", "float[3] if N == 1"},
    {13, "float[1,3] x, int64[1] a = {1}", "y = Squeeze(x, a)",
     "error[squeeze-not-one] axis 1 of [1,3] has size 3, expected 1"},
    {13, "float[1,3,1] x, int64[1] a", "y = Squeeze(x, a)", "float[?,?]"},
    {13, "float[N,3] x, int64[2] a = {-1, 0}", "y = Unsqueeze(x, a)", "float[1,N,3,1]"},
    {11, "float[N] x", "y = Unsqueeze<axes=[2]>(x)",
     "error[axis-out-of-range] axis is 2, expected -2 to 1"},
    {11, "float[N] x", "y = Unsqueeze<axes=[0,-3]>(x)",
     "error[axis-out-of-range] axes is [0,-3], which names axis 0 twice"},
    {13, "float[N,3] x, int32 a = {-1}", "y = com.microsoft.ExpandDims(x, a)", "float[N,3,1]"},
    {13, "float[N,3,4] x", "y = Transpose(x)", "float[4,3,N]"},
    {13, "float[N,3,4] x", "y = Transpose<perm=[1,2,0]>(x)", "float[3,4,N]"},
    {13, "float[] x", "y = Transpose<perm=[1,0]>(x)", "float[?,?]"},
    {13, "float[N,3,4] x", "y = Transpose<perm=[1,0]>(x)",
     "error[axis-out-of-range] perm [1,0] orders 2 axes, but the input [N,3,4] has rank 3"},
    {13, "float[N,3] x", "y = Transpose<perm=[1,1]>(x)",
     "error[axis-out-of-range] perm is [1,1], expected each of 0 to 1 once"},
    {13, "float[N,1] x, int64[3] s = {2, 1, 5}", "y = Expand(x, s)", "float[2,N,5]"},
    {13, "float[3,1] x, int64[2] s", "y = Expand(x, s)", "float[3,n0]"},
    /* Sizes given at run time still cancel. */
    {13, "float[1,1,8] x, int64[2] s, int64[1] one = {1}, int64[3] t = {0, 0, -1}",
     "u = Concat<axis=0>(s, one)\ne = Expand(x, u)\ny = Reshape(e, t)",
     "float[n0,n1,8] if n0 >= 1 and n1 >= 1"},
    {13, "float[3] x, int64[1] s = {4}", "y = Expand(x, s)",
     "error[broadcast] cannot expand [3] to [4]"},
    {13, "float[3] x, int64[1] s = {-1}", "y = Expand(x, s)",
     "error[input-value] shape is [-1], expected no value below 0"},
    {13, "float[N,3] x, int64[2] r = {2, 0}", "y = Tile(x, r)", "float[2*N,0]"},
    {13, "float[N,3] x, int64[1] r = {2}", "y = Tile(x, r)",
     "error[shape-mismatch] repeats has 1 value, expected 2"},
    {5, "float[N,3] x, float t = {2}, float a = {1}", "y = Tile(x, t, a)", "float[N,6]"},
    {13, "float[N,8,H,3] x", "y = DepthToSpace<blocksize=2>(x)", "float[N,2,2*H,6]"},
    {13, "float[N,6,2,3] x", "y = DepthToSpace<blocksize=2>(x)",
     "error[shape-mismatch] axis 1 of [N,6,2,3] has size 6, expected a multiple of 4 (blocksize "
     "squared)"},
    {13, "float[N,3,H,4] x", "y = SpaceToDepth<blocksize=2>(x)", "float[N,12,H//2,2] if H%2 == 0"},
    {13, "float[N,3,4,4] x", "y = SpaceToDepth<blocksize=0>(x)",
     "error[attribute-value] blocksize is 0, expected 1 or more"},
};

START_TEST(infers_or_refuses)
{
    assert_shape_case(&cases[_i]);
}
END_TEST

SUITE(reshape)
{
    ADD_TABLE(infers_or_refuses, cases);
}
