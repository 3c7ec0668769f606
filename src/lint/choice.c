/* Which rules and findings the settings let through. */
#include "lint/lint.h"

#include <fnmatch.h>

static bool matches(const char *glob, const char *text)
{
    /* Names such as "out[0]" are meant literally. */
    return !glob || same_text(glob, text) || fnmatch(glob, text, 0) == 0;
}

/* The sizes were not applied, so the model was not analysed as asked. */
static bool is_of_request(enum fault fault)
{
    return fault == FAULT_UNKNOWN_INPUT || fault == FAULT_INPUT_SHAPE_MISMATCH;
}

struct rule_setting lint_setting(const struct settings *settings, const struct rule *rule)
{
    if (!settings->select.count && !settings->n_rules)
        return (struct rule_setting){0};

    bool is_vital = is_of_request(rule->fault);
    struct rule_setting result = {.is_off = settings->select.count && !is_vital};

    for (size_t i = 0; i < settings->select.count; i++)
        if (matches(settings->select.items[i], rule->name))
            result.is_off = false;

    bool is_selected = !result.is_off;
    for (size_t i = 0; is_selected && i < settings->n_rules; i++) {
        const struct rule_setting *entry = &settings->rules[i];

        if (is_vital ? !same_text(entry->rule, rule->name) : !matches(entry->rule, rule->name))
            continue;
        result.is_off = entry->is_off;
        if (entry->severity)
            result.severity = entry->severity;
    }
    return result;
}

bool lint_is_off(const struct settings *settings, const struct rule *rule)
{
    return lint_setting(settings, rule).is_off;
}

size_t lint_count_off(const struct settings *settings, const struct rule *const *rules)
{
    size_t count = 0;

    for (; settings->n_rules && *rules; rules++)
        count += lint_is_off(settings, *rules);
    return count;
}

static bool suppresses(const struct suppression *suppression, const struct finding *finding)
{
    if (!matches(suppression->rule, finding->rule->name))
        return false;
    if (suppression->node &&
        (!finding->node || !matches(suppression->node, node_name(finding->node)->text)))
        return false;
    for (size_t i = 0; i < finding->n_tensors; i++)
        if (matches(suppression->tensor, finding->tensors[i]->text))
            return true;
    return !suppression->tensor;
}

bool lint_is_suppressed(const struct settings *settings, const struct finding *finding)
{
    for (size_t i = 0; i < settings->n_suppressions; i++)
        if (suppresses(&settings->suppressions[i], finding))
            return true;
    return false;
}
