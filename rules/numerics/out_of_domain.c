#include "rules/common/constants.h"

/* A witness must be outside by more than rounding could have put it. */
#define MARGIN 1e-5

static struct finding *report(struct lint *lint, const struct node *node, struct site operand,
                              int witness, const char *outcome)
{
    const struct range *range = range_at(lint_ranges(lint), VIEW_LOCAL, operand);
    struct finding *finding = lint_report(
        lint, at_operand(node, operand.value), "%s gives %s: '%s' %s %s %s",
        node_label(lint->arena, node), outcome, operand.value->name->text,
        witness < ENCLOSURES ? "is" : "has an element that is",
        extent_text(lint->arena, range->extents[witness], 4), witness_text(lint, range, witness));

    finding_tensor(finding, node_output_name(node, 0));
    return finding;
}

static struct extent domain_of(struct lint *lint, const struct frame *frame,
                               const struct node *node)
{
    enum operation_code code = operation_of(frame, node, DTYPE_UNKNOWN).code;

    if (code != DO_Pow)
        return operation_domain(code);

    struct extent power =
        lint_range(lint, VIEW_LOCAL, frame, node_input(node, 1))->extents[FOR_ALL];
    return floor(power.hi) < power.lo ? (struct extent){0, INFINITY} : EXTENT_ANY;
}

static int witness_outside(const struct range *range, struct extent domain)
{
    struct extent all = range->extents[FOR_ALL];

    if (all.hi <= domain.lo && all.lo < domain.lo - MARGIN)
        return FOR_ALL;

    int below = isinf(domain.lo)
                    ? -1
                    : range_witness(range, (struct extent){-INFINITY, domain.lo - MARGIN}, false);
    return below >= 0 || isinf(domain.hi)
               ? below
               : range_witness(range, (struct extent){domain.hi + MARGIN, INFINITY}, false);
}

static bool check_domain(struct lint *lint, const struct frame *frame, const struct node *node)
{
    struct extent domain = domain_of(lint, frame, node);
    struct site operand = {frame, node_input(node, 0)};

    if (isinf(domain.lo) || !operand.value)
        return false;

    struct ranges *ranges = lint_ranges(lint);
    const struct range *range = range_at(ranges, VIEW_LOCAL, operand);
    int witness = witness_outside(range, domain);
    double value;
    if (witness < 0 || !ranges_reach_node(ranges, frame, node) ||
        !nan_matters(ranges, (struct site){frame, node->outputs[0]}) ||
        /* negative-variance tells of this one. */
        (node_is(node, "Sqrt") &&
         computed_find(lint, operand.value, -INFINITY, -MARGIN, &value).count))
        return false;
    if (is_first_report(lint, node->outputs[0]))
        finding_help(
            report(lint, node, operand, witness, "NaN"),
            "%s takes only what is %s. Check the sign and the scale of the nodes before it%s.",
            node->op->type->text, extent_text(lint->arena, domain, 4),
            witness == FOR_ALL ? "" : ", or clip its operand if this input is not meant to work");
    return true;
}

/*
 * Constant divisors are division-by-zero's, and lost epsilons fp16-underflow's. A row of zeros in
 * a normalisation without an epsilon is the author's choice, unless it comes for every input.
 */
static void check_pole(struct lint *lint, const struct frame *frame, const struct node *node)
{
    struct ranges *ranges = lint_ranges(lint);
    const struct stated *stated = ranges_stated(ranges);
    int witness = pole_witness(ranges, VIEW_LOCAL, frame, node, false);
    struct pole pole;

    if (witness < 0 || !pole_of(ranges, frame, node, &pole))
        return;

    const struct range *range = range_at(ranges, VIEW_LOCAL, pole.operand);
    bool is_local = range->is_free || node_is(node, "Log") || node_is(node, "Atanh");
    if (range->is_fixed || !is_first_report(lint, node->outputs[0]) ||
        (witness != FOR_ALL && !stated->n_inputs && !stated->fingerprint) ||
        (lint_fact(lint, pole.operand.value)->dtype == DTYPE_FLOAT16 &&
         guard_before(ranges, pole.operand, true).node))
        return;

    struct finding *finding = report(lint, node, pole.operand, witness, "no finite number");
    if (witness != FOR_ALL && (!is_local || range->relation.kind) && !node_is(node, "Log"))
        finding->severity = SEVERITY_NOTE;
    finding_help(finding, "Keep '%s' away from there, with a small constant or a Clip.",
                 pole.operand.value->name->text);
}

static void check_node(struct lint *lint, const struct node *node)
{
    const struct fact *result = lint_fact(lint, node_output(node, 0));

    if (!dtype_is_float(result->dtype) || result->is_tainted)
        return;
    FOR_RUNS (frame, lint, node)
        if (!check_domain(lint, frame, node))
            check_pole(lint, frame, node);
}

const struct rule rule_out_of_domain = {
    .name = "out-of-domain",
    .severity = SEVERITY_WARNING,
    .summary = "An operator gets values for which it is not defined, for some input in range.",
    .why = "Sqrt or Log of a negative number, or Acos beyond 1, is NaN in any precision, and Log "
           "of 0 is infinite. --input-range says what the inputs take. A row of zeros under a "
           "division is only a note.",
    .help = "Check the sign and the scale of the nodes before it.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float[4] x) => (float[4] y) {\n"
               "    logs = LogSoftmax(x)\n"
               "    y = Log(logs)\n"
               "}\n",
    .check_node = check_node,
    .ops = WORDS("Sqrt", "Log", "Pow", "Acos", "Asin", "Acosh", "Atanh", "Div", "Reciprocal"),
};
