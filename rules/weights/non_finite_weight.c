#include "format/entries.h"
#include "rules/common/quantised.h"
#include "rules/common/selection.h"

#include <math.h>

/* A mask rules out at least this share of its positions. */
enum { MASKED_ONE_IN = 8 };

struct suspect {
    struct lint *lint;
    const struct constant *constant;
    bool is_nan;
    bool is_varied; /* Its finite elements differ, which those of a mask or a fill do not. */
};

/* Operators that take NaN and infinity on purpose: as bounds, fills, sentinels and comparands. */
static bool is_tolerant(const struct reading *use)
{
    const struct node *node = use->node;
    const struct op_formal *formal =
        node->op->signature ? op_input(node->op->signature, use->slot) : NULL;

    if (formal && (node->op->signature->domain == DOMAIN_ML || strstr(formal->name, "mask") ||
                   same_text(formal->name, "attention_bias")))
        return true;
    return reading_is_blind(use) || node_has(node, OP_COMPARISON | OP_TAKES_GREATEST | OP_FILLS) ||
           (formal &&
            word_index(WORDS("Clip", "Where", "Min", "Max", "IsNaN", "IsInf", "OneHot", "ScatterND",
                             "ScatterElements", "ArgMin", "ReduceMin", "SequenceConstruct",
                             "SequenceInsert", "Optional", "Softmax", "LogSoftmax"),
                       node->op->type->text) >= 0);
}

static bool has_one_long_axis(const struct tensor *tensor)
{
    for (int axis = 0; axis < tensor->rank; axis++)
        if (tensor->dims[axis] == tensor->count)
            return true;
    return false;
}

static bool harms_sum(const struct reading *use, const struct suspect *suspect)
{
    const struct tensor *tensor = suspect->constant->tensor;
    const struct tensor_stats *stats = &suspect->constant->stats;
    bool are_few = stats->infinities.count < (uint64_t)tensor->count / MASKED_ONE_IN;

    if (suspect->is_nan)
        return true;
    if (stats->has_positive_infinity)
        return suspect->is_varied || (are_few && node_is(use->node, "Add"));
    if (!suspect->is_varied)
        return false;

    /* An added mask may carry position biases beside its -inf. A layer's bias is a vector. */
    struct reading sum = {.frame = use->frame, .value = node_output(use->node, 0)};
    bool is_scored =
        follow_readers(ranges_calls(lint_ranges(suspect->lint)), &sum, find_softmax, NULL);
    if (tensor->rank < 2 && !suspect->constant->value->extra->sparse_initializer)
        return !is_scored || stats->highest != 0;
    return !is_scored && (are_few || has_one_long_axis(tensor));
}

/* As Tanh does, and Exp with minus infinity. */
static bool is_made_finite(const struct reading *use, const struct suspect *suspect)
{
    const struct tensor_stats *stats = &suspect->constant->stats;
    struct operation operation = reading_operation(lint_ranges(suspect->lint), use);
    struct extent stored = {stats->has_negative_infinity ? -INFINITY : 0,
                            stats->has_positive_infinity ? INFINITY : 0};

    return !suspect->is_nan && operation.n_operands == 1 && operation.code != DO_Sin &&
           operation.code != DO_Cos && isfinite(extent_peak(operation_apply(&operation, &stored)));
}

static bool is_harmed(const struct reading *use, const struct suspect *suspect)
{
    const struct tensor *tensor = suspect->constant->tensor;
    const struct node *node = use->node;
    bool is_large = tensor->count >= WEIGHT_ELEMENTS;

    if (is_quant_scale(node, use->slot))
        return false;
    if (node_has(node, OP_PRODUCT | OP_CONVOLUTION | OP_NORMALIZATION | OP_RECURRENT) ||
        node_is(node, "PRelu"))
        return true;
    if (!(is_large && suspect->is_varied) &&
        !nan_matters(lint_ranges(suspect->lint), (struct site){use->frame, node_output(node, 0)}))
        return false;
    if (node_is(node, "Add") || node_is(node, "Sub") || node_is(node, "Sum"))
        return harms_sum(use, suspect);
    if (node_is(node, "Mul")) /* fp16-overflow explains a float16 mask. */
        return suspect->is_nan || suspect->is_varied ||
               (tensor->dtype != DTYPE_FLOAT16 && !multiplies_by_non_zero(suspect->lint, use));
    if (node_is(node, "Div") || node_is(node, "Pow") || node_is(node, "Mean") ||
        node_is(node, "Mod"))
        return suspect->is_nan || suspect->is_varied || (use->slot == 1 && !node_is(node, "Mean"));
    if (is_tolerant(use) || is_made_finite(use, suspect))
        return false;
    /* A custom operator may take a few such values as settings. */
    if (suspect->is_varied)
        return is_large || (suspect->is_nan && node->op->signature);
    return is_large && suspect->is_nan && !suspect->constant->stats.has_range;
}

/* A vector may be a table of results, with NaN for "none". */
static bool is_embedding(const struct reading *use, const struct suspect *suspect)
{
    const struct tensor *tensor = suspect->constant->tensor;

    return use->slot == 0 && node_is(use->node, "Gather") &&
           (suspect->is_varied || !suspect->constant->stats.has_range) && tensor->rank == 2 &&
           tensor->count >= WEIGHT_ELEMENTS &&
           suspect->constant->stats.infinities.count < (uint64_t)tensor->count / MASKED_ONE_IN;
}

/* Whether the node is known to pick only elements that are sound. */
static bool picks_finite(struct lint *lint, const struct node *node)
{
    size_t count = 0;
    const double *reals = node->n_outputs == 1
                              ? fact_reals(lint->arena, lint_fact(lint, node->outputs[0]), &count)
                              : NULL;

    for (size_t i = 0; reals && i < count; i++)
        if (!isfinite(reals[i]))
            return false;
    return reals;
}

static enum verdict judge(struct reading *use, void *data)
{
    const struct suspect *suspect = data;
    const struct node *node = use->node;

    if (!node)
        return FOLLOW_STOP;
    if (node_is(node, "Concat")) /* Joined to other data, a lone NaN is padding. */
        return suspect->is_varied ? FOLLOW_ON : FOLLOW_STOP;
    if (slot_moves_elements(node, use->slot) &&
        (picks_finite(suspect->lint, node) ||
         selects_only_finite(suspect->lint, use, suspect->constant)))
        return FOLLOW_STOP;
    if (is_embedding(use, suspect))
        return FOLLOW_FOUND;
    if ((slot_passes_elements(node, use->slot) && !node_has(node, OP_TAKES_GREATEST)) ||
        node_is(node, "Neg") || node_is(node, "Abs"))
        return FOLLOW_ON;
    return is_harmed(use, suspect) ? FOLLOW_FOUND : FOLLOW_STOP;
}

static enum verdict find_nan_test(struct reading *use, void *data)
{
    (void)data;
    if (!use->node)
        return FOLLOW_STOP;
    if (node_is(use->node, "IsNaN"))
        return FOLLOW_FOUND;
    return node_has(use->node, OP_KEEPS | OP_CAST) && use->slot == 0 ? FOLLOW_ON : FOLLOW_STOP;
}

/* A model that asks where a table holds NaN has it there for "missing", as an imputer does. */
static bool is_tested_for_nan(struct lint *lint, const struct constant *constant)
{
    struct reading test;

    return follow_value(lint, constant->value, find_nan_test, NULL, &test);
}

static bool report_if_harmful(struct lint *lint, const struct constant *constant, bool is_nan)
{
    const struct tensor_stats *stats = &constant->stats;
    struct suspect suspect = {lint, constant, is_nan, stats->lowest != stats->highest};
    struct tally tally = is_nan ? stats->nans : stats->infinities;
    struct reading use;
    struct arena *arena = lint->arena;

    if (!tally.count || !follow_value(lint, constant->value, judge, &suspect, &use) ||
        (is_nan && is_tested_for_nan(lint, constant)))
        return false;

    struct finding *finding =
        lint_report(lint, at_constant(constant, use.node), "%s %s", constant_label(arena, constant),
                    holds_text(arena, constant->tensor, is_nan ? "NaN" : "infinity", tally));
    if (is_nan && stats->infinities.count)
        finding_note(finding, "it also %s",
                     holds_text(arena, constant->tensor, "infinity", stats->infinities));
    if (!is_nan)
        finding->severity = SEVERITY_WARNING;
    if (!is_nan && constant->tensor->dtype == DTYPE_FLOAT16)
        finding_help(finding, "float16 ends at 65504, so the conversion may have overflowed. "
                              "Convert the float model again with `fix --fp16`.");
    else if (!is_nan && !suspect.is_varied)
        finding_help(
            finding,
            "Use a finite value. If it is a mask, choose it with Where: 0 times infinity is NaN.");
    return true;
}

static void check_constant(struct lint *lint, const struct constant *constant)
{
    if (!report_if_harmful(lint, constant, true))
        report_if_harmful(lint, constant, false);
}

/* Fills, sentinels and the thresholds of trees may be NaN on purpose. */
static bool may_be_nan(const struct attr *attr)
{
    return strstr(attr->name->text, "value") || strstr(attr->name->text, "_float") ||
           strstr(attr->name->text, "hitrates");
}

static void check_attribute(struct lint *lint, const struct node *node, const struct attr *attr)
{
    if (may_be_nan(attr))
        return;

    struct entries_reader reader = entries_open(lint->arena, lint->model, attr);
    for (struct attr part; (part = entries_next(&reader, ENTRIES_AT_ONCE)).count;) {
        for (uint32_t i = 0; i < part.count; i++) {
            if (!isnan(part.floats[i]))
                continue;
            lint_report(lint, (struct place){.node = node, .span = attr->span},
                        "attribute '%s' of %s %s", attr->name->text, node_label(lint->arena, node),
                        attr->count == 1 ? "is NaN"
                                         : arena_printf(lint->arena, "holds NaN at [%u]",
                                                        reader.done - part.count + i));
            return;
        }
    }
}

static void check_graph(struct lint *lint, const struct graph *graph)
{
    for (uint32_t i = 0; i < graph->n_nodes; i++) {
        const struct node *node = graph->nodes[i];

        for (const struct attr *attr = node->attrs; attr && attr < node->attrs + node->n_attrs;
             attr++)
            if ((attr->type == ATTR_FLOAT || attr->type == ATTR_FLOATS) && !attr->reference &&
                node->op->signature)
                check_attribute(lint, node, attr);
    }
}

static void check_model(struct lint *lint)
{
    each_float_constant(lint, check_constant);
}

const struct rule rule_non_finite_weight = {
    .name = "non-finite-weight",
    .severity = SEVERITY_ERROR,
    .summary = "A weight, an attribute or a constant operand of arithmetic, holds NaN (an error) "
               "or infinity (a warning).",
    .why = "The model loads and runs, and the value spreads to every output that depends on it. "
           "Masks, bounds, fills and comparisons that use such values on purpose are spared.",
    .help = "Check the checkpoint: training may have diverged. If the checkpoint is sound, a later "
            "conversion or the file is at fault.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float[1,2] x) => (float[1,2] y)\n"
               "<float[2,2] w = {0.5, nan, 1, 2}> {\n"
               "    y = MatMul(x, w)\n"
               "}\n",
    .check_model = check_model,
    .check_graph = check_graph,
};
