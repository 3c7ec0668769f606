/* Temporary directories, for the tests, the benchmarks and the fuzzers. */
#pragma once

#include <limits.h>

/* Makes one under $TMPDIR, moves into it, and stores its absolute path. Failure ends the process.
 */
void directory_enter_new(const char *purpose, char path[static PATH_MAX]);
/* With everything in it. Links are not followed. */
void directory_remove(const char *path);
