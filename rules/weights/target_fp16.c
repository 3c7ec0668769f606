#include "rules/common/casts.h"
#include "targets/registry.h"

#include <float.h>
#include <math.h>

enum { NAMED_READERS = 4 };

struct readers {
    const struct node *named[NAMED_READERS];
    size_t count;
    bool needs_small_values;
};

/* Divisors, variances and scales: there, one flushed element ruins the result. */
static bool needs_small_values(const struct use *use)
{
    return (node_is(use->node, "Div") && use->slot == 1) || use_is_quant_scale(use) ||
           node_is_among(use->node, WORDS("Reciprocal", "Log"));
}

static enum flow collect_reader(const struct use *use, void *data)
{
    struct readers *readers = data;

    if (use_moves_elements(use) && node_output(use->node, 0) && node_output(use->node, 0)->n_uses)
        return FLOW_ON;
    readers->needs_small_values |= needs_small_values(use);
    if (readers->count < NAMED_READERS)
        readers->named[readers->count] = use->node;
    readers->count++;
    return FLOW_STOP;
}

/* An epsilon must stay in float until the division that it guards. */
static void add_guarded(struct readers *readers)
{
    const struct node *node = readers->named[0];

    while (readers->count < NAMED_READERS &&
           node_is_among(node, WORDS("Add", "Max", "Clip", "Sqrt", "Expand"))) {
        const struct value *output = node_output(node, 0);

        if (!output || output->n_uses != 1)
            return;
        node = output->uses->node;
        if (!needs_small_values(output->uses) && !node_is_among(node, WORDS("Sqrt", "Expand")))
            return;
        readers->named[readers->count++] = node;
    }
}

static void report(struct lint *lint, const struct constant *constant,
                   const struct readers *readers, struct interval lost, const char *outcome)
{
    struct arena *arena = lint->arena;
    struct buffer list = {.arena = arena};
    size_t n_named = MIN(readers->count, NAMED_READERS), n_more = readers->count - n_named;
    double value = 0;
    struct tally tally = weights_find(lint->weights, constant->tensor, lost, &value);

    if (!tally.count)
        return;
    for (size_t i = 0; i < n_named; i++) {
        buffer_separate(&list, i, n_named + (n_more > 0), " and ");
        buffer_puts(&list, node_label(arena, readers->named[i]));
    }
    if (n_more)
        buffer_printf(&list, " and %zu more", n_more);

    const char *what = arena_printf(arena, tally.count > 1 ? "values such as %g" : "%g", value);
    struct finding *finding = lint_report(
        lint, at_constant(constant, readers->named[0]), "%s %s, which would %s in float16",
        constant_label(arena, constant), holds_text(arena, constant->tensor, what, tally), outcome);
    finding_help(finding, "Keep %s in float, or use values that float16 holds (6e-08 to 65504).",
                 buffer_text(&list));
}

static void check_constant(struct lint *lint, const struct constant *constant)
{
    struct readers readers = {0};

    if (!constant->stats.has_range || constant->tensor->dtype == DTYPE_FLOAT16 ||
        dtype_table[constant->tensor->dtype].bits < 16)
        return;
    flow_find(constant->value, collect_reader, &readers);
    if (!readers.count)
        return;
    if (fabs(farthest_from_zero(&constant->stats)) >= FP16_OVERFLOW)
        report(lint, constant, &readers, (struct interval){FP16_OVERFLOW, DBL_MAX, true},
               "overflow");
    /* Any trained weight has a few elements this close to 0, and does not miss them. */
    if (!readers.needs_small_values && !vanishes_in_fp16(&constant->stats))
        return;
    if (readers.count == 1)
        add_guarded(&readers);
    report(lint, constant, &readers, (struct interval){DBL_TRUE_MIN, FP16_VANISH, true},
           "become 0");
}

static void check_model(struct lint *lint)
{
    const struct word_list *targets = &lint->settings->targets;

    for (size_t i = 0; i < targets->count; i++) {
        if (same_text(target_find(lint->arena, targets->items[i])->target->name, "fp16")) {
            each_float_constant(lint, check_constant);
            return;
        }
    }
}

const struct rule rule_target_fp16 = {
    .name = "target-fp16",
    .severity = SEVERITY_WARNING,
    .summary = "With --target fp16: a constant would overflow or vanish if the model were "
               "converted to float16.",
    .why = "Converters clamp or flush such values without a word, and the converted model gives "
           "NaN or drifts.",
    .help = "Keep the nodes that read it in float, through the converter's node_block_list.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float[4] x) => (float[4] y)\n"
               "<float eps = {1e-12}> {\n"
               "    guarded = Add(x, eps)\n"
               "    y = Log(guarded)\n"
               "}\n",
    .example_options = "--target fp16",
    .check_model = check_model,
};
