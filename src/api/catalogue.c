#include "api/catalogue.h"

#include "rules/table.h"

void json_fill_rule(cJSON *object, const struct rule *rule)
{
    json_add_text(object, "rule", rule->name);
    json_add_text(object, "group", rule_group(rule));
    json_add_text(object, "severity", severity_name(rule->severity));
    json_add_text(object, "summary", rule->summary);
    json_add_text(object, "why", rule->why);
    json_add_text(object, "help", rule->help);
    json_add_text(object, "example", rule->example);
    json_add_text(object, "example_options", rule->example_options);
    json_add_text(object, "example_config", rule->example_config);
    json_add_text(object, "example_in_words", rule->example_in_words);
}
