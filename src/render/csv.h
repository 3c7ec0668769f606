/* Comma-separated values that are safe to open in a spreadsheet. */
#pragma once

#include "render/page.h"

/* Prints one record. A NULL cell is empty. */
void csv_row(const struct page *page, const char *const *cells, size_t count);
