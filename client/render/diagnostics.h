/* Diagnostics for people to read. */
#pragma once

#include "base/json.h"

#include <stdio.h>

struct text_style {
    FILE *out;
    bool colour;
    bool unfolded; /* Show each repeat of a finding in full. */
};

/* The `diagnostics` of a result, if it has any. Each ends in a blank line. */
void render_diagnostics(struct arena *arena, const struct text_style *style, const char *path,
                        const cJSON *result);
/* "2 errors, 1 warning", or "no findings". */
const char *counts_text(struct arena *arena, int64_t errors, int64_t warnings, int64_t notes);
/* "Conv '/stem/Conv' in Loop.body", for a diagnostic's `node`. Not yet inert. */
const char *node_text(struct arena *arena, const cJSON *node);
/* The message, the node, the notes and the help, a line each. Each line is inert. */
const char *diagnostic_text(struct arena *arena, const cJSON *diagnostic);
