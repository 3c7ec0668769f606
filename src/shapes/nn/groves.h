/* Cuts a forest whose nodes go by tree id into parts that can be checked one at a time. */
#pragma once

#include "shapes/infer.h"

/* Whole trees: the rows of the two tables from the end of the grove before up to these. */
struct grove {
    uint32_t nodes_end, leaves_end;
    int64_t last_tree;
};

/*
 * The last one ends with both tables. It is the only one if the forest is small, or if a table is
 * not in the order of its tree ids. `leaf_trees` names the leaves' column of those.
 */
const struct grove *groves_of(const struct infer *in, struct arena *arena, const char *leaf_trees);
