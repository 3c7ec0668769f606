/* Diagnostics for people to read. */
#pragma once

#include "render/page.h"

/* The `diagnostics` of a result, if it has any. Each ends in a blank line. */
void render_diagnostics(const struct page *page, const cJSON *result);
/* The same on the aside, for a result whose subject is something else. */
void render_faults(const struct page *page, const cJSON *result);
/* "2 errors, 1 warning", or "no findings". */
const char *counts_text(struct arena *arena, int64_t errors, int64_t warnings, int64_t notes);
/* "Conv '/stem/Conv' in Loop.body", for a diagnostic's `node`. Not yet inert. */
const char *node_text(struct arena *arena, const cJSON *node);
/* The message, the node, the notes and the help, a line each. Each line is inert. */
const char *diagnostic_text(struct arena *arena, const cJSON *diagnostic);
