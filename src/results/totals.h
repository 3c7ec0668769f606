/* The sum of one or more results of `check`. */
#pragma once

#include "base/json.h"
#include "results/severity.h"

#include <limits.h>
#include <stdio.h>

struct totals {
    int64_t files, failures, errors, warnings, notes, fixable, baselined;

    /* What configurations left out. The paths are the first that were seen, or empty. */
    char config[PATH_MAX], foreign_config[PATH_MAX];
    bool has_more_configs, skips_weights;
    int64_t rules_off, suppressed;
};

void totals_add(struct totals *totals, const cJSON *file);
/* Whether there is a finding at least so grave. Never for SEVERITY_DEFAULT. */
bool totals_reach(const struct totals *totals, enum severity severity);
/* A line that names the configuration, if it left something out or was passed over. */
void totals_print_omissions(struct arena *arena, FILE *out, bool has_colour,
                            const struct totals *totals);
/* That, and the last line of a check. It names `path`, or with NULL counts the files. */
void totals_print(struct arena *arena, FILE *out, bool has_colour, const struct totals *totals,
                  const char *path);
