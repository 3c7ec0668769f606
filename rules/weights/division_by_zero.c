#include "rules/common/constants.h"

static void check_divisor(struct lint *lint, const struct node *node,
                          const struct constant *divisor)
{
    if (!divisor->stats.has_range || divisor->stats.lowest > 0 || divisor->stats.highest < 0 ||
        !is_first_report(lint, divisor->value))
        return;

    struct tally zeros = weights_find(lint->weights, divisor->tensor, (struct interval){0}, NULL);
    if (!zeros.count)
        return;

    struct finding *finding =
        lint_report(lint, at_constant(divisor, node), "%s divides by %s, which %s",
                    node_label(lint->arena, node), constant_label(lint->arena, divisor),
                    holds_text(lint->arena, divisor->tensor, "0", zeros));
    if (divisor->tensor->dtype == DTYPE_FLOAT16)
        finding_help(finding,
                     "float16 holds nothing between 0 and 6e-08, so a conversion may have "
                     "flushed the value. Convert the float model again with `fix --fp16`.");
    else if (!dtype_is_float(divisor->tensor->dtype) || divisor->tensor->count == 1)
        finding_help(finding, "Correct the constant in the code that made the model.");
}

/* Such as the difference of a feature's stored maximum and minimum. */
static void check_computed(struct lint *lint, const struct node *node, const struct value *divisor)
{
    double zero;
    struct tally zeros = computed_find(lint, divisor, 0, 0, &zero);

    /* Sizes that come out as 0 after an error are that error's. */
    if (!zeros.count || inference_first_failure(lint->inference) || !is_first_report(lint, divisor))
        return;

    struct finding *finding =
        lint_report(lint, at_operand(node, divisor),
                    "%s divides by '%s', whose element %" PRIu64 " works out to 0",
                    node_label(lint->arena, node), divisor->name->text, zeros.first);
    finding_help(finding,
                 "Correct the constants or the sizes that '%s' is computed from. If it is the "
                 "spread of a feature that never varied, use 1.",
                 divisor->name->text);
}

static bool may_be_zero(struct lint *lint, const struct node *node, const struct value *divisor)
{
    FOR_RUNS (frame, lint, node) {
        const struct range *range = lint_range(lint, VIEW_LOCAL, frame, divisor);

        if (range->is_fixed && extent_holds(range->extents[FOR_ALL], 0))
            return true;
    }
    return false;
}

static void check_node(struct lint *lint, const struct node *node)
{
    const struct value *divisor = node_input(node, node_is(node, "Reciprocal") ? 0 : 1);
    const struct fact *result = lint_fact(lint, node_output(node, 0));

    /* An integer division traps whether or not its result is used. */
    if (result->is_tainted || !may_be_zero(lint, node, divisor) ||
        (dtype_is_float(result->dtype) && !result_matters(lint, node)))
        return;
    if (divisor->producer &&
        (node_is(divisor->producer, "Sqrt") || node_is(divisor->producer, "Abs")))
        divisor = node_input(divisor->producer, 0);
    if (divisor && !each_constant_operand(lint, node, divisor, check_divisor))
        check_computed(lint, node, divisor);
}

const struct rule rule_division_by_zero = {
    .name = "division-by-zero",
    .severity = SEVERITY_WARNING,
    .summary = "A constant divisor holds 0.",
    .why = "The result is infinite or NaN, and with integers the runtime may crash.",
    .help = "If it is the standard deviation of a feature that never varied, use 1 in its place.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float[N,3] x) => (float[N,3] y)\n"
               "<float[3] std = {0.5, 0, 2}> {\n"
               "    y = Div(x, std)\n"
               "}\n",
    .check_node = check_node,
    .ops = WORDS("Div", "Mod", "Reciprocal"),
};
