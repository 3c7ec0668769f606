#include "model/order.h"
#include "rules/common/sizes.h"
#include "sizes/trial.h"
#include "sizes/words.h"

enum { MOST_NOTED = 6 };

/* Runtimes do not hold callers to shared names. */
static bool works_unshared(const struct lint *lint)
{
    struct inference_options options = lint->settings->sizes;

    options.unshares = true;

    const struct inference *inference = inference_run(lint->model, &options);
    return !inference_first_failure(inference) && !sizes_solve(inference)->conflict.count;
}

/* The demand that lies furthest downstream, whichever way the nodes are listed. */
static const struct demand *last_demand(const struct lint *lint, const struct sizes *sizes)
{
    const uint32_t *depths = model_node_depths(lint->model);
    const struct demand *last = sizes->conflict.items[0];

    for (size_t i = 1; i < sizes->conflict.count; i++) {
        const struct demand *other = sizes->conflict.items[i];
        uint32_t depth = depths[other->origin->node->id], deepest = depths[last->origin->node->id];

        if (depth > deepest || (depth == deepest && strcmp(dim_text(sizes->pool, other->holds),
                                                           dim_text(sizes->pool, last->holds)) > 0))
            last = other;
    }
    return last;
}

/* The way out that the solver's own terms leave aside, in words; NULL if there is none. */
static const char *loophole(const struct lint *lint, const struct sizes *sizes,
                            const struct demand *last)
{
    const struct inference_options *options = &lint->settings->sizes;

    if (works_unshared(lint))
        return "input axes that share a name differ in size";
    /* Only the symbols in conflict: an empty batch passes almost anything, and is of no use. */
    for (size_t i = 0; i < MIN(last->n_symbols, MOST_NOTED); i++) {
        const struct size_symbol *symbol = &sizes->symbols[last->symbols[i]];

        if (!sizes_is_requested(symbol, options) && sizes_at_zero(sizes, options, last->symbols[i]))
            return arena_printf(lint->arena, "%s is 0", symbol->name);
    }
    return NULL;
}

static void check_model(struct lint *lint)
{
    const struct sizes *sizes = lint_sizes(lint);

    if (!sizes || !sizes->conflict.count)
        return;

    const struct demands *conflict = &sizes->conflict;
    const struct demand *last = last_demand(lint, sizes);
    const char *names = last->n_symbols ? sizes_symbols_text(sizes, last) : "the inputs";
    const char *unless = loophole(lint, sizes, last);
    struct finding *finding =
        lint_report_demand(lint, last, "no size of %s works%s%s%s", names,
                           lint_has_sizes(lint) ? " with the sizes asked for" : "",
                           unless ? ", unless " : "", unless ? unless : "");

    if (unless)
        finding->severity = SEVERITY_WARNING;
    for (size_t i = 0; i < MIN(conflict->count, MOST_NOTED); i++)
        if (conflict->items[i]->n_symbols)
            finding_note(finding, "%s needs %s",
                         node_label(lint->arena, conflict->items[i]->origin->node),
                         dim_text(sizes->pool, conflict->items[i]->holds));
}

const struct rule rule_no_working_size = {
    .name = "no-working-size",
    .severity = SEVERITY_ERROR,
    .summary = "The nodes' demands on a dynamic input contradict each other.",
    .why = "Each node works at some size, but the model runs at none.",
    .help = "Check the constants and attributes of these nodes: one was made for another size.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[n] x) => (float[?,2] even, float[?,2] odd)\n"
               "  <int64[2] pairs = {-1, 2}, int64[2] pads = {0, 1}> {\n"
               "  even = Reshape(x, pairs)\n"
               "  longer = Pad(x, pads)\n"
               "  odd = Reshape(longer, pairs)\n"
               "}\n",
    .check_model = check_model,
};
