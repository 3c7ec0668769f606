#include "rules/common/quantised.h"

/* Scores that move in such steps give probabilities that move sevenfold. */
#define COARSE_STEP 2.0

/* It is 0 or less, and takes up most of the scale. */
static bool is_mask(const struct part *part, struct scale scale)
{
    return part->extent.hi <= scale.step && part->extent.lo <= scale.held.lo / 4;
}

static void check_parts(struct lint *lint, const struct node *node, const struct grid *grid,
                        struct parts parts, struct scale scale)
{
    const struct part *mask = NULL, *scores = NULL;
    struct reading softmax;

    for (size_t i = 0; i < parts.count; i++) {
        if (is_mask(&parts.items[i], scale))
            mask = &parts.items[i];
        else if (!parts.items[i].is_fixed)
            scores = &parts.items[i];
    }
    /* A mask that is computed in float may have no known bounds, but the scale still shows it. */
    if (!scores || (!mask && scale.step < 1e6) || scale.held.hi > -scale.held.lo + scale.step ||
        !follow_value(lint, grid->tensor, find_softmax, NULL, &softmax) ||
        !is_first_report(lint, softmax.value))
        return;

    struct arena *arena = lint->arena;
    struct finding *finding = lint_report(
        lint, at_operand(node, grid->scale),
        "scale '%s' is %.3g to hold a mask of %.3g, so the scores of %s move in steps of that size",
        grid->scale->name->text, scale.step,
        mask ? MAX(mask->extent.lo, scale.held.lo) : scale.held.lo,
        node_label(arena, softmax.node));
    finding_tensor(finding, node_output_name(parts.joint, 0));
    finding_help(finding,
                 "Leave %s and %s unquantised (nodes_to_exclude), or quantise only MatMul and Conv "
                 "(op_types_to_quantize).",
                 node_label(arena, parts.joint), node_label(arena, softmax.node));
}

static void check_node(struct lint *lint, const struct node *node)
{
    struct grid grid;
    struct scale scale;

    if (!result_grid(node, &grid))
        return;
    FOR_RUNS (frame, lint, node) {
        if (!grid_scale(lint, frame, &grid, &scale) || scale.step < COARSE_STEP)
            continue;

        struct parts parts = quantised_parts(lint, frame, node);
        if (parts.joint)
            check_parts(lint, node, &grid, parts, scale);
    }
}

const struct rule rule_quant_mask_scale = {
    .name = "quant-mask-scale",
    .severity = SEVERITY_WARNING,
    .summary = "Masked attention scores are quantised with a scale that the mask's fill has set.",
    .why = "Calibration sees the fill, such as -3.4e38, and every real score rounds to 0: each "
           "position then attends to all others equally.",
    .help = "Leave the node that applies the mask, and the Softmax, unquantised.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float[4] scores, bool[4] keep) => (float[4] y)\n"
               "<float fill = {-3.4e38}, float scale = {1.33e36}, uint8 zero = {255}> {\n"
               "    [mask] masked = Where(keep, scores, fill)\n"
               "    q = QuantizeLinear(masked, scale, zero)\n"
               "    d = DequantizeLinear(q, scale, zero)\n"
               "    [softmax] y = Softmax(d)\n"
               "}\n",
    .check_node = check_node,
    .traits = OP_QUANTISED,
};
