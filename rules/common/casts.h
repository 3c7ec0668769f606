/* What the rules on conversions share. */
#pragma once

#include "rules/common/constants.h"

/* Magnitudes from the first round to infinity in float16, and those up to the second to zero. */
#define FP16_OVERFLOW 65520.0
#define FP16_VANISH 0x1p-25

struct cast {
    const struct node *node;
    enum dtype from, to; /* Either may be unknown. */
};

struct cast cast_of(const struct lint *lint, const struct node *node);

/* What is known of the elements that go into a cast: those of a constant, or of shape arithmetic.
 */
struct cast_input {
    const struct value *value; /* Where they are defined; NULL if nothing is known. */
    struct tensor_stats stats; /* Of the known elements, of which some are finite. */
};

struct cast_input cast_input(struct lint *lint, const struct node *node);

/* The finite element of the greatest magnitude. */
double farthest_from_zero(const struct tensor_stats *stats);
/* Whether some finite element is not zero, and all such would become zero in float16. */
bool vanishes_in_fp16(const struct tensor_stats *stats);

/* "Cast 'c' turns VALUE in 'x' into OUTCOME", once for each input. */
void report_cast(struct lint *lint, const struct node *node, const struct cast_input *input,
                 const char *value, const char *outcome);
