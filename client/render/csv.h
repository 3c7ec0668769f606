/* Comma-separated values that are safe to open in a spreadsheet. */
#pragma once

#include "base/arena.h"

/* Prints one record. A NULL cell is empty. */
void csv_row(struct arena *arena, const char *const *cells, size_t count);
