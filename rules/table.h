#pragma once

#include "lint/rule.h"

/* Every rule; NULL ends the table. */
extern const struct rule *const rule_table[];
