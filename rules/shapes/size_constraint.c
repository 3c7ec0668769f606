#include "dims/expr.h"
#include "rules/common/causes.h"
#include "rules/common/sizes.h"
#include "sizes/pinned.h"
#include "sizes/simple.h"
#include "sizes/trial.h"
#include "sizes/words.h"

enum { MOST_NOTED = 6, TINY_SIZE = 32 };

/* Nobody feeds a network less than its stride, or a mask of another length than its tokens. */
static bool is_obvious(struct sizes *sizes, const struct size_rule *rule)
{
    if (rule->symbol < 0) {
        const struct demand *usual = demand_usual(sizes->pool, rule->demand);
        const struct expr *test = expr_at(sizes->pool, usual->holds.expr);

        return expr_is_comparison(test->kind) && test->kind != KIND_NE &&
               !test->operands[0].constant && demand_is_linear(sizes->pool, usual);
    }

    const struct size_set *set = &sizes->symbols[rule->symbol].set;
    const struct simple_rule *simple = sizes_simple_rules(sizes);
    struct simple_rule own = {set->stretches[0].period, set->stretches[0].range};

    if (simple && simple[rule->symbol].step)
        own = simple[rule->symbol];
    return own.step == 1 && own.range.lowest <= TINY_SIZE && own.range.highest == INT64_MAX;
}

/* baked-dim leaves a convolution's channels alone, as exporters often name every axis. */
static void explain_channels(struct finding *finding, struct sizes *sizes, uint32_t index)
{
    const struct size_symbol *symbol = &sizes->symbols[index];
    int64_t size = set_above(&symbol->set, 0);

    if (!set_is_pinned(&symbol->set) || sizes_pin(sizes, index) || finding->help)
        return;
    finding_help(finding,
                 "'%s' is axis 1, the channels of a convolution: declare it as %" PRId64
                 ". If it was meant for another axis, correct dynamic_axes: the layout is [batch, "
                 "channels, ...].",
                 symbol->name, size);
}

/* Whether size-range, or a rule that knows the cause, speaks for it. */
static bool is_covered(struct lint *lint, struct sizes *sizes, const struct size_rule *rule)
{
    for (size_t i = 0; i < rule->demand->n_symbols; i++)
        if (sizes_is_requested(&sizes->symbols[rule->demand->symbols[i]], &lint->settings->sizes))
            return true;
    if (lint_has_sizes(lint))
        return false;
    for (size_t i = 0; i < rule->demand->n_symbols; i++)
        if (lint_causes(lint)->items[rule->demand->symbols[i]].kind)
            return true;
    return false;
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
        if (is_covered(lint, sizes, rule) || is_obvious(sizes, rule))
            continue;
        if (!finding)
            finding =
                lint_report_demand(lint, rule->demand, "not every size works; %s%s",
                                   rule->symbol < 0 ? "the sizes must satisfy " : "", rule->text);
        else if (finding->n_notes < MOST_NOTED)
            finding_note(finding, "also %s", rule->text);
        else
            n_more++;
        if (rule->symbol >= 0)
            explain_channels(finding, sizes, (uint32_t)rule->symbol);
    }
    if (n_more)
        finding_note(finding, "and %zu more", n_more);
    if (finding && sizes->incomplete_at && !sizes_simple_rules(sizes))
        finding_note(finding, "there may be more: what %s needs could not be worked out",
                     node_label(lint->arena, sizes->incomplete_at));
}

const struct rule rule_size_constraint = {
    .name = "size-constraint",
    .severity = SEVERITY_NOTE,
    .summary = "Dynamic inputs work only at some sizes.",
    .why =
        "At any other size the model fails deep inside, with an error that does not name the rule.",
    .help = "Pad, resize or truncate inputs to fit. `onnxlint-client sizes` gives each rule with "
            "its nodes.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[1,3,height,width] x) => (float[1,12,?,?] y) {\n"
               "  y = SpaceToDepth<blocksize = 2>(x)\n"
               "}\n",
    .check_model = check_model,
};
