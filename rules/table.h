#pragma once

#include "lint/rule.h"

/* Every rule; NULL ends the table. */
extern const struct rule *const rule_table[];
/* The directory of its file, such as "structure". NULL for a rule that is not in the table. */
const char *rule_group(const struct rule *rule);
