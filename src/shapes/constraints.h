/* Facts against the type constraints of a signature. What is unknown passes. */
#pragma once

#include "shapes/fact.h"

bool constraint_allows_form(const struct op_constraint *constraint, const struct fact *fact);

/* The same, and quick for a tensor that passes. */
static inline bool constraint_allows(const struct op_constraint *constraint,
                                     const struct fact *fact)
{
    return (fact->kind == TYPE_TENSOR && constraint->allowed[FORM_TENSOR] >> fact->dtype & 1) ||
           constraint_allows_form(constraint, fact);
}

/* What a constraint says of a type that no input binds. */
struct fact constraint_implied_type(struct arena *arena, const struct op_constraint *constraint);
/* For messages: the element types allowed in the fact's own form, if any are; else the forms. */
const char *constraint_expectation(struct arena *arena, const struct op_constraint *constraint,
                                   const struct fact *fact);
