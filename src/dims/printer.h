/* Prints many dims in full, abbreviating what they share so that output never grows exponentially.
 */
#pragma once

#include "dims/dim.h"

struct dim_abbreviation {
    const char *name; /* Distinct from every symbol's. */
    const char *text; /* In symbols and earlier abbreviations. */
};

struct dim_printer *dim_printer_new(struct dim_pool *pool);
/* Python syntax; NULL when unknown. */
const char *dim_print(struct dim_printer *printer, struct dim a);
/* Those that the texts so far use, in order of definition. */
const struct dim_abbreviation *dim_printer_abbreviations(const struct dim_printer *printer,
                                                         size_t *count);
/* Whether the texts so far, or their abbreviations, mention that symbol. */
bool dim_printer_used(const struct dim_printer *printer, size_t symbol);
