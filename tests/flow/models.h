/* Small models with the mistakes of real exports. Weights are inputs. */
#pragma once

#define SHAPE_OF_X "s = Shape(x)\n"

/* Attention over `shape`, which is meant to be [batch, seq, 2, 4]. */
#define ATTENTION(sizes, shape)                                                                    \
    "g (float[" sizes ",8] x) => (float[" sizes ",8] y) <int64[4] shape = {" shape "}> {\n"        \
    "  [heads] h = Reshape(x, shape)\n"                                                            \
    "  q = Transpose<perm = [0,2,1,3]>(h)\n"                                                       \
    "  k = Transpose<perm = [0,2,3,1]>(h)\n"                                                       \
    "  [scores] p = MatMul(q, k)\n"                                                                \
    "  w = Softmax(p)\n"                                                                           \
    "  a = MatMul(w, q)\n"                                                                         \
    "  b = Transpose<perm = [0,2,1,3]>(a)\n" SHAPE_OF_X "  y = Reshape(b, s)\n}"

#define UPSAMPLED(sizes, output, rest)                                                             \
    "g (float[" sizes "] x) => (float[" output "] y) <int64[4] to = {1,3,8,8}> {\n"                \
    "  low = MaxPool<kernel_shape = [2,2], strides = [2,2]>(x)\n"                                  \
    "  [up] high = Resize(low, , , to)\n" rest "\n}"
