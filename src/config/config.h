/* The configuration file. docs/configuration.md describes it. */
#pragma once

#include "base/stamp.h"
#include "lint/rule.h"
#include "lint/settings.h"

#define CONFIG_NAME ".onnxlint.json"

/*
 * Fills zeroed settings from the nearest file at or above the directory that holds `path`, and
 * records each place it looked. A file with any mistake in it refuses the job.
 */
void config_apply(struct settings *settings, struct dependencies *dependencies,
                  const struct rule *const *rules, const char *path);
