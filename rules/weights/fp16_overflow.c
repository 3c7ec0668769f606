#include "rules/common/half.h"
#include "rules/common/mask_fill.h"

static struct finding *report_conversion(struct lint *lint, const struct overflow *overflow,
                                         const struct constant *constant)
{
    const struct node *node = overflow->site.value->producer;
    double value = overflow->range->beyond_half;
    struct place place = at_node(node);

    place.tensor = constant->value ? constant->value->name : node_input_name(node, 0);

    struct finding *finding =
        lint_report(lint, place, "%s turns %g in '%s' into %s", node_label(lint->arena, node),
                    value, place.tensor->text,
                    value < 0 ? "-inf: float16 ends at -65504" : "inf: float16 ends at 65504");
    if (value > -1e9)
        finding_help(finding, "Keep '%s' in float until it has been scaled down.",
                     place.tensor->text);
    offer_mask_repair(finding, constant);
    return finding;
}

static void report(struct lint *lint, const struct overflow *overflow)
{
    const struct value *value = overflow->site.value;
    const struct range *range = overflow->range;
    struct constant constant = constant_of(lint, range);
    struct finding *finding;

    if (!value->producer) {
        finding = lint_report(lint, at_value(value), "float16 input '%s' cannot hold %g",
                              value->name->text, range->beyond_half);
        finding_help(finding, "Declare it as float, and scale it down before the Cast to float16.");
    } else if (node_has(value->producer, OP_CAST)) {
        finding = report_conversion(lint, overflow, &constant);
    } else {
        finding =
            lint_report(lint, at_value(value), "%s reaches %.6g %s, and float16 ends at 65504",
                        node_label(lint->arena, value->producer), range->beyond_half,
                        witness_text(lint, range, (int)range->beyond_kind));
        finding_help(finding,
                     "Compute in float from this node until the values are small again: `fix "
                     "--fp16` on the float model does so.%s",
                     overflow_remedy(overflow));
    }
    explain_overflow(lint, finding, overflow);
}

static enum verdict find_product(struct reading *reading, void *lint)
{
    const struct node *node = reading->node;

    if (!node)
        return FOLLOW_STOP;
    if (slot_passes_elements(node, reading->slot) || node_is(node, "Neg"))
        return FOLLOW_ON;
    return node_is(node, "Mul") && !multiplies_by_non_zero(lint, reading) &&
                   result_matters(lint, node)
               ? FOLLOW_FOUND
               : FOLLOW_STOP;
}

/* An infinity among learnt values is non-finite-weight's. */
static void check_mask(struct lint *lint, const struct constant *mask)
{
    struct reading product;

    if (mask->tensor->dtype != DTYPE_FLOAT16 || !mask->stats.infinities.count ||
        mask->stats.nans.count || mask->stats.lowest != mask->stats.highest ||
        !follow_value(lint, mask->value, find_product, lint, &product))
        return;
    offer_mask_repair(
        lint_report(lint, at_constant(mask, product.node),
                    "float16 %s %s, and %s gives NaN wherever it multiplies that by 0",
                    constant_label(lint->arena, mask),
                    holds_text(lint->arena, mask->tensor,
                               mask->stats.has_positive_infinity ? "inf" : "-inf",
                               mask->stats.infinities),
                    node_label(lint->arena, product.node)),
        mask);
}

static void check_model(struct lint *lint)
{
    if (!lint_has_half(lint))
        return;
    each_overflow(lint, DTYPE_FLOAT16, report);
    each_float_constant(lint, check_mask);
}

const struct rule rule_fp16_overflow = {
    .name = "fp16-overflow",
    .severity = SEVERITY_WARNING,
    .summary = "A float16 tensor goes beyond 65504 for some input, or an infinite float16 constant "
               "is multiplied.",
    .why = "It is usually a square in a normalisation, a long sum, an Exp or an attention mask. "
           "ONNX Runtime's CPU provider computes in float and hides it; a GPU gives NaN or 0. An "
           "infinity that a later node absorbs, as Tanh does, is no finding.",
    .help = "Use a value that float16 holds, such as -10000 for a mask.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float16[4] mask) => (float16[4] y)\n"
               "<float fill = {-3.4e38}> {\n"
               "    half = Cast<to = 10>(fill)\n"
               "    y = Mul(mask, half)\n"
               "}\n",
    .check_model = check_model,
    .repair = &repair_mask_fill,
};
