/* Puts a broken limit into words. */
#pragma once

#include "targets/evaluate.h"

/* "input 1 (W) must be constant when attribute 'mode' is 'linear'", or the limit's own words. */
const char *breach_reason(struct judge *judge, const struct breach *breach);
/* What the operand really is: "'w' is float[2,3]". NULL if the reason says it all. */
const char *breach_evidence(struct judge *judge, const struct breach *breach);
/* NULL if nothing in particular can be advised. */
const char *breach_remedy(struct judge *judge, const struct breach *breach);
