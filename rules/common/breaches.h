/* Words for what a deployment target makes of a model. */
#pragma once

#include "targets/evaluate.h"

/* Reports each broken limit that has this outcome. */
void report_broken_limits(struct lint *lint, const struct evaluation *evaluation,
                          enum outcome outcome);
