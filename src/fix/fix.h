/*
 * Repairs and transformations. A repair starts from a finding, and the same test that lets it run
 * marks the finding, so the two cannot disagree.
 */
#pragma once

#include "base/stamp.h"
#include "lint/rule.h"

/* Sets `fixable` or `has_unsafe_fix` on each of lint->findings that a repair mends. */
void fix_mark_findings(struct lint *lint);

struct text_pair {
    const char *key, *value;
};

/* What is done only on request, and where the result goes. */
struct fix_request {
    const char *output;                      /* NULL for a dry run, and for a result in memory. */
    const struct dependencies *dependencies; /* Nothing is written if these files have changed. */
    struct scan_options scan;
    bool is_in_place, is_dry_run;
    bool keeps_external; /* A result in memory refers to the same data files, if it can. */

    bool is_unsafe, simplifies, to_fp16;
    int64_t opset;            /* 0 leaves it. */
    struct word_list targets; /* Those of the request; the settings have the configuration's too. */
    bool pins_sizes;          /* The sizes in the settings become the model's. */
    /* Each axis of the shapes that have a name in them. Those with no `name` are pinned. */
    const struct named_axis *named_axes;
    size_t n_named_axes;

    struct word_list inputs, outputs;
    struct word_list exposed; /* Names or globs. */
    struct text_pair *renames, *metadata;
    size_t n_renames, n_metadata;
    bool writes_shapes, names_nodes, makes_names_safe, strips_docs;
};

struct change {
    const char *repair; /* The rule that it mends, or the option that asked for it. */
    const char *message;
    const char *assumption; /* NULL for a safe change. */
    uint32_t kind;          /* The same for changes that are worded alike. */
};

struct fix_result {
    struct change *changes;
    size_t n_changes;
    /* As repaired. For a result in memory, its `source` is the whole of it. */
    struct model *model;
    const struct inference *inference; /* Of `model`, with no sizes given. */
    /* What a pass refused, or errors that the changes brought. With any, there is no result. */
    struct findings added;
    const char *refused_by; /* The pass, if it was one. */
    bool is_written;
};

/* The model has a graph. Failing to write refuses the job, and leaves every file as it was. */
struct fix_result fix_model(struct model *model, const struct settings *settings,
                            const struct rule *const *rules, const struct fix_request *request);
