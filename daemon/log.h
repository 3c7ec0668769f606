/* The daemon's log, on standard error. For the loop thread only. */
#pragma once

#include "service/watch/watcher.h"

/* The text is made inert. If no one reads the log, lines are counted and dropped. */
PRINTF_LIKE(1) void log_line(const char *format, ...);
void log_verdict(const struct watched *model);
