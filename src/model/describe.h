/* Words for the parts of a model. */
#pragma once

#include "model/model.h"

/* "Conv '/stem/Conv'", or "Conv (output 'y')" for an unnamed node. */
const char *node_label(struct arena *arena, const struct node *node);
/* "Conv", or "com.microsoft.Gelu" outside the default domain. */
const char *operator_text(struct arena *arena, const struct node *node);
/* "output of Conv '/stem/Conv'", "initializer" or "graph input". */
const char *value_origin(struct arena *arena, const struct value *value);
/* "" for the main graph; else such as "/loop/Loop.body" or "my.domain:Block". */
const char *graph_path(struct arena *arena, const struct graph *graph);
/* In the text syntax: "float[N,3]", "seq(float[?])". NULL gives "?". */
const char *type_text(struct arena *arena, const struct type *type);
/* "the graph", "the body of Loop 'l'" or "function 'my.domain:Block'". */
const char *scope_label(struct arena *arena, const struct graph *graph);
/* "float, int32 or int64", from a set of bits 1 << dtype. */
const char *dtype_choices_text(struct arena *arena, uint32_t dtypes);
/* "seq(float)", from FORM_SEQUENCE and "float". */
const char *form_text(struct arena *arena, enum type_form form, const char *element);
/* All that it allows: "float or double; seq(float or double)". */
const char *constraint_text(struct arena *arena, const struct op_constraint *constraint);
