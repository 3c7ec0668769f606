#pragma once

#include "rules/common/constants.h"

/*
 * Whether a Slice or a Gather with constant operands, reading the constant as it is stored, is
 * known to take none of its NaN or infinite elements.
 */
bool selects_only_finite(struct lint *lint, const struct reading *reading,
                         const struct constant *constant);
