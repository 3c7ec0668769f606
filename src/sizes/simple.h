/*
 * A simple rule that is enough, where the exact ones are algebra or are not all known. Sampling
 * proposes one, and an inference over just those sizes proves it.
 */
#pragma once

#include "sizes/sizes.h"

/* The multiples of `step` within the range, whose ends are such multiples unless it is endless. */
struct simple_rule {
    int64_t step; /* 0 for a symbol that keeps the rule of its own set. */
    struct range range;
};

struct simple_rules {
    bool is_sought;
    struct simple_rule *by_symbol;
};

/* By symbol: whatever meets all of these works. NULL if none are needed, or none were found. */
const struct simple_rule *sizes_simple_rules(struct sizes *sizes);
/* The size if the rule allows it; else the next that it does, or the last. */
int64_t simple_rule_choose(struct simple_rule rule, int64_t size);
