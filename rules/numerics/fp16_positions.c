#include "rules/common/half.h"

/* What turns a skipped whole number into a wrong result: an angle, or a whole number again. */
static enum verdict find_exact_use(struct reading *reading, void *lint)
{
    const struct node *node = reading->node;

    if (!node || reading_is_blind(reading))
        return FOLLOW_STOP;
    if (node_is(node, "Sin") || node_is(node, "Cos") || node_is(node, "Mod"))
        return FOLLOW_FOUND;
    if (node_has(node, OP_CAST) && dtype_is_integer(cast_of(lint, node).to))
        return FOLLOW_FOUND;
    if (slot_passes_elements(node, reading->slot) || node_is(node, "Sub") || node_is(node, "Add") ||
        node_is(node, "Mul") || node_is(node, "Div"))
        return FOLLOW_ON;

    /* An outer product with frequencies. */
    const struct fact *left = lint_fact(lint, node_input(node, 0));
    return node_is(node, "Einsum") || (node_has(node, OP_PRODUCT) && left->rank > 0 &&
                                       dim_is(left->dims[left->rank - 1], 1))
               ? FOLLOW_ON
               : FOLLOW_STOP;
}

/* Its way to the use must not shrink it to where a step of 2 is lost anyway. */
static bool stays_large(struct lint *lint, const struct reading *use)
{
    return extent_peak(range_known(lint_range(lint, VIEW_WHOLE, use->frame, use->value))) >
           FP16_WHOLE / 16;
}

static void check_node(struct lint *lint, const struct node *node)
{
    const struct value *result = node_output(node, 0);
    enum dtype dtype = lint_fact(lint, result)->dtype;
    bool is_cast = node_has(node, OP_CAST);

    if ((dtype != DTYPE_FLOAT16 && (dtype != DTYPE_FLOAT || !lint_targets_half(lint))) ||
        (is_cast && cast_of(lint, node).from == dtype))
        return;

    const struct value *counted = is_cast ? node_input(node, 0) : result;
    if (!range_may_reach(lint_ranges(lint), counted, FP16_WHOLE))
        return;
    FOR_RUNS (frame, lint, node) {
        const struct range *range = lint_range(lint, VIEW_WHOLE, frame, counted);
        struct reading use = {.frame = frame, .value = result};
        double reached = range->extents[SOME_HIGH].lo;

        if (!range->is_whole || reached <= FP16_WHOLE + (dtype == DTYPE_FLOAT16 && !is_cast) ||
            isinf(reached) || extent_is_point(range->extents[FOR_ALL]) ||
            !follow_readers(ranges_calls(lint_ranges(lint)), &use, find_exact_use, lint) ||
            /* Straight back is lossy-round-trip's. */
            (use.value == result && is_cast &&
             cast_of(lint, use.node).to == cast_of(lint, node).from) ||
            !stays_large(lint, &use) || !is_first_report(lint, result))
            continue;

        struct finding *finding = lint_report(
            lint, at_value(result),
            "%s gives whole numbers up to %.0f, and beyond 2048 float16 %s only every %s",
            node_label(lint->arena, node), reached, dtype == DTYPE_FLOAT ? "would hold" : "holds",
            reached <= 2 * FP16_WHOLE ? "second" : "second, fourth and so on");
        finding_note(finding, "%s needs each of them", node_label(lint->arena, use.node));
        finding_help(finding,
                     "Compute in float from here to %s: `fix --fp16` on the float model does so.",
                     node_label(lint->arena, use.node));
    }
}

const struct rule rule_fp16_positions = {
    .name = "fp16-positions",
    .severity = SEVERITY_WARNING,
    .summary = "Positions beyond 2048 are held in float16, and then used as angles or indices.",
    .why =
        "Neighbouring tokens get the same rotary angle, so long prompts degrade while short ones "
        "work. --input-range, or --dim for a length, says how far the positions go.",
    .help = "Compute positions and their angles in float.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (int64[8] positions) => (float16[8] y) {\n"
               "    angles = Cast<to = 10>(positions)\n"
               "    y = Sin(angles)\n"
               "}\n",
    .example_options = "--input-range positions=0..8191",
    .check_node = check_node,
    .ops = WORDS("Cast", "CastLike", "Range", "CumSum"),
};
