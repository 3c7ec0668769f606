#include "lint/lint.h"

#include "base/suggest.h"

#include <fnmatch.h>

const struct rule *rule_named(const struct rule *const *rules, const char *name)
{
    while (*rules && !same_text((*rules)->name, name))
        rules++;
    return *rules;
}

const char *rule_unknown_text(struct arena *arena, const struct rule *const *rules,
                              const char *pattern)
{
    struct suggestion nearest = {.word = pattern};

    for (const struct rule *const *rule = rules; *rule; rule++)
        if (fnmatch(pattern, (*rule)->name, 0) == 0)
            return NULL;
    for (; *rules; rules++)
        suggest_offer(&nearest, (*rules)->name);
    if (nearest.best)
        return arena_printf(arena, "unknown rule '%s'; did you mean '%s'?", pattern, nearest.best);
    return arena_printf(arena, "unknown rule '%s'; `onnxlint-client rules` lists them", pattern);
}
