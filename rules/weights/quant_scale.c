#include "rules/common/quantised.h"

#include <float.h>

/*
 * Quantisers of weights in blocks give the scale the sign of the block's extreme, to use the whole
 * range of a few bits, and give a block of zeros the scale 0.
 */
static bool is_in_blocks(const struct lint *lint, const struct node *node)
{
    enum dtype data = lint_fact(lint, node_input(node, 0))->dtype;

    return node_attr_int(node, "block_size", 0) > 0 || (data && dtype_table[data].bits < 8) ||
           name_is(node->op->type, "GatherBlockQuantized");
}

/* Such as "is 0"; NULL if the scale is sound. */
static const char *scale_fault(struct lint *lint, const struct node *node,
                               const struct constant *scale)
{
    const struct tensor_stats *stats = &scale->stats;
    struct arena *arena = lint->arena;

    if (stats->nans.count)
        return holds_text(arena, scale->tensor, "NaN", stats->nans);
    if (stats->infinities.count)
        return holds_text(arena, scale->tensor, "infinity", stats->infinities);
    if (!stats->has_range || stats->lowest > 0 ||
        (scale->tensor->count > 1 && is_in_blocks(lint, node)))
        return NULL;

    double value = 0;
    struct interval wrong = {-DBL_MAX, stats->lowest < 0 ? -DBL_TRUE_MIN : 0, false};
    struct tally tally = weights_find(lint->weights, scale->tensor, wrong, &value);
    return holds_text(
        arena, scale->tensor,
        value < 0 && tally.count > 1 ? "negative values" : arena_printf(arena, "%g", value), tally);
}

static void check_scale(struct lint *lint, const struct node *node, const struct constant *scale)
{
    const char *fault = is_first_report(lint, scale->value) ? scale_fault(lint, node, scale) : NULL;

    if (!fault)
        return;

    struct finding *finding = lint_report(lint, at_constant(scale, node),
                                          "scale '%s' %s, expected positive and finite values",
                                          scale->value->name->text, fault);
    if (scale->stats.nans.count)
        finding->severity = SEVERITY_ERROR;
}

/* Such as the product of two stored scales. One that follows the data is 0 for a blank input. */
static void check_computed(struct lint *lint, const struct node *node, const struct value *scale)
{
    FOR_RUNS (frame, lint, node) {
        const struct range *range = lint_range(lint, VIEW_LOCAL, frame, scale);
        int witness = range_witness(range, (struct extent){-INFINITY, 0}, false);

        if (witness < 0)
            witness = range_witness(range, extent_at(INFINITY), false);
        if (witness >= 0 && (range->is_fixed || witness == FOR_ALL) && !is_in_blocks(lint, node) &&
            is_first_report(lint, scale))
            lint_report(lint, at_operand(node, scale),
                        "scale '%s' works out to %s, expected positive and finite values",
                        scale->name->text, extent_text(lint->arena, range->extents[witness], 6));
    }
}

static void check_node(struct lint *lint, const struct node *node)
{
    for (uint32_t slot = 0; slot < node->n_inputs; slot++)
        if (is_quant_scale(node, slot) && node->inputs[slot] &&
            !each_constant_operand(lint, node, node->inputs[slot], check_scale))
            check_computed(lint, node, node->inputs[slot]);
}

const struct rule rule_quant_scale = {
    .name = "quant-scale",
    .severity = SEVERITY_WARNING,
    .summary = "A quantisation scale is 0, negative or infinite, or is NaN (an error).",
    .why = "A scale of 0 wipes out its tensor, and TensorRT refuses any scale that is not "
           "positive. The many scales of weights quantised in blocks or to 4 bits, where such "
           "values are deliberate, are checked only for NaN and infinity.",
    .help = "Calibrate again with data that reaches this tensor, or leave it unquantised.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float[4] x) => (uint8[4] y)\n"
               "<float scale = {0}> {\n"
               "    y = QuantizeLinear(x, scale)\n"
               "}\n",
    .check_node = check_node,
    .traits = OP_QUANTISED,
};
