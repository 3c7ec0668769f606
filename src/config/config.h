/* The configuration file. docs/configuration.md describes it. */
#pragma once

#include "config/find.h"
#include "lint/rule.h"
#include "lint/settings.h"

/* Fills zeroed settings. A configuration with any mistake in it refuses the job. */
void config_apply(struct settings *settings, const struct config *config,
                  const struct rule *const *rules);

/* Refuses a name or glob that matches no rule. */
const char *entry_check_rule(const struct entry *entry, const struct rule *const *rules,
                             const char *pattern);
