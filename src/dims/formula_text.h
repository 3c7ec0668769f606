/* The two ways to write a formula. The sizes in it go through the printer. */
#pragma once

#include "dims/formula.h"
#include "dims/printer.h"

/* For people: "floor(h*(800/min(h,w)))". */
const char *formula_text(struct arena *arena, struct dim_printer *printer,
                         const struct formula *formula);
/* For programs: an integer expression with the same value, over steps that it defines. */
const char *formula_spell_out(struct arena *arena, struct dim_printer *printer,
                              const struct formula *formula);
