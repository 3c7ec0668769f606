/* Follows a value back to the stored tensor that it holds, and words findings about that. */
#pragma once

#include "format/payload.h"
#include "rules/common/values.h"

/* A constant of at least this many elements is learnt, whichever operator reads it. */
enum { WEIGHT_ELEMENTS = 16 };

struct constant {
    const struct value *value;   /* Where it is defined. NULL if there is no constant, */
    const struct tensor *tensor; /* and then so is this. */
    struct tensor_stats stats;
};

/* The constant, with known statistics, whose elements a range has: rearranged, repeated or cast. */
struct constant constant_of(struct lint *lint, const struct range *range);

typedef void operand_check(struct lint *lint, const struct node *node,
                           const struct constant *constant);
/* Checks that constant; in a function, the one that each call passes. False if there is none. */
bool each_constant_operand(struct lint *lint, const struct node *node, const struct value *operand,
                           operand_check *check);

/* The elements within a range, among those that inference worked out for a small floating value. */
struct tally computed_find(struct lint *lint, const struct value *value, double from, double to,
                           double *first_value);

/* Whether NaN in the node's result can matter, in any frame. */
bool result_matters(struct lint *lint, const struct node *node);
/* Whether a Mul's other operand is known to hold no 0, as in the mask `ones(n, n) * -inf`. */
bool multiplies_by_non_zero(struct lint *lint, const struct reading *reading);

/* Calls `visit` for each constant of the model that is a floating type and has been scanned. */
void each_float_constant(struct lint *lint,
                         void (*visit)(struct lint *lint, const struct constant *constant));

/* "initializer 'w'" or "constant 'c'". */
const char *constant_label(struct arena *arena, const struct constant *constant);
/* "is WHAT" for a scalar; else "holds WHAT at [0,3]" or "holds WHAT in 4 of 9 elements, ...". */
const char *holds_text(struct arena *arena, const struct tensor *tensor, const char *what,
                       struct tally tally);
/* At `node`, or at the constant if that is NULL; either way it names the constant's tensor. */
struct place at_constant(const struct constant *constant, const struct node *node);
