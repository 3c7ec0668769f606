/* The parameters that every method takes. */
#pragma once

#include "base/entry.h"
#include "lint/rule.h"
#include "lint/settings.h"

/* Their keys; NULL ends the list. */
extern const char *const request_keys[];

/* Lays them over the settings. A mistake refuses the job. */
void request_apply(struct settings *settings, const struct entry *params,
                   const struct rule *const *rules);
