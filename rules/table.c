#include "rules/table.h"

#define ENTRY(stem) extern const struct rule rule_##stem;
#include "rules.inc"
#undef ENTRY

const struct rule *const rule_table[] = {
#define ENTRY(stem) &rule_##stem,
#include "rules.inc" // NOLINT(readability-duplicate-include)
    NULL,
};

const char *rule_group(const struct rule *rule)
{
    static const char groups[][12] = {
#include "rule_groups.inc"
    };

    for (size_t i = 0; rule_table[i]; i++)
        if (rule_table[i] == rule)
            return groups[i];
    return NULL;
}
