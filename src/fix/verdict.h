/* Whether a repaired model is worse than the original. No setting can hide an error from this. */
#pragma once

#include "lint/rule.h"

/* The errors of lint->model under every rule and its contract, short of reading the weights. */
struct findings verdict_errors(const struct lint *lint, const struct rule *const *rules);
/* The errors in the sizes asked for: names that the model lacks, and axes that are fixed. */
struct findings verdict_on_request(const struct lint *lint, const struct rule *const *rules);
/* Those of `after` that are new. */
struct findings verdict_added(const struct findings *before, struct findings after);
/* Of those, the ones that no error of the original was hiding. */
struct findings verdict_uncovered_aside(const struct lint *original, struct findings added);
