/*
 * Pairs the nodes and values of two models. Exporters renumber names from one export to the next,
 * so what a node reads counts for more than what it is called. Any pairing gives a true list of
 * changes; a good one gives a short list.
 */
#pragma once

#include "model/model.h"

/* Each array is by id, and holds the counterpart in the other model or NULL. */
struct matching {
    const struct model *a, *b;
    const struct node **node_in_b, **node_in_a;
    const struct value **value_in_b, **value_in_a;
    struct name_index *names_in_a, *names_in_b;
    uint32_t *first_free_use; /* By the id of a value of b: the uses before it are paired. */
};

struct matching *matching_new(struct arena *arena, const struct model *a, const struct model *b);
/* The graphs around these two have been matched already. */
void match_graphs(struct matching *matching, const struct graph *a, const struct graph *b);
