/* What front ends need to know of rules and parameters, without a model. */
#include "api/api.h"

#include "config/config.h"
#include "config/request.h"
#include "lint/lint.h"
#include "rules/table.h"

static struct settings settings_of(struct arena *arena, const cJSON *params)
{
    struct settings settings = {0};

    request_apply(&settings, &(struct entry){.arena = arena, .item = params}, rule_table);
    return settings;
}

void api_check_params(struct arena *arena, const cJSON *params)
{
    const char *file = json_get_text(params, "config");

    if (file) {
        struct config config = config_find(&(struct dependencies){.arena = arena}, params, file);

        config_apply(&(struct settings){0}, &config, rule_table);
    }
    settings_of(arena, params);
}

struct names api_rules_off(struct arena *arena, const cJSON *params)
{
    struct settings settings = settings_of(arena, params);
    struct names off = {.arena = arena};

    for (const struct rule *const *rule = rule_table; *rule; rule++)
        if (lint_is_off(&settings, *rule))
            names_intern_text(&off, (*rule)->name);
    return off;
}

static bool has_finding(const cJSON *result, bool (*is_sought)(const struct rule *rule))
{
    const cJSON *diagnostics = json_get(result, "diagnostics"), *item;

    cJSON_ArrayForEach (item, diagnostics) {
        const char *name = json_get_text(item, "rule");
        const struct rule *rule = name ? rule_named(rule_table, name) : NULL;

        if (rule && is_sought(rule))
            return true;
    }
    return false;
}

static bool suggests_unfinished(const struct rule *rule)
{
    return rule->suggests_unfinished;
}

bool api_looks_unfinished(const cJSON *result)
{
    return has_finding(result, suggests_unfinished);
}

static bool is_of_missing_data(const struct rule *rule)
{
    return rule->fault == FAULT_EXTERNAL_DATA_MISSING;
}

bool api_misses_data(const cJSON *result)
{
    return has_finding(result, is_of_missing_data);
}
