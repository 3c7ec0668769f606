/* The one directory in which fuzzed input may read and write. */
#pragma once

#include "base/util.h"

/*
 * The first call makes a directory under $TMPDIR, furnishes it and enters it. It is removed at
 * exit. Returns its absolute path.
 */
const char *scratch_enter(void);
/*
 * Writes into the working directory a configuration, at which the search for one stops, and
 * weights.bin for external data.
 */
void scratch_furnish(void);
/* Aborts on failure. */
void scratch_write(const char *name, const void *bytes, size_t length);
