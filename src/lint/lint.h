/* Running the rules. In each table of rules, NULL comes last. */
#pragma once

#include "lint/rule.h"

/* NULL if there is none. */
const struct rule *rule_named(const struct rule *const *rules, const char *name);
/* Words for a name or glob that matches no rule, with the nearest; NULL if it matches one. */
const char *rule_unknown_text(struct arena *arena, const struct rule *const *rules,
                              const char *pattern);

/* What the settings make of a rule. A fault of the request goes off only by its own name. */
struct rule_setting lint_setting(const struct settings *settings, const struct rule *rule);
bool lint_is_off(const struct settings *settings, const struct rule *rule);
/* How many of the rules the settings turn off by name or glob. */
size_t lint_count_off(const struct settings *settings, const struct rule *const *rules);
bool lint_is_suppressed(const struct settings *settings, const struct finding *finding);

/*
 * Fills lint->findings: what the settings select and do not suppress, each with its rule and
 * severity, the gravest first and then in file order. The caller has set the fields before `rule`.
 */
void lint_run(struct lint *lint, const struct rule *const *rules);
/* The same for the errors of loading and inference alone, whatever the settings. */
void lint_faults(struct lint *lint, const struct rule *const *rules);
