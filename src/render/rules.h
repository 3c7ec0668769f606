/* What rules and targets say of themselves, for `rules` and `explain`. */
#pragma once

#include "lint/rule.h"
#include "render/page.h"

void rule_print_text(const struct page *page, const struct rule *rule);
void render_rules(const struct page *page);
void render_rules_markdown(const struct page *page);
void render_targets(const struct page *page);

void rule_fill_json(cJSON *object, const struct rule *rule);
void rules_fill_json(struct arena *arena, cJSON *result);
void targets_fill_json(struct arena *arena, cJSON *result);
