/* What becomes of a number that has gone wrong, and where numbers go wrong. */
#pragma once

#include "ranges/follow.h"
#include "ranges/operation.h"
#include "ranges/ranges.h"

/* Whether NaN in the value gets anywhere but to a test, or to a Where that may pass it over. */
bool nan_matters(struct ranges *ranges, struct site site);

/*
 * Whether it matters that an element is infinite in place of `meant`; and if so, to which reader.
 * It does not if later nodes bring both to the same number, as Tanh does. `view` is the one in
 * which it is infinite.
 */
bool infinity_matters(struct ranges *ranges, enum range_view view, struct site site, double meant,
                      struct reading *reader);

/* Where an operator gives infinity: the operand, and its value there. False if it has no such. */
struct pole {
    struct site operand;
    struct extent at; /* And beyond, on a side where the operator is not defined. */
};
bool pole_of(struct ranges *ranges, const struct frame *frame, const struct node *node,
             struct pole *pole);
/* The kind of witness with which the operand is there, to the model's harm; or -1. */
int pole_witness(struct ranges *ranges, enum range_view view, const struct frame *frame,
                 const struct node *node, bool takes_guess);

/* The nearest node before a value that adds a constant to it, or bounds it by one. */
struct guard {
    const struct node *node;     /* NULL if there is none. */
    const struct value *operand; /* The constant, as the node reads it. */
    const struct range *guarded, *constant;
};
/* With `is_lost`, only one whose constant is 0 in float16, or is a bound that rounds to 1. */
struct guard guard_before(struct ranges *ranges, struct site site, bool is_lost);

/* Whether it is a power, a sum or the like, whose result can be far larger than its operands. */
bool node_grows(struct ranges *ranges, const struct frame *frame, const struct node *node);
/* The one operand of an element-wise node or a view that is not fixed; else NULL. */
const struct value *varying_operand(struct ranges *ranges, enum range_view view,
                                    const struct frame *frame, const struct node *node);
/* The result if the operand that is read is `own`, and the others are finite in float16. */
struct extent reading_apply(struct ranges *ranges, const struct operation *operation,
                            const struct reading *reading, struct extent own);
/* The operation of the node that reads; it has the code DO_NOTHING at an output. */
struct operation reading_operation(struct ranges *ranges, const struct reading *reading);
/* Whether the node takes no element from there: just a shape or a type. */
bool reading_is_blind(const struct reading *reading);
