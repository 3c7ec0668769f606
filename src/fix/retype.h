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

/* A value's type as inferred, over its value_info; NULL unless that makes a whole type. */
const struct type *inferred_type(struct fixer *fixer, const struct value *value);
const struct type *type_with_dim(struct arena *arena, const struct type *type, int axis,
                                 struct declared_dim dim);

/* Lists the change, if it is one. `role` is for that: "output". A NULL type does nothing. */
void retype(struct fixer *fixer, const char *role, const struct declaration *declaration,
            const struct type *type);
void refine_list(struct fixer *fixer, const char *role, const struct declaration *list,
                 uint32_t count, enum refinement refinement);
/* The outputs and value_info entries of every graph outside functions. */
void refine_declarations(struct fixer *fixer, enum refinement refinement);
