#include "ranges/precision.h"
#include "rules/common/half.h"
#include "rules/common/quantised.h"

#include <float.h>

enum { NAMED_TENSORS = 3 };

/* A result of this size is more than noise. */
#define NOTICEABLE 1e-3

static struct finding *report_constant(struct lint *lint, const struct constant *constant,
                                       const struct node *node, struct interval lost,
                                       const char *outcome)
{
    struct arena *arena = lint->arena;
    double value = 0;
    struct tally tally = weights_find(lint->weights, constant->tensor, lost, &value);
    const char *what = arena_printf(arena, tally.count > 1 ? "values such as %g" : "%g", value);

    return lint_report(lint, at_constant(constant, node), "%s %s, which would %s in float16",
                       constant_label(arena, constant),
                       holds_text(arena, constant->tensor, what, tally), outcome);
}

static struct finding *report_vanishing(struct lint *lint, const struct constant *constant,
                                        const struct node *node)
{
    return report_constant(lint, constant, node, (struct interval){DBL_TRUE_MIN, FP16_VANISH, true},
                           "become 0");
}

static void report_overflow(struct lint *lint, const struct overflow *overflow)
{
    const struct value *value = overflow->site.value;
    const struct range *range = overflow->range;
    struct constant constant = constant_of(lint, range);
    struct finding *finding;

    if (constant.value == value)
        finding = report_constant(lint, &constant, overflow->victim,
                                  (struct interval){FP16_OVERFLOW, DBL_MAX, true}, "overflow");
    else
        finding = lint_report(
            lint, at_value(value), "%s reaches %.6g %s, which would overflow in float16",
            value->producer ? node_label(lint->arena, value->producer)
                            : arena_printf(lint->arena, "input '%s'", value->name->text),
            range->beyond_half, witness_text(lint, range, (int)range->beyond_kind));
    explain_overflow(lint, finding, overflow);
    finding_help(finding, "%s%s", lint->rule->help, overflow_remedy(overflow));
}

static bool vanishes(const struct constant *constant)
{
    double peak = fabs(farthest_from_zero(&constant->stats));

    return constant->value && peak > 0 && peak <= FP16_VANISH;
}

/* An operand that gets to a pole in float16, and in float does not. */
static void check_pole(struct lint *lint, const struct frame *frame, const struct node *node)
{
    struct ranges *ranges = lint_ranges(lint);
    int witness = pole_witness(ranges, VIEW_HALF, frame, node, true);
    struct pole pole;

    if (witness < 0 || !pole_of(ranges, frame, node, &pole) ||
        lint_fact(lint, pole.operand.value)->dtype != DTYPE_FLOAT)
        return;

    const struct range *wide = range_at(ranges, VIEW_WHOLE, pole.operand);
    struct guard guard = guard_before(ranges, pole.operand, true);
    struct constant own = constant_of(lint, wide);
    struct constant constant = guard.node ? constant_of(lint, guard.constant) : own;
    if (range_witness(wide, pole.at, witness == FOR_BLANK) >= 0 ||
        !is_first_report(lint, constant.value ? constant.value : pole.operand.value))
        return;

    struct finding *finding;
    if (own.value || vanishes(&constant))
        finding = report_vanishing(lint, &constant, guard.node ? guard.node : node);
    else if (constant.value && constant.stats.highest != 0)
        finding = lint_report(lint, at_constant(&constant, guard.node),
                              "%s is %.7g, which would become 1 in float16",
                              constant_label(lint->arena, &constant), constant.stats.highest);
    else
        finding = lint_report(lint, at_operand(node, pole.operand.value),
                              "'%s' would round to %g in float16", pole.operand.value->name->text,
                              pole.at.lo);
    finding_note(finding, "%s then gets %g %s", node_label(lint->arena, node), pole.at.lo,
                 witness_text(lint, wide, witness));
}

/* Every trained weight has elements that vanish, and some have no others. Only a loss counts. */
static void check_factors(struct lint *lint, const struct node *node)
{
    for (uint32_t slot = 0; slot < node->n_inputs; slot++) {
        bool is_scale = is_quant_scale(node, slot);

        if (lint_fact(lint, node->inputs[slot])->dtype != DTYPE_FLOAT ||
            (!is_scale && (slot > 1 || node_has(node, OP_QUANTISED))))
            continue;
        FOR_RUNS (frame, lint, node) {
            const struct range *factor = lint_range(lint, VIEW_WHOLE, frame, node->inputs[slot]);
            const struct range *result = lint_range(lint, VIEW_WHOLE, frame, node_output(node, 0));
            struct constant constant = constant_of(lint, factor);
            bool is_missed = !node_input(node, 2) && (result->extents[SOME_HIGH].lo > NOTICEABLE ||
                                                      result->extents[SOME_LOW].hi < -NOTICEABLE);

            if ((is_scale ? constant.stats.lowest > 0 && constant.stats.lowest <= FP16_VANISH
                          : vanishes(&constant) && is_missed) &&
                is_first_report(lint, constant.value))
                report_vanishing(lint, &constant, node);
        }
    }
}

static void report_open(struct lint *lint, const struct precision_plan *plan)
{
    const struct name *names[NAMED_TENSORS];
    struct arena *arena = lint->arena;
    size_t all = plan->n_proved + plan->n_observed + plan->n_open;

    for (size_t i = 0; i < MIN(plan->n_open, NAMED_TENSORS); i++)
        names[i] = plan->open[i]->name;

    struct finding *finding =
        lint_report(lint, AT_MODEL, "whether %s of %s tensors fit in float16 depends on the data",
                    text_of_count(arena, plan->n_open), text_of_count(arena, all));
    finding->severity = SEVERITY_NOTE;
    finding_note(finding, "not decided: %s", names_text(arena, names, plan->n_open, NAMED_TENSORS));
    if (plan->n_kept)
        finding_note(finding, "that leaves out %zu node%s to keep in float, as `fix --fp16` does",
                     plan->n_kept, plural(plan->n_kept));
    finding_help(finding, "To decide, record a run on real samples with `python -m onnxlint "
                          "observe`, and pass its file as --ranges.");
}

static void check_model(struct lint *lint)
{
    if (!lint_targets_half(lint))
        return;
    each_overflow(lint, DTYPE_FLOAT, report_overflow);
    each_pole(lint, check_pole);
    for (uint32_t i = 0; i < lint->model->n_graphs; i++) {
        const struct graph *graph = lint->model->graphs[i];

        for (uint32_t j = 0; j < graph->n_nodes; j++)
            if (node_has(graph->nodes[j], OP_PRODUCT | OP_CONVOLUTION | OP_QUANTISED) ||
                node_is(graph->nodes[j], "Mul"))
                check_factors(lint, graph->nodes[j]);
    }
    lint->precision = precision_plan(lint_ranges(lint));
    if (lint->precision->n_open)
        report_open(lint, lint->precision);
    else if (lint->precision->n_kept)
        lint_report(lint, AT_MODEL, "the other tensors fit in float16 if %zu node%s in float",
                    lint->precision->n_kept, lint->precision->n_kept == 1 ? " stays" : "s stay")
            ->severity = SEVERITY_NOTE;
}

const struct rule rule_target_fp16 = {
    .name = "target-fp16",
    .severity = SEVERITY_WARNING,
    .summary =
        "With --target fp16: a tensor would overflow, or an epsilon vanish, if the model were "
        "converted to float16. A note counts the tensors that depend on the data.",
    .why = "Converters clamp or flush such values without a word, and the converted model gives "
           "NaN or drifts.",
    .help = "Convert with `fix --fp16` and the same ranges, which keeps these nodes in float. For "
            "another converter's node_block_list, take `fp16.keep_in_float` from --format json.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float[4] x) => (float[4] y)\n"
               "<float eps = {1e-12}> {\n"
               "    guarded = Add(x, eps)\n"
               "    y = Log(guarded)\n"
               "}\n",
    .example_options = "--target fp16",
    .check_model = check_model,
};
