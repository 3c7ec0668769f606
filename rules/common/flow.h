/* Follows a value on to its readers, and tells what they do with its elements. */
#pragma once

#include "model/model.h"

/* Whether the node is one of those operators of the default domain. */
bool node_is_among(const struct node *node, const char *const *op_types);
/* Whether only Where reads the node's result, so that its bad elements may never be chosen. */
bool only_feeds_where(const struct node *node);

/* Whether the use only moves or repeats the elements, or some of them. */
bool use_moves_elements(const struct use *use);
bool use_casts(const struct use *use);

/* Whether it is as the scale of a quantised tensor. */
bool use_is_quant_scale(const struct use *use);

enum flow { FLOW_STOP, FLOW_ON, FLOW_FOUND };

/*
 * The first reader, direct or through those that `judge` lets the value flow on through, that it
 * accepts; NULL if there is none nearby. Calls of functions are entered.
 */
const struct use *flow_find(const struct value *value,
                            enum flow (*judge)(const struct use *use, void *data), void *data);
