/*
 * Repairs. They start from findings, and the same test that lets a repair run sets a finding's
 * `fixable`, so the two cannot disagree.
 */
#pragma once

#include "base/stamp.h"
#include "lint/rule.h"

/* Sets `fixable` on each of lint->findings. */
void fix_mark_findings(struct lint *lint);

/* What is done only on request, and where the result goes. */
struct fix_request {
    const char *output;                      /* NULL only for a dry run. */
    const struct dependencies *dependencies; /* Nothing is written if these files have changed. */
    bool is_in_place, is_dry_run;
    bool pins_sizes; /* The sizes in the settings become the model's. */
    bool writes_shapes, names_nodes, makes_names_safe, strips_docs;
    struct word_list exposed; /* Names or globs. */
};

struct change {
    const char *repair; /* The rule that it mends, or the option that asked for it. */
    const char *message;
};

struct fix_result {
    struct change *changes;
    size_t n_changes;
    struct model *model; /* As repaired. */
    /* Errors of `model` that the original lacks. If there are any, nothing was written. */
    struct findings added;
    bool is_written;
};

/* The model has a graph. Failing to write refuses the job, and leaves every file as it was. */
struct fix_result fix_model(struct model *model, const struct settings *settings,
                            const struct rule *const *rules, const struct fix_request *request);
