#include "rules/common/casts.h"

#include <math.h>

static void check_cast(struct lint *lint, const struct node *node)
{
    struct cast cast = cast_of(lint, node);

    if (cast.to != DTYPE_FLOAT16 || cast.from == DTYPE_FLOAT16)
        return;

    struct cast_input input = cast_input(lint, node);
    double value = farthest_from_zero(&input.stats);
    if (fabs(value) >= FP16_OVERFLOW)
        report_cast(lint, node, &input, arena_printf(lint->arena, "%g", value),
                    value < 0 ? "-inf: float16 ends at -65504" : "inf: float16 ends at 65504");
}

static enum flow find_product(const struct use *use, void *lint)
{
    if (use_moves_elements(use) || use_casts(use) || node_is(use->node, "Neg"))
        return FLOW_ON;
    return node_is(use->node, "Mul") && !multiplies_by_non_zero(lint, use) ? FLOW_FOUND : FLOW_STOP;
}

/* An infinity among learnt values is non-finite-weight's. */
static void check_mask(struct lint *lint, const struct constant *mask)
{
    if (mask->tensor->dtype != DTYPE_FLOAT16 || !mask->stats.infinities.count ||
        mask->stats.nans.count || mask->stats.lowest != mask->stats.highest)
        return;

    const struct use *use = flow_find(mask->value, find_product, lint);
    if (use)
        lint_report(lint, at_constant(mask, use->node),
                    "float16 %s %s, and %s gives NaN wherever it multiplies that by 0",
                    constant_label(lint->arena, mask),
                    holds_text(lint->arena, mask->tensor,
                               mask->stats.has_positive_infinity ? "inf" : "-inf",
                               mask->stats.infinities),
                    node_label(lint->arena, use->node));
}

struct fill {
    struct lint *lint;
    bool is_huge; /* No ordinary operand of a sum or a product brings it back into range. */
};

static enum flow find_narrowing(const struct use *use, void *data)
{
    const struct fill *fill = data;

    if (use_casts(use))
        return cast_of(fill->lint, use->node).to == DTYPE_FLOAT16 ? FLOW_FOUND : FLOW_STOP;
    if (use_moves_elements(use) || node_is_among(use->node, WORDS("Where", "Concat", "Neg")))
        return FLOW_ON;
    return fill->is_huge && node_is_among(use->node, WORDS("Add", "Sub", "Mul")) ? FLOW_ON
                                                                                 : FLOW_STOP;
}

/* A mask that is put together in float, or a table that is looked up, and then cast. */
static void check_fill(struct lint *lint, const struct constant *constant)
{
    double value = farthest_from_zero(&constant->stats);

    if (fabs(value) < FP16_OVERFLOW)
        return;

    const struct use *use =
        flow_find(constant->value, find_narrowing, &(struct fill){lint, value <= -1e9});
    if (use && !cast_input(lint, use->node).value)
        lint_report(lint, at_constant(constant, use->node),
                    "%g from %s reaches %s, and becomes infinite: float16 ends at 65504", value,
                    constant_label(lint->arena, constant), node_label(lint->arena, use->node));
}

static void check_model(struct lint *lint)
{
    each_float_constant(lint, check_fill);
    each_float_constant(lint, check_mask);
}

const struct rule rule_fp16_overflow = {
    .name = "fp16-overflow",
    .severity = SEVERITY_WARNING,
    .summary = "A known value beyond 65504 is cast to float16, or an infinite float16 constant is "
               "multiplied.",
    .why = "It is usually an attention mask's -3.4e38, which becomes -inf. Multiplied by 0, or "
           "filling a whole row under Softmax, that gives NaN.",
    .help =
        "Use a value that float16 holds, such as -10000 for a mask, or keep these nodes in float.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float16[4] mask) => (float16[4] y)\n"
               "<float fill = {-3.4e38}> {\n"
               "    half = Cast<to = 10>(fill)\n"
               "    y = Mul(mask, half)\n"
               "}\n",
    .check_model = check_model,
    .check_node = check_cast,
    .traits = OP_CAST,
};
