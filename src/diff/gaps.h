/* The usual case of comparing weights, several elements at a time. */
#pragma once

#include "ops/dtype.h"

struct gaps {
    double difference, norm; /* Sums of squares. */
    uint64_t changed;
};

struct numbers {
    enum dtype dtype;
    const uint8_t *bytes;
};

/*
 * False unless both are of the types that training uses, `count` is a multiple of 4, every element
 * is finite and no two differ by more than `bound`. The sums are the same on every machine.
 */
bool sum_gaps(struct numbers a, struct numbers b, size_t count, double bound, struct gaps *gaps);
