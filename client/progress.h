/* A bar on standard error, if that is a terminal, once reading weights has taken a second. */
#pragma once

#include "base/util.h"

/* Start zeroed. */
struct progress {
    int64_t next_ms; /* When to draw next. */
    bool is_shown;
};

/* For onnxlint_on_progress, with a struct progress. */
void progress_draw(void *data, uint64_t done, uint64_t total);
/* Erases the bar. */
void progress_clear(struct progress *progress);
