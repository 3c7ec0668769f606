/* For the rules on declared inputs, outputs and value_info. */
#pragma once

#include "lint/rule.h"

/* `role` is "input", "output" or "value_info". */
typedef void declaration_visitor(struct lint *lint, const struct graph *graph,
                                 const struct declaration *declaration, const char *role,
                                 void *data);

void each_declaration(struct lint *lint, const struct graph *graph, declaration_visitor *visit,
                      void *data);
/* The declaration, with the node that holds its graph. */
struct place at_declaration(const struct graph *graph, const struct declaration *declaration);
