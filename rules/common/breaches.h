/* Words for what a deployment target makes of a model. */
#pragma once

#include "lint/rule.h"
#include "targets/evaluate.h"

/* Calls `visit` once for each distinct release that has facts. Each is evaluated once a check. */
void each_evaluation(struct lint *lint,
                     void (*visit)(struct lint *lint, const struct evaluation *evaluation));
/* Reports each broken limit that has this outcome. */
void report_broken_limits(struct lint *lint, const struct evaluation *evaluation,
                          enum outcome outcome);
/* Whether a target is a surveyed release of ONNX Runtime, up to `newest` if that is not NULL. */
bool targets_surveyed_runtime(struct lint *lint, const char *newest);
