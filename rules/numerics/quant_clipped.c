#include "rules/common/quantised.h"

/* Calibration trims a tail, never this share of a range. */
#define LARGE_SHARE 0.25

/*
 * Whether the ends of the enclosure are really taken: by a stated input, or by an activation of
 * what was calibrated. After a layer they are not, and a zero point there may stand for a Relu.
 */
static bool is_tight(struct lint *lint, const struct frame *frame, const struct value *value)
{
    const struct range *range = lint_range(lint, VIEW_LOCAL, frame, value);
    const struct node *node = value->producer;
    const struct value *operand = node && node->n_inputs == 1 ? node->inputs[0] : NULL;

    return (range->is_free && range->source) ||
           (operand && node_has(node, OP_ELEMENTWISE) && operand->producer &&
            name_is(operand->producer->op->type, "DequantizeLinear"));
}

static void check_part(struct lint *lint, const struct shared_scale *shared,
                       const struct part *part)
{
    const struct node *node = shared->node;
    struct scale scale = shared->scale;
    struct extent real = part->extent, kept = extent_clamp(real, scale.held);
    double width = real.hi - real.lo;
    bool is_all =
        real.hi <= scale.held.lo + scale.step / 2 || real.lo >= scale.held.hi - scale.step / 2;
    bool loses_sign = (scale.held.lo == 0 && -real.lo > LARGE_SHARE * width) ||
                      (scale.held.hi == 0 && real.hi > LARGE_SHARE * width);

    if (part->is_fixed || !(width > scale.step) ||
        !(is_all || (loses_sign && is_tight(lint, shared->frame, part->value))) ||
        !is_first_report(lint, node->outputs[0]))
        return;

    struct finding *finding =
        lint_report(lint, at_operand(node, part->value),
                    "'%s' is %s, but with zero point %g %s holds only %.3g to %.3g",
                    part->value->name->text, extent_text(lint->arena, real, 3), scale.zero,
                    node_label(lint->arena, node), scale.held.lo, scale.held.hi);
    if (is_all)
        finding_note(finding, "every element becomes %.3g",
                     real.lo < scale.held.lo ? kept.lo : kept.hi);
}

static void check_node(struct lint *lint, const struct node *node)
{
    each_separate_part(lint, node, check_part);
}

const struct rule rule_quant_clipped = {
    .name = "quant-clipped",
    .severity = SEVERITY_WARNING,
    .summary = "A zero point leaves no room for a tensor's values, or for all those of one sign.",
    .why = "Log-probabilities are never positive, and uint8 with a zero point of 0 holds nothing "
           "negative, so they all become 0.",
    .help = "Calibrate this tensor's scale and zero point on its own values, or leave it "
            "unquantised.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float[4] x) => (uint8[4] y)\n"
               "<float scale = {0.04}> {\n"
               "    logs = LogSoftmax(x)\n"
               "    y = QuantizeLinear(logs, scale)\n"
               "}\n",
    .check_node = check_node,
    .traits = OP_QUANTISED,
};
