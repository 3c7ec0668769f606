#include "rules/common/quantised.h"

/* A score or an action needs this many steps. Anything else is lost if it spans one at most. */
enum { STEPS_OF_A_SCORE = 8 };

static bool is_collapsed(const struct part *part, double step)
{
    double width = part->extent.hi - part->extent.lo, peak = extent_peak(part->extent);

    if (part->is_fixed || !(width > 0))
        return false;
    if (part->is_whole)
        return width < step / 2;
    return width <= step * (peak > 0.5 && peak < 1.01 ? STEPS_OF_A_SCORE : 1);
}

static void check_part(struct lint *lint, const struct shared_scale *shared,
                       const struct part *part)
{
    const struct node *node = shared->node;
    const struct grid *grid = &shared->grid;
    struct scale scale = shared->scale;

    if (!is_collapsed(part, scale.step) || !is_first_report(lint, grid->tensor))
        return;

    const struct value *victim = before_quantisation(part->value);
    double levels =
        nearbyint(part->extent.hi / scale.step) - nearbyint(part->extent.lo / scale.step) + 1;
    struct finding *finding = lint_report(
        lint, at_operand(node, victim),
        "'%s' lies from %.3g to %.3g, and scale '%s' of %.3g leaves it %s", victim->name->text,
        part->extent.lo, part->extent.hi, grid->scale->name->text, scale.step,
        levels <= 1 ? "one value" : arena_printf(lint->arena, "%g values", levels));

    finding_tensor(finding, grid->scale->name);
    finding_tensor(finding, node_input_name(node, 0));
    if (!shared->joint) {
        finding_help(finding, "Give '%s' a scale of its own, or leave it unquantised.",
                     victim->name->text);
        return;
    }
    finding_note(finding, "%s joins it with values from %.3g to %.3g",
                 node_label(lint->arena, shared->joint), scale.held.lo, scale.held.hi);
    finding_help(
        finding,
        "Leave %s and the nodes after it unquantised (nodes_to_exclude), or make its parts "
        "separate outputs.",
        node_label(lint->arena, shared->joint));
}

static void check_node(struct lint *lint, const struct node *node)
{
    each_separate_part(lint, node, check_part);
}

const struct rule rule_quant_collapsed = {
    .name = "quant-collapsed",
    .severity = SEVERITY_WARNING,
    .summary = "A bounded tensor is quantised with a scale that leaves it only a few values.",
    .why = "A detector that joins scores from 0 to 1 with boxes in pixels gets one scale of about "
           "2.5 for both, and every score becomes 0.",
    .help = "Give the tensor a scale of its own, or leave it unquantised.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float[4] boxes, float[1] logit) => (uint8[5] y)\n"
               "<float scale = {2.5}> {\n"
               "    score = Sigmoid(logit)\n"
               "    [join] both = Concat<axis = 0>(boxes, score)\n"
               "    y = QuantizeLinear(both, scale)\n"
               "}\n",
    .check_node = check_node,
    .traits = OP_QUANTISED,
};
