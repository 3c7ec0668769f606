/* What the rules on input sizes share. */
#pragma once

#include "lint/rule.h"
#include "sizes/sizes.h"

/* The solution, worked out once a check. NULL with nothing to solve, or if a node fails anyway. */
struct sizes *lint_sizes(struct lint *lint);
/* Whether any size was asked for. */
bool lint_has_sizes(const struct lint *lint);
/* A finding at the node that makes the demand. */
PRINTF_LIKE(3)
struct finding *lint_report_demand(struct lint *lint, const struct demand *demand,
                                   const char *format, ...);
