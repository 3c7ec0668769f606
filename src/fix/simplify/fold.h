/* Computing the result of a node whose operands are all stored. */
#pragma once

#include "fix/simplify/simplifier.h"

/* The tensor's type says which member is in use. Booleans are whole numbers. */
union number {
    int64_t whole;
    double real;
};

enum { MOST_FOLDED_AXES = 8 };

/* One output of a node being folded. Inference has worked out its type and shape. */
struct folding {
    struct simplifier *s;
    struct arena *scratch;
    const struct node *node;
    const struct tensor *const *operands; /* By slot; NULL where omitted. */
    uint32_t output;
    struct layout layout;
    int64_t count;
};

/* Each gives NULL for an operator that is not its own, and for a result that is not certain. */
const struct tensor *fold_movement(const struct folding *f);
const struct tensor *fold_arithmetic(const struct folding *f);
/* The elements, for fold_arithmetic. */
double *fold_sums(const struct folding *f);
/* For tensors too large to hold: the result is computed as it is written. */
const struct tensor *fold_streaming(const struct folding *f);

bool dtype_can_be_folded(enum dtype dtype);
/* False unless the shape is constant. */
bool layout_of_fact(struct arena *arena, const struct fact *fact, struct layout *layout);
/* Reals are rounded to the type, and whole numbers wrap around. */
const struct tensor *store_numbers(struct simplifier *s, struct layout layout,
                                   const union number *numbers);

/* In elements, for each axis of a dense tensor. */
void strides_of(int rank, const int64_t *dims, int64_t *strides);
/* For each element of a tensor of that shape: `first`, plus each of its coordinates times a stride.
 */
int64_t *offsets_of(struct arena *arena, int rank, const int64_t *dims, int64_t first,
                    const int64_t *strides);
/* Those of the operand, for each of `rank` axes that it is broadcast to. */
void broadcast_strides(const struct tensor *operand, int rank, int64_t *strides);
/* For each element of the result, the one of the operand that broadcasts to it. */
int64_t *broadcast_offsets(const struct folding *f, const struct tensor *operand);
