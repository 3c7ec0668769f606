/* More words for messages, beside those of model.h. */
#pragma once

#include "model/model.h"

/* "the graph", "the body of Loop 'l'" or "function 'my.domain:Block'". */
const char *scope_label(struct arena *arena, const struct graph *graph);
/* "float, int32 or int64", from a set of bits 1 << dtype. */
const char *dtype_choices_text(struct arena *arena, uint32_t dtypes);
