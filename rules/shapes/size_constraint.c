#include "rules/common/sizes.h"
#include "sizes/pinned.h"
#include "sizes/trial.h"
#include "sizes/words.h"

enum { MOST_NOTED = 6 };

/* Whether baked-dim or size-range speaks for it. */
static bool is_covered(const struct lint *lint, struct sizes *sizes, const struct size_rule *rule)
{
    for (size_t i = 0; i < rule->demand->n_symbols; i++)
        if (sizes_is_requested(&sizes->symbols[rule->demand->symbols[i]], &lint->settings->sizes))
            return true;
    if (lint_has_sizes(lint))
        return false;
    return rule->symbol >= 0 ? sizes_pin(sizes, (uint32_t)rule->symbol) != NULL
                             : sizes_is_pin(sizes, rule->demand);
}

static void check_model(struct lint *lint)
{
    struct sizes *sizes = lint_sizes(lint);
    struct finding *finding = NULL;
    size_t n_rules;
    size_t n_more = 0;

    if (!sizes || sizes->conflict.count)
        return;

    const struct size_rule *rules = sizes_rules(sizes, &n_rules);
    for (const struct size_rule *rule = rules; n_rules--; rule++) {
        if (is_covered(lint, sizes, rule))
            continue;
        if (!finding)
            finding =
                lint_report_demand(lint, rule->demand, "not every size works; %s%s",
                                   rule->symbol < 0 ? "the sizes must satisfy " : "", rule->text);
        else if (finding->n_notes < MOST_NOTED)
            finding_note(finding, "also %s", rule->text);
        else
            n_more++;
    }
    if (n_more)
        finding_note(finding, "and %zu more", n_more);
}

const struct rule rule_size_constraint = {
    .name = "size-constraint",
    .severity = SEVERITY_NOTE,
    .summary = "Dynamic inputs work only at some sizes.",
    .why =
        "At any other size the model fails deep inside, with an error that does not name the rule.",
    .help = "Pad or resize inputs to fit. `onnxlint-client sizes` gives each rule with its nodes.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[1,3,height,width] x) => (float[1,12,?,?] y) {\n"
               "  y = SpaceToDepth<blocksize = 2>(x)\n"
               "}\n",
    .check_model = check_model,
};
