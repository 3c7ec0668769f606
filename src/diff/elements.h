/* Compares two stored tensors element by element, in constant memory. */
#pragma once

#include "model/model.h"

struct element_changes {
    uint64_t changed;
    /* Among the elements that are finite in both. */
    double largest;
    uint64_t largest_at;
    double
        relative; /* The norm of the difference over that of the first tensor; may be infinite. */
    uint64_t new_nans, new_infinities;
};

/* Whether both are readable, and have one shape and elements that can be set side by side. */
bool elements_are_comparable(const struct tensor *a, const struct tensor *b);

/* For comparable tensors of numbers, which may differ in type. Resets `scratch`. */
struct element_changes compare_numbers(struct arena *scratch, const struct tensor *a,
                                       const struct tensor *b);

/* The same for many tensors, none of them empty, on up to that many threads. */
struct tensor_pair {
    const struct tensor *a, *b;
    size_t place; /* For the caller. */
    struct element_changes changes;
};
void compare_pairs(struct arena *arena, int threads, struct tensor_pair *pairs, size_t count);

/* A matrix as MatMulNBits keeps it: each column is a row of whole blocks, low bits first. */
struct packing {
    const uint8_t *bytes;
    const double *scales, *zeros; /* One for each block. Without `zeros`, the middle value. */
    uint64_t n_rows, n_blocks, block;
    int bits;
};

static inline int packed_at(const uint8_t *bytes, uint64_t index, int bits)
{
    uint64_t bit = index * (uint64_t)bits;

    return bytes[bit / 8] >> bit % 8 & ((1 << bits) - 1);
}

/* The scale of an element goes by its place along one axis, which has `size` steps of `run`. */
struct quantisation {
    const double *scales, *zeros; /* `zeros` may be NULL. */
    uint64_t size, run;
    uint64_t block; /* If not 0, each so many steps have their own, at each place on other axes. */
    const struct packing *packing; /* If set, in place of all that and of the tensor. */
};
/* The same, with the second's elements standing for what `q` says, if given. Resets nothing. */
struct element_changes compare_quantised(struct arena *scratch, const struct tensor *a,
                                         const struct tensor *b, const struct quantisation *q);
/* For comparable tensors of strings. Resets `scratch`. */
struct element_changes compare_strings(struct arena *scratch, const struct tensor *a,
                                       const struct tensor *b);

/* For names from different models. */
static inline bool names_agree(const struct name *a, const struct name *b)
{
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}
