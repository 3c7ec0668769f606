/* Words for what a deployment target makes of a model. */
#pragma once

#include "targets/evaluate.h"

/* Reports each broken limit that has this outcome. */
void report_broken_limits(struct lint *lint, const struct evaluation *evaluation,
                          enum outcome outcome);

/* "Conv", or "com.microsoft.Gelu" outside the default domain. */
const char *operator_text(struct arena *arena, const struct node *node);
/* "float, int32 or int64", from a set of bits 1 << dtype. */
const char *dtype_choices_text(struct arena *arena, uint32_t dtypes);
