#include "rules/common/casts.h"

static void check_cast(struct lint *lint, const struct node *node)
{
    struct cast cast = cast_of(lint, node);

    if (cast.to != DTYPE_FLOAT16 || cast.from == DTYPE_FLOAT16 || !dtype_is_float(cast.from))
        return;

    struct cast_input input = cast_input(lint, node);
    if (vanishes_in_fp16(&input.stats))
        report_cast(lint, node, &input,
                    arena_printf(lint->arena, "%g", farthest_from_zero(&input.stats)),
                    "0: float16 holds nothing between 0 and 6e-08");
}

struct guard {
    struct lint *lint;
    bool is_added; /* It is a sum. A floor of 0 is all that a Sqrt alone needs. */
    const struct use *guarded;
};

/* The power to which the node raises its operand; 1 if that is not a constant. */
static double exponent_of(struct lint *lint, const struct use *use)
{
    if (node_is(use->node, "Sqrt"))
        return 0.5;
    if (!node_is(use->node, "Pow") || use->slot)
        return 1;

    struct constant exponent = constant_behind_casts(lint, node_input(use->node, 1));
    return exponent.stats.has_range ? exponent.stats.highest : 1;
}

static enum flow find_guarded(const struct use *use, void *data)
{
    const struct guard *guard = data;
    const struct node *node = use->node;
    double exponent = exponent_of(guard->lint, use);

    if (use_moves_elements(use) || use_casts(use))
        return FLOW_ON;
    if (node_is_among(node, WORDS("Log", "Reciprocal")) || (node_is(node, "Div") && use->slot == 1))
        return FLOW_FOUND;
    if (exponent < 1 && exponent != 0)
        return guard->is_added || exponent < 0 ? FLOW_FOUND : FLOW_ON;
    return FLOW_STOP;
}

static enum flow find_guard(const struct use *use, void *data)
{
    struct guard *guard = data;
    const struct node *node = use->node;
    bool is_added = node_is_among(node, WORDS("Add", "Sum"));

    if (use_moves_elements(use) || use_casts(use))
        return FLOW_ON;
    if (!is_added && !node_is(node, "Max") && !(node_is(node, "Clip") && use->slot == 1))
        return FLOW_STOP;

    guard->is_added = is_added;
    guard->guarded = flow_find(node_output(node, 0), find_guarded, guard);
    return guard->guarded ? FLOW_FOUND : FLOW_STOP;
}

static void check_epsilon(struct lint *lint, const struct constant *zero)
{
    struct guard guard = {.lint = lint};

    if (zero->tensor->dtype != DTYPE_FLOAT16 || zero->tensor->count != 1 ||
        !zero->stats.has_range || zero->stats.highest != 0)
        return;

    const struct use *use = flow_find(zero->value, find_guard, &guard);
    if (use && guard.guarded)
        lint_report(lint, at_constant(zero, use->node),
                    "float16 %s is 0, so %s no longer keeps 0 away from %s",
                    constant_label(lint->arena, zero), node_label(lint->arena, use->node),
                    node_label(lint->arena, guard.guarded->node));
}

static void check_model(struct lint *lint)
{
    each_float_constant(lint, check_epsilon);
}

const struct rule rule_fp16_underflow = {
    .name = "fp16-underflow",
    .severity = SEVERITY_WARNING,
    .summary = "A small constant becomes 0 in float16: in a Cast, or as the epsilon that guards a "
               "Sqrt, a Div or a Log.",
    .why = "An epsilon such as 1e-12 does not survive the conversion, and a row of zeros then "
           "gives NaN.",
    .help = "Use an epsilon that float16 holds, such as 1e-4, or normalise in float.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float16[4] x) => (float16[4] y)\n"
               "<float16 eps = {0}> {\n"
               "    guarded = Add(x, eps)\n"
               "    y = Log(guarded)\n"
               "}\n",
    .check_model = check_model,
    .check_node = check_cast,
    .traits = OP_CAST,
};
