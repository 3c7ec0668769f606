/* The parts of a result, in words. */
#pragma once

#include "base/json.h"

/* "2 errors, 1 warning", or "no findings". */
const char *counts_text(struct arena *arena, int64_t errors, int64_t warnings, int64_t notes);
/* That for a result of `check`, or else why it "could not be checked". */
const char *verdict_text(struct arena *arena, const cJSON *file);
/* "Conv '/stem/Conv' in Loop.body", for a diagnostic's `node`. Not yet inert. */
const char *node_text(struct arena *arena, const cJSON *node);
/* The message, the node, the notes and the help, a line each. Each line is inert. */
const char *diagnostic_text(struct arena *arena, const cJSON *diagnostic);
