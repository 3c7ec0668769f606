#pragma once

#include "lint/rule.h"
#include "sizes/sizes.h"

/* Reports another inference's fault at its node, as "LEAD: its message". */
struct finding *lint_report_cause(struct lint *lint, const struct finding *cause, const char *lead);
/*
 * Looks for a size within the ranges of `options`, for which `sizes` was solved, that fails.
 * Reports it as "SUBJECT fails at height 321: ...", and returns whether it did. If it finds
 * neither a failure nor a proof, it warns of that.
 */
bool lint_check_ranges(struct lint *lint, struct sizes *sizes,
                       const struct inference_options *options, const char *subject);
