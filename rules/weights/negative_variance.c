#include "rules/common/constants.h"

#include <float.h>

enum { VARIANCE_SLOT = 4 };

static void check_variance(struct lint *lint, const struct node *node,
                           const struct constant *variance)
{
    const struct attr *given = node_attr(node, "epsilon");
    double epsilon = node_attr_float(node, "epsilon", 1e-5f), value;

    /* In training mode the batch's own variance is used. */
    if (!variance->stats.has_range || variance->stats.lowest > -epsilon ||
        (given && given->reference) || node_attr_int(node, "training_mode", 0))
        return;

    struct interval too_low = {-DBL_MAX, -epsilon, false};
    struct tally tally = weights_find(lint->weights, variance->tensor, too_low, &value);
    if (!tally.count || !is_first_report(lint, variance->value))
        return;

    struct finding *finding = lint_report(lint, at_constant(variance, node),
                                          "variance '%s' is %g in channel %" PRIu64
                                          ", which with epsilon %g is not positive",
                                          variance->value->name->text, value, tally.first, epsilon);
    if (tally.count > 1)
        finding_note(finding, "%" PRIu64 " of %" PRId64 " channels are affected", tally.count,
                     variance->tensor->count);
}

/* A frozen normalisation is exported as its arithmetic. */
static void check_root(struct lint *lint, const struct node *node)
{
    const struct value *operand = node_input(node, 0);
    double value;
    struct tally tally = computed_find(lint, operand, -DBL_MAX, -DBL_TRUE_MIN, &value);

    if (tally.count && result_matters(lint, node) && is_first_report(lint, operand))
        lint_report(lint, at_operand(node, operand),
                    "%s takes the root of '%s', whose element %" PRIu64 " is %g",
                    node_label(lint->arena, node), operand->name->text, tally.first, value);
}

static void check_node(struct lint *lint, const struct node *node)
{
    if (node_is(node, "Sqrt"))
        check_root(lint, node);
    else
        each_constant_operand(lint, node, node_input(node, VARIANCE_SLOT), check_variance);
}

const struct rule rule_negative_variance = {
    .name = "negative-variance",
    .severity = SEVERITY_WARNING,
    .summary = "A BatchNormalization has a variance that, with epsilon added, is not positive, or "
               "a Sqrt has a negative constant.",
    .why = "The node divides by its square root, so the whole channel becomes NaN or infinite.",
    .help = "Check that the mean and the variance are not swapped, and that nothing averaged or "
            "edited the running statistics.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float[1,2,4] x) => (float[1,2,4] y)\n"
               "<float[2] one = {1, 1}, float[2] zero = {0, 0}, float[2] var = {1, -0.5}> {\n"
               "    y = BatchNormalization(x, one, zero, zero, var)\n"
               "}\n",
    .check_node = check_node,
    .ops = WORDS("BatchNormalization", "Sqrt"),
};
