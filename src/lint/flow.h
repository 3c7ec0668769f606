/* The flow analysis, for rules and repairs. */
#pragma once

#include "flow/flow.h"
#include "lint/rule.h"

/* The inference with no sizes asked for. Each of these is worked out once a check. */
const struct inference *lint_plain_inference(struct lint *lint);
const struct flow *lint_flow(struct lint *lint);
