/* The configuration file. docs/configuration.md describes it. */
#pragma once

#include "config/find.h"

/* Fills zeroed settings. A configuration with any mistake in it refuses the job. */
void config_apply(struct settings *settings, const struct config *config,
                  const struct rule *const *rules);
