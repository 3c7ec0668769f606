/* Einsum equations, applied to a node's inputs. */
#pragma once

#include "shapes/expect.h"

enum { EINSUM_LABELS = 52 }; /* A to Z, then a to z. */

/* One operand's part of an equation. */
struct einsum_term {
    const uint8_t *labels;
    int count;
    int ellipsis; /* The number of labels before it; -1 if there is none. */
    uint64_t set; /* Bit 1 << label. */
};

struct einsum {
    struct einsum_term *inputs; /* One for each of the node's. */
    struct einsum_term output;
    struct dim sizes[EINSUM_LABELS];
    struct dim batch[LIMIT_RANK]; /* What the ellipses broadcast to. */
    int batch_rank;               /* -1 if unknown. */
};

/* Parses the node's equation and sizes its labels. False after reporting a fault. */
bool einsum_solve(struct infer *in, struct einsum *einsum);
