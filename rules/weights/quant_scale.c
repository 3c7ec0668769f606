#include "rules/common/constants.h"

#include <float.h>

/*
 * Quantisers of weights in blocks give the scale the sign of the block's extreme, to use the whole
 * range of a few bits, and give a block of zeros the scale 0.
 */
static bool is_in_blocks(const struct lint *lint, const struct node *node)
{
    enum dtype data = lint_fact(lint, node_input(node, 0))->dtype;

    return node_attr_int(node, "block_size", 0) > 0 || (data && dtype_table[data].bits < 8) ||
           name_is(node->op_type, "GatherBlockQuantized");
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

static void check_node(struct lint *lint, const struct node *node)
{
    for (uint32_t slot = 1; slot < node->n_inputs; slot++)
        if (use_is_quant_scale(&(struct use){(struct node *)node, slot}))
            each_constant_operand(lint, node, node->inputs[slot], check_scale);
}

const struct rule rule_quant_scale = {
    .name = "quant-scale",
    .severity = SEVERITY_WARNING,
    .summary = "A quantisation scale is 0, negative or infinite, or is NaN (an error).",
    .why = "A scale of 0 wipes out its tensor, and TensorRT refuses any scale that is not "
           "positive. The many scales of weights quantised in blocks or to 4 bits, where such "
           "values are deliberate, "
           "are checked only for NaN and infinity.",
    .help = "Calibrate again, with data that reaches this tensor.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float[4] x) => (uint8[4] y)\n"
               "<float scale = {0}> {\n"
               "    y = QuantizeLinear(x, scale)\n"
               "}\n",
    .check_node = check_node,
    .traits = OP_QUANTISED,
};
