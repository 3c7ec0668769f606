/* The arithmetic that one run of a node does. docs/views.md gives the formulas. */
#pragma once

#include "shapes/expect.h"

struct work {
    struct dim macs;        /* Multiply-accumulates. */
    struct dim element_ops; /* All other steps, each counting 1. */
};

struct cost_model {
    const char *ops; /* Names of any known domain, each with a space before and after. */
    struct work (*count)(struct infer *in, int argument);
    int argument;
};

/* For the operators that multiply matrices; ended by {0}. */
extern const struct cost_model product_costs[];

/* NULL if the operator's work cannot be told from shapes. */
const struct cost_model *cost_model_of(const struct op_signature *signature);

/* The number of elements. */
struct dim output_count(struct infer *in, uint32_t slot);

/* Steps for each score of a softmax: maximum, subtract, exponent, sum and divide. */
enum { SOFTMAX_STEPS = 5 };
