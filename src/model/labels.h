/* More words for messages, beside those of model.h. */
#pragma once

#include "model/model.h"

/* "the graph", "the body of Loop 'l'" or "function 'my.domain:Block'". */
const char *scope_label(struct arena *arena, const struct graph *graph);
/* "float, int32 or int64", from a set of bits 1 << dtype. */
const char *dtype_choices_text(struct arena *arena, uint32_t dtypes);
/* "seq(float)", from FORM_SEQUENCE and "float". */
const char *form_text(struct arena *arena, enum type_form form, const char *element);
/* All that it allows: "float or double; seq(float or double)". */
const char *constraint_text(struct arena *arena, const struct op_constraint *constraint);
