/* Dynamic dimensions that are held to the size at which a model was traced. */
#pragma once

#include "sizes/sizes.h"

/* The symbol that a convolution takes for its channels; else -1. */
int channel_symbol(const struct inference *inference, const struct node *node);
/* The demand that holds the symbol to a few sizes; NULL if it is not held. */
const struct demand *sizes_pin(struct sizes *sizes, uint32_t symbol);
/* Whether a constraint fixes a product of sizes, as a flattened feature map of one length does. */
bool sizes_is_pin(struct sizes *sizes, const struct demand *constraint);
