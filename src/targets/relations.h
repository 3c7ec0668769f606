/* Quirks that relate several parts of a node. A limit asks them of its first output. */
#pragma once

#include "targets/folding.h"
#include "targets/statement.h"

/* The position of the relation of that name, or -1. */
int relation_named(struct word name);
enum truth relation_holds(int relation, const struct inference *inference, const struct node *node);
