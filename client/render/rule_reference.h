/* What a rule says of itself, for `rules` and `explain`. */
#pragma once

#include "base/json.h"
#include "lint/rule.h"

/* Every rule, by name. NULL ends the list. */
const struct rule **rules_by_name(struct arena *arena);

void rule_print_text(struct arena *arena, const struct rule *rule, bool colour);
void rule_print_markdown(struct arena *arena, const struct rule *rule);
void rule_fill_json(cJSON *object, const struct rule *rule);
