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
        finding_help(finding, "float16 holds nothing between 0 and 6e-08, so a conversion may have "
                              "flushed the value. Keep this node in float.");
}

/* Such as the difference of a feature's stored maximum and minimum. */
static void check_computed(struct lint *lint, const struct node *node, const struct value *divisor)
{
    double zero;
    struct tally zeros = computed_find(lint, divisor, 0, 0, &zero);

    if (zeros.count && is_first_report(lint, divisor))
        lint_report(lint, (struct place){.node = node, .tensor = divisor->name, .span = node->span},
                    "%s divides by '%s', whose element %" PRIu64 " works out to 0",
                    node_label(lint->arena, node), divisor->name->text, zeros.first);
}

static void check_node(struct lint *lint, const struct node *node)
{
    const struct value *divisor = node_input(node, node_is(node, "Reciprocal") ? 0 : 1);
    const struct fact *result = lint_fact(lint, node_output(node, 0));

    /* An integer division traps whether or not its result is used. */
    if (result->is_tainted || (dtype_is_float(result->dtype) && only_feeds_where(node)))
        return;
    if (divisor->producer && node_is_among(divisor->producer, WORDS("Sqrt", "Abs")))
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
