#include "rules/common/quantised.h"

/* Scales are rounded on their way through tools and types. */
#define TOLERANCE 0.01
enum { MOST_SCALES = 1 << 16 };

/* The node that quantised the elements, which since have only been moved or picked. */
static const struct node *quantiser_of(const struct value *value, bool *is_moved)
{
    const struct node *node = value->producer;

    while (node && !node->in_cycle && node_input(node, 0) &&
           (node_has(node, OP_KEEPS | OP_SELECTS | OP_PICKS) || node_is(node, "MaxPool"))) {
        *is_moved = true;
        node = node->inputs[0]->producer;
    }
    return node;
}

static const double *elements_of(struct lint *lint, const struct frame *frame,
                                 const struct value *value, int64_t *count)
{
    static const double zero = 0;
    const struct range *range = lint_range(lint, VIEW_LOCAL, frame, value);

    *count = 1;
    if (!value)
        return &zero;
    if (extent_is_point(range->extents[FOR_ALL]))
        return &range->extents[FOR_ALL].lo;
    if (!constant_of(lint, range).value || range->is_rearranged || range->is_cast)
        return NULL;
    *count = range->stored->count;
    return payload_reals(lint->arena, range->stored, MOST_SCALES);
}

/* The first pair of elements that differ. */
static bool differ(struct lint *lint, const struct frame *frame, const struct value *const pair[2],
                   bool is_moved, double found[2])
{
    int64_t counts[2];
    const double *made = pair[0] == pair[1] ? NULL : elements_of(lint, frame, pair[0], &counts[0]);
    const double *read = made ? elements_of(lint, frame, pair[1], &counts[1]) : NULL;

    if (!read || !counts[0] || !counts[1] ||
        (counts[0] > 1 && counts[1] > 1 && (is_moved || counts[0] != counts[1])))
        return false;

    bool is_scale = dtype_is_float(lint_fact(lint, pair[0])->dtype);
    for (int64_t i = 0; i < MAX(counts[0], counts[1]); i++) {
        found[0] = made[i % counts[0]];
        found[1] = read[i % counts[1]];
        /* quant-scale tells of those that are no scales at all. */
        if (is_scale
                ? MIN(found[0], found[1]) > 0 && fabs(found[0] - found[1]) > TOLERANCE * found[0]
                : found[0] != found[1])
            return true;
    }
    return false;
}

static void check_operand(struct lint *lint, const struct frame *frame, const struct node *node,
                          const struct grid *read)
{
    bool is_moved = false;
    const struct node *quantiser = quantiser_of(read->tensor, &is_moved);
    struct grid made;
    double found[2];

    if (!quantiser || !result_grid(quantiser, &made))
        return;

    const struct value *scales[] = {made.scale, read->scale};
    const struct value *zeros[] = {made.zero_point, read->zero_point};
    bool is_scale = differ(lint, frame, scales, is_moved, found);
    if ((!is_scale && !differ(lint, frame, zeros, is_moved, found)) ||
        !is_first_report(lint, node->outputs[0]))
        return;

    struct arena *arena = lint->arena;
    struct finding *finding = lint_report(
        lint, at_operand(node, read->tensor), "%s reads '%s' with %s %g, but %s made it with %g",
        node_label(arena, node), read->tensor->name->text, is_scale ? "scale" : "zero point",
        found[1], node_label(arena, quantiser), found[0]);
    finding_tensor(finding, read->scale->name);
    finding_help(finding, "Give both nodes the scale '%s' and its zero point.",
                 made.scale->name->text);
}

static void check_node(struct lint *lint, const struct node *node)
{
    struct grid read;

    for (uint32_t i = 0; node_output(node, 0) && operand_grid(node, i, &read); i++)
        if (read.tensor->producer && !lint_fact(lint, node->outputs[0])->is_tainted)
            FOR_RUNS (frame, lint, node)
                check_operand(lint, frame, node, &read);
}

const struct rule rule_quant_mismatch = {
    .name = "quant-mismatch",
    .severity = SEVERITY_WARNING,
    .summary =
        "A tensor is dequantised with another scale or zero point than it was quantised with.",
    .why = "Its values come back scaled or shifted. An edit that changed only one of the pair does "
           "this.",
    .help = "Give both nodes the same scale and zero point.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float[4] x) => (float[4] y)\n"
               "<float scale = {0.01}, float other = {0.04}> {\n"
               "    q = QuantizeLinear(x, scale)\n"
               "    y = DequantizeLinear(q, other)\n"
               "}\n",
    .check_node = check_node,
    .traits = OP_QUANTISED,
};
