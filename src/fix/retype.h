/* Working out a declaration's new type, and writing it. */
#pragma once

#include "fix/fixer.h"
#include "format/text/syntax.h"

enum refinement {
    REFINE_SIZES, /* Only numbers are added. */
    REFINE_SHAPE, /* The shape is completed and corrected, and a missing element type filled in. */
    REFINE_ALL,   /* A wrong element type is corrected too. */
};

/* `declared`, which may be NULL, brought in line with the fact. What is not known stays as it was.
 */
const struct type *type_refined(struct lint *lint, const struct type *declared,
                                const struct fact *fact, enum refinement refinement);

/* Changes only the parts that differ, so denotations stay. `role` is for the log: "output". */
void retype(struct fixer *fixer, const char *role, const struct declaration *declaration,
            const struct type *type);
