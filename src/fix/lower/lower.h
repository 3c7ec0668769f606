/* Operators spelt with older ones, for a target that lacks them and for an older opset. */
#pragma once

#include "fix/fixer.h"

/*
 * Replaces an old node by nodes that compute the same, and are valid at that opset of the default
 * domain. False, with nothing changed, if it has no such spelling or too little is known of it.
 */
bool lower_node(struct fixer *fixer, const struct node *node, int64_t opset);
