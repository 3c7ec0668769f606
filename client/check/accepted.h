/* The entries of a baseline, and which findings they stand for. */
#pragma once

#include "base/entry.h"

struct accepted {
    const char *model;          /* Its path from the baseline's directory, as inert text. */
    const char *rule, *message; /* Either may be NULL. */
    uint64_t fingerprint;
    bool is_our_wording; /* This release wrote the message. */
    const cJSON *json;
};

/* In the order of their models, and then of their fingerprints. */
struct accepted_list {
    struct accepted *items;
    size_t count;
};

enum { BASELINE_VERSION = 1 };

/* A mistake in the file refuses the job. */
struct accepted_list accepted_read(const struct entry *root);
/* The JSON of a new entry. The caller deletes it. */
cJSON *accepted_entry(const char *model, const cJSON *diagnostic);
/* For each of the model's diagnostics, whether an entry stands for it. One stands for one. */
const bool *accepted_match(struct arena *arena, struct accepted_list all, const char *model,
                           const cJSON *diagnostics);
