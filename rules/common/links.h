/* For the rules on how names connect nodes. */
#pragma once

#include "lint/rule.h"
#include "model/labels.h"
#include "model/nesting.h"

/* model_has_broken_links, asked once a check. */
bool lint_has_broken_links(struct lint *lint);

/*
 * The value in sight of `graph` that an undefined name was probably meant to be, or NULL. Those
 * that nothing reads come first. A model with very many such names gets answers for the first.
 */
const struct value *intended_value(struct lint *lint, const struct graph *graph,
                                   const struct name *name, const struct node *reader);

/* For a declaration or tensor of a subgraph: the place, with the node that holds the graph. */
struct place in_graph(const struct graph *graph, struct place place);

/* The items that one finding covers. Start with `{0}`. */
struct group {
    const struct name *names[FINDING_TENSORS];
    size_t count;
    struct place place; /* Of the first. */
};

void group_add(struct group *group, struct place place);
/* "'a'", "'a' and 'b'", "'a', 'b', 'c' and 4 more". */
const char *group_text(struct arena *arena, const struct group *group);
/* Names the group's tensors in the finding, and returns it. */
struct finding *group_attach(struct finding *finding, const struct group *group);
