/* Prints many dims in full, abbreviating what they share so that output cannot blow up. */
#pragma once

#include "dims/dim.h"

struct dim_abbreviation {
    const char *name;    /* Distinct from every symbol's. */
    const char *text;    /* In symbols and earlier abbreviations. */
    const char *formula; /* For a symbol that has one: what `text` spells out. */
    bool is_step;        /* It serves only to spell out a formula. */
};

struct dim_printer *dim_printer_new(struct dim_pool *pool);
/* Without the cases that all which is assumed by now rules out, if that is shorter. */
struct dim dim_printer_shorten(struct dim_printer *printer, struct dim a);
/* Python syntax; NULL when unknown. */
const char *dim_print(struct dim_printer *printer, struct dim a);
/* Defines a step of a formula, and gives its name. Equal texts share one. */
const char *dim_printer_step(struct dim_printer *printer, const char *text);
/* Those that the texts so far use, in order of definition. */
const struct dim_abbreviation *dim_printer_abbreviations(const struct dim_printer *printer,
                                                         size_t *count);
/* Whether the texts so far, or their abbreviations, mention that symbol, which has no formula. */
bool dim_printer_used(const struct dim_printer *printer, size_t symbol);
