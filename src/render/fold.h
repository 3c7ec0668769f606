/* Gathers the repeats of a finding, so that forty layers with one fault read as one. */
#pragma once

#include "base/json.h"

struct fold {
    const cJSON *first;
    const cJSON **repeats;
    size_t n_repeats;
    bool repeats_differ; /* In more than names. */
};

/* In the order of each one's first diagnostic. */
struct fold *fold_diagnostics(struct arena *arena, const cJSON *diagnostics, size_t *count);
