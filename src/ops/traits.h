/* What an operator is, for every analysis that would otherwise keep a list of names. */
#pragma once

#include "base/util.h"

enum op_trait {
    OP_VIEW = 1 << 0,        /* Output 0 has the elements of input 0, in the same order. */
    OP_KEEPS = 1 << 1,       /* It has each element of input 0, and no other: moved or repeated. */
    OP_SELECTS = 1 << 2,     /* The outputs have some of the elements of input 0. */
    OP_ELEMENTWISE = 1 << 3, /* Each element of the output rests on the inputs' at its place. */
    OP_COMMUTATIVE = 1 << 4,
    OP_CAST = 1 << 5,
    OP_COMPARISON = 1 << 6,
    OP_REDUCTION = 1 << 7, /* It folds the axes named by `axes`, and has `keepdims`. */
    OP_CONVOLUTION = 1 << 8,
    OP_POOLING = 1 << 9,
    OP_PRODUCT = 1 << 10, /* Of matrices. */
    OP_NORMALIZATION = 1 << 11,
    OP_RECURRENT = 1 << 12,
    OP_ATTENTION = 1 << 13,
    OP_LOOKUP = 1 << 14,    /* It reads the rows of a table that indices choose. */
    OP_QUANTISED = 1 << 15, /* It takes a scale. */
    OP_RANDOM = 1 << 16,
    OP_READS_SHAPE = 1 << 17, /* It reads the shape of its input, and no element. */
    OP_PICKS =
        1 << 18, /* Output 0 has elements of input 0, at places that data or blocks decide. */
    OP_FILLS = 1 << 19, /* It has some of them, among zeros or another fill. */
    OP_GROWS = 1 << 20, /* Its result can be far larger than any operand, without any weight. */
    OP_TAKES_GREATEST = 1 << 21,
    OP_SOFTMAX = 1 << 22, /* It turns scores along an axis into probabilities, or their logs. */
};

/* Bits of enum op_trait. A name means the same in each domain that the signatures know. */
uint32_t op_traits(const char *name);
