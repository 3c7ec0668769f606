#include "config/config.h"

#include "base/entry.h"
#include "config/contract.h"
#include "config/path_glob.h"
#include "lint/lint.h"
#include "targets/registry.h"

enum { CONFIG_VERSION = 1 };

#define LAYER_KEYS WORDS("rules", "suppress", "targets", "skip_weights", "contract")

static void read_rules(struct settings *settings, const struct entry *object,
                       const struct rule *const *rules)
{
    FOR_MEMBERS (member, object) {
        const char *level = entry_text(&member);
        struct rule_setting setting = {entry_check_rule(object, rules, member.name),
                                       same_text(level, "off"), severity_from_name(level)};

        if (!setting.is_off && !setting.severity && !same_text(level, "on"))
            entry_refuse(&member, "expected off, on, note, warning or error, found '%s'", level);
        *PUSH(object->arena, settings->rules, settings->n_rules) = setting;
    }
}

static void read_suppressions(struct settings *settings, const struct entry *list,
                              const struct rule *const *rules)
{
    FOR_ITEMS (item, list) {
        struct entry rule = entry_member(&item, "rule"), node = entry_member(&item, "node");
        struct entry tensor = entry_member(&item, "tensor");

        entry_check_keys(&item, WORDS("rule", "node", "tensor", "reason"), NULL);
        if (!rule.item)
            entry_refuse(&item, "'rule' is missing; \"*\" stands for every rule");
        *PUSH(list->arena, settings->suppressions, settings->n_suppressions) =
            (struct suppression){entry_check_rule(&rule, rules, entry_text(&rule)),
                                 entry_text(&node), entry_text(&tensor)};
    }
}

static struct word_list read_targets(const struct entry *list)
{
    FOR_ITEMS (target, list) {
        const char *mistake = target_mistake(list->arena, entry_text(&target));

        if (mistake)
            entry_refuse(&target, "%s", mistake);
    }
    return entry_words(list);
}

/* The top level, or one override. */
static void read_layer(struct settings *settings, const struct entry *layer,
                       const struct rule *const *rules)
{
    FOR_MEMBERS (member, layer) {
        if (same_text(member.name, "rules"))
            read_rules(settings, &member, rules);
        else if (same_text(member.name, "suppress"))
            read_suppressions(settings, &member, rules);
        else if (same_text(member.name, "targets"))
            settings->targets = read_targets(&member);
        else if (same_text(member.name, "skip_weights"))
            settings->skip_weights = entry_flag(&member, false);
        else if (same_text(member.name, "contract"))
            settings->contract = config_read_contract(&member);
    }
}

static bool any_matches(const struct entry *patterns, const char *path)
{
    bool found = false;

    FOR_ITEMS (pattern, patterns)
        found |= path_glob_matches(patterns->arena, entry_text(&pattern), path);
    return found;
}

static void read_config(struct settings *settings, const struct entry *root,
                        const struct rule *const *rules, const char *path)
{
    struct entry exclude = entry_member(root, "exclude");
    struct entry overrides = entry_member(root, "overrides");

    entry_check_version(root, CONFIG_VERSION);
    entry_check_keys(root, LAYER_KEYS, WORDS("exclude", "overrides", "version", "$schema"));
    read_layer(settings, root, rules);
    settings->is_excluded = any_matches(&exclude, path);

    /* Those for other paths are read too, so that a mistake shows at once. */
    FOR_ITEMS (override, &overrides) {
        struct entry paths = entry_member(&override, "paths");
        struct settings unused = {0};

        entry_check_keys(&override, WORDS("paths"), LAYER_KEYS);
        if (!paths.item)
            entry_refuse(&override, "'paths' is missing");
        read_layer(any_matches(&paths, path) ? settings : &unused, &override, rules);
    }
}

void config_apply(struct settings *settings, const struct config *config,
                  const struct rule *const *rules)
{
    if (config->root.item)
        read_config(settings, &config->root, rules, config->subject);
}

const char *entry_check_rule(const struct entry *entry, const struct rule *const *rules,
                             const char *pattern)
{
    const char *mistake = pattern ? rule_unknown_text(entry->arena, rules, pattern) : NULL;

    if (mistake)
        entry_refuse(entry, "%s", mistake);
    return pattern;
}
