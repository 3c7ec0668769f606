/* Models that come through standard input or a pipe, which can be read only once and in order. */
#pragma once

#include "base/stamp.h"
#include "onnxlint.h"

/* Whether the path is "-" or a pipe. */
bool path_is_piped(const char *path);
/* Reads it, unless that has been done, and keeps it. Returns why that failed, or NULL. */
const char *piped_read(const char *path);
/* Resets the handle, and gives it all that have been read. Any thread may call these. */
void piped_lend(onnxlint *lint);
