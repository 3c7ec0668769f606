#include "rules/table.h"

#define ENTRY(stem) extern const struct rule rule_##stem;
#include "rules.inc"
#undef ENTRY

const struct rule *const rule_table[] = {
#define ENTRY(stem) &rule_##stem,
#include "rules.inc" // NOLINT(readability-duplicate-include)
    NULL,
};
