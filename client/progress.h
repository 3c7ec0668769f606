/* A bar on standard error, if that is a terminal, once reading weights has taken a second. */
#pragma once

#include "api/api.h"

/* Start zeroed. */
struct progress {
    int64_t next_ms; /* When to draw next. */
    bool is_shown;
};

/* Options that use every processor and report to `progress`. */
struct scan_options progress_scan_options(struct progress *progress);
/* Erases the bar. */
void progress_clear(struct progress *progress);
