/* The repair for a mask whose fill float16 cannot hold. */
#pragma once

#include "fix/fixer.h"
#include "rules/common/constants.h"

/* Makes a mask's fill one that float16 holds. The finding's `detail` is the fill's value. */
extern const struct repair repair_mask_fill;
/* Offers that repair, if the constant is a fill, alone or among zeros. */
void offer_mask_repair(struct finding *finding, const struct constant *constant);
