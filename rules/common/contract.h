/* What the parts of the contract rule share. */
#pragma once

#include "lint/rule.h"

/* Compares element type and rank. Gives whether the axes can be compared. `kind` is "input". */
bool contract_check_type(struct lint *lint, const struct inference *inference, const char *kind,
                         const struct declaration *declared,
                         const struct contract_tensor *expected);
/* Unless the inference `is_served`, which is at the contract's sizes, only constants are compared.
 */
void contract_check_outputs(struct lint *lint, const struct inference *served, bool is_served);
/* "8", or "1 to 8". */
const char *contract_range_text(struct arena *arena, int64_t lowest, int64_t highest);
