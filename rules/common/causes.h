/* For each dynamic dimension that does not work as declared, the one cause that is reported. */
#pragma once

#include "lint/flow.h"
#include "sizes/sizes.h"

enum cause_kind {
    CAUSE_NONE,
    CAUSE_BAKED,    /* `frozen` if the stored size was found, and `pin` if other sizes fail. */
    CAUSE_FOLD,     /* `mixing`, which a stored size brings about. */
    CAUSE_READ,     /* `read`. */
    CAUSE_CHANNELS, /* `convolution` takes the axis for its channels. */
};

struct cause {
    enum cause_kind kind;
    const struct frozen *frozen;
    const struct demand *pin;
    const struct mixing *mixing;
    const struct partial_read *read;
    const struct node *convolution;
};

struct causes {
    const struct flow *flow;
    struct sizes *sizes; /* Of the flow's inference; NULL if there is nothing to solve. */
    struct cause *items; /* By symbol. */
    size_t count;
};

const struct causes *lint_causes(struct lint *lint);
/* Whether one of them speaks for the dimension of that name. */
bool lint_has_cause(struct lint *lint, const char *label);
