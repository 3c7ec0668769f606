/* What the rules on conversions share. */
#pragma once

#include "rules/common/constants.h"

struct cast {
    const struct node *node;
    enum dtype from, to; /* Either may be unknown. */
};

struct cast cast_of(const struct lint *lint, const struct node *node);

/* What is known of the elements that go into a cast: those of a constant, or of shape arithmetic.
 */
struct cast_input {
    const struct value *value; /* Where they are defined; NULL if nothing is known. */
    struct tensor_stats stats; /* Of the known elements, of which some are numbers. */
};

struct cast_input cast_input(struct lint *lint, const struct frame *frame, const struct node *node);

/* The finite element of the greatest magnitude. */
double farthest_from_zero(const struct tensor_stats *stats);

/* "Cast 'c' turns VALUE in 'x' into OUTCOME", once for each input; NULL after that. */
struct finding *report_cast(struct lint *lint, const struct node *node,
                            const struct cast_input *input, const char *value, const char *outcome);
