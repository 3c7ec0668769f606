/* For the rules on how names connect nodes. */
#pragma once

#include "lint/rule.h"

/*
 * The value in sight of `graph` that an undefined name was probably meant to be, or NULL. Those
 * that nothing reads come first. A model with very many such names gets answers for the first.
 */
const struct value *intended_value(struct lint *lint, const struct graph *graph,
                                   const struct name *name, const struct node *reader);

/* Names that value in the finding, and lets `fix --unsafe` use it. */
void suggest_value(struct finding *finding, const struct value *intended);

/* For a declaration or tensor of a subgraph: the place, with the node that holds the graph. */
struct place in_graph(const struct graph *graph, struct place place);
