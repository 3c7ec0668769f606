#include "fix/verdict.h"

#include "fix/fix.h"
#include "lint/lint.h"

static struct findings errors_where(const struct lint *of, const struct rule *const *rules,
                                    bool is_about_request)
{
    const struct settings plain = {.contract = of->settings->contract, .skip_weights = true};
    struct lint lint = {.arena = of->arena,
                        .model = of->model,
                        .settings = &plain,
                        .inference = of->inference,
                        .pool = of->pool,
                        .weights =
                            weights_open(of->arena, of->model, (struct scan_options){0}, true)};
    size_t count = 0;

    (is_about_request ? lint_faults : lint_run)(&lint, rules);
    fix_mark_findings(&lint);
    for (size_t i = 0; i < lint.findings.count; i++) {
        struct finding *finding = lint.findings.items[i];

        if (is_about_request ? finding->fault == FAULT_UNKNOWN_INPUT ||
                                   finding->fault == FAULT_INPUT_SHAPE_MISMATCH
                             : finding->severity == SEVERITY_ERROR)
            lint.findings.items[count++] = finding;
    }
    lint.findings.count = count;
    return lint.findings;
}

struct findings verdict_errors(const struct lint *lint, const struct rule *const *rules)
{
    return errors_where(lint, rules, false);
}

struct findings verdict_on_request(const struct lint *lint, const struct rule *const *rules)
{
    return errors_where(lint, rules, true);
}

/* Names and sizes in messages change with a repair, so errors are counted by rule. */
struct error_tally {
    struct arena *arena;
    struct names rules;
    struct growth {
        int64_t all, unfixable;
    } * growths;
    size_t count;
};

static struct growth *growth_of(struct error_tally *tally, const struct finding *finding)
{
    uint32_t id = names_intern_text(&tally->rules, finding->rule->name)->id;

    return ITEM_FOR_ID(tally->arena, tally->growths, tally->count, id);
}

static void count_errors(struct error_tally *tally, const struct findings *errors, int step)
{
    for (size_t i = 0; i < errors->count; i++) {
        struct growth *growth = growth_of(tally, errors->items[i]);

        growth->all += step;
        growth->unfixable += errors->items[i]->fixable ? 0 : step;
    }
}

/* Whether inference could not see the finding's place in the original, for a fault upstream. */
static bool was_hidden(const struct lint *original, const struct finding *finding)
{
    const struct node *node = finding->node;

    for (const struct call_site *site = finding->called_from; site; site = site->outer)
        node = site->node;
    while (node && node->graph->owner)
        node = node->graph->owner;

    const struct name *name =
        node && node->n_outputs ? node_output_name(node, 0) : finding->tensors[0];
    const struct value *value = name ? model_find_value(original->model, name->text) : NULL;
    const struct fact *fact = lint_fact(original, value);
    return value && (fact->is_tainted || !fact->dtype || fact->rank < 0);
}

struct findings verdict_uncovered_aside(const struct lint *original, struct findings added)
{
    size_t count = 0;

    for (size_t i = 0; i < added.count; i++)
        if (!was_hidden(original, added.items[i]))
            added.items[count++] = added.items[i];
    added.count = count;
    return added;
}

struct findings verdict_added(const struct findings *before, struct findings after)
{
    struct error_tally tally = {.arena = after.arena, .rules = {.arena = after.arena}};
    size_t count = 0;

    count_errors(&tally, before, -1);
    count_errors(&tally, &after, 1);
    for (size_t i = 0; i < after.count; i++) {
        const struct growth *growth = growth_of(&tally, after.items[i]);

        if (growth->all > 0 || growth->unfixable > 0)
            after.items[count++] = after.items[i];
    }
    after.count = count;
    return after;
}
