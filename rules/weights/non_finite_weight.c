#include "rules/common/constants.h"

#include <math.h>

/* A constant of at least this many elements is learnt, whichever operator reads it. */
enum { WEIGHT_ELEMENTS = 16 };
/* A mask rules out at least this share of its positions. */
enum { MASKED_ONE_IN = 8 };

struct suspect {
    struct lint *lint;
    const struct constant *constant;
    bool is_nan;
    bool is_varied; /* Its finite elements differ, which those of a mask or a fill do not. */
};

/* Operators that take NaN and infinity on purpose: as bounds, fills, sentinels and comparands. */
static bool is_tolerant(const struct use *use)
{
    const struct op_signature *signature = use->node->signature;
    const struct op_formal *formal = signature ? op_input(signature, use->slot) : NULL;

    if (formal && (signature->domain == DOMAIN_ML || strstr(formal->name, "mask") ||
                   same_text(formal->name, "attention_bias")))
        return true;
    return node_is_among(use->node,
                         WORDS("Clip", "Pad", "Where", "Min", "Max", "Equal", "Less", "LessOrEqual",
                               "Greater", "GreaterOrEqual", "IsNaN", "IsInf", "Shape", "Size",
                               "CastLike", "EyeLike", "OneHot", "ScatterND", "ScatterElements",
                               "TopK", "ArgMin", "ArgMax", "ReduceMin", "ReduceMax", "Unique",
                               "NonMaxSuppression", "Loop", "Scan", "SequenceConstruct",
                               "SequenceInsert", "Optional", "Softmax", "LogSoftmax"));
}

static bool is_layer(const struct node *node)
{
    return node_is_among(node, WORDS("Conv", "ConvTranspose", "DeformConv", "Gemm", "MatMul",
                                     "Einsum", "BatchNormalization", "InstanceNormalization",
                                     "LayerNormalization", "GroupNormalization", "RMSNormalization",
                                     "PRelu", "RNN", "GRU", "LSTM"));
}

static enum flow find_softmax(const struct use *use, void *unused)
{
    (void)unused;
    if (node_is_among(use->node, WORDS("Softmax", "LogSoftmax", "Attention")))
        return FLOW_FOUND;
    return use_moves_elements(use) || use_casts(use) ||
                   node_is_among(use->node, WORDS("Add", "Mul", "Div", "Where", "Max"))
               ? FLOW_ON
               : FLOW_STOP;
}

static bool has_one_long_axis(const struct tensor *tensor)
{
    for (int axis = 0; axis < tensor->rank; axis++)
        if (tensor->dims[axis] == tensor->count)
            return true;
    return false;
}

static bool harms_sum(const struct use *use, const struct suspect *suspect)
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
    bool is_scored = flow_find(node_output(use->node, 0), find_softmax, NULL);
    if (tensor->rank < 2 && !suspect->constant->value->sparse_initializer)
        return !is_scored || stats->highest != 0;
    return !is_scored && (are_few || has_one_long_axis(tensor));
}

static bool is_made_finite(const struct use *use, const struct suspect *suspect)
{
    return !suspect->is_nan && (node_is_among(use->node, WORDS("Sigmoid", "Tanh")) ||
                                (!suspect->constant->stats.has_positive_infinity &&
                                 node_is_among(use->node, WORDS("Exp", "Softplus", "Relu"))));
}

static bool is_harmed(const struct use *use, const struct suspect *suspect)
{
    const struct tensor *tensor = suspect->constant->tensor;
    bool is_large = tensor->count >= WEIGHT_ELEMENTS;

    if (is_layer(use->node))
        return true;
    if (!(is_large && suspect->is_varied) && only_feeds_where(use->node))
        return false;
    if (node_is_among(use->node, WORDS("Add", "Sub", "Sum")))
        return harms_sum(use, suspect);
    if (node_is(use->node, "Mul")) /* fp16-overflow explains a float16 mask. */
        return suspect->is_nan || suspect->is_varied ||
               (tensor->dtype != DTYPE_FLOAT16 && !multiplies_by_non_zero(suspect->lint, use));
    if (node_is_among(use->node, WORDS("Div", "Pow", "Mean", "Mod")))
        return suspect->is_nan || suspect->is_varied || use->slot == 1;
    if (is_tolerant(use) || use_is_quant_scale(use) || is_made_finite(use, suspect))
        return false;
    /* A custom operator may take a few such values as settings. */
    if (suspect->is_varied)
        return is_large || (suspect->is_nan && use->node->signature);
    return is_large && suspect->is_nan && !suspect->constant->stats.has_range;
}

/* A vector may be a table of results, with NaN for "none". */
static bool is_embedding(const struct use *use, const struct suspect *suspect)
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

static enum flow judge(const struct use *use, void *data)
{
    const struct suspect *suspect = data;

    if (use_moves_elements(use) && picks_finite(suspect->lint, use->node))
        return FLOW_STOP;
    if (is_embedding(use, suspect))
        return FLOW_FOUND;
    if (use_moves_elements(use) || use_casts(use) ||
        node_is_among(use->node, WORDS("GatherElements", "GatherND", "Neg", "Abs")))
        return FLOW_ON;
    if (node_is(use->node, "Concat")) /* Joined to other data, a lone NaN is padding. */
        return suspect->is_varied ? FLOW_ON : FLOW_STOP;
    return is_harmed(use, suspect) ? FLOW_FOUND : FLOW_STOP;
}

static bool report_if_harmful(struct lint *lint, const struct constant *constant, bool is_nan)
{
    const struct tensor_stats *stats = &constant->stats;
    struct suspect suspect = {lint, constant, is_nan, stats->lowest != stats->highest};
    struct tally tally = is_nan ? stats->nans : stats->infinities;
    const struct use *use = tally.count ? flow_find(constant->value, judge, &suspect) : NULL;
    struct arena *arena = lint->arena;

    if (!use)
        return false;

    struct finding *finding = lint_report(
        lint, at_constant(constant, use->node), "%s %s", constant_label(arena, constant),
        holds_text(arena, constant->tensor, is_nan ? "NaN" : "infinity", tally));
    if (is_nan && stats->infinities.count)
        finding_note(finding, "it also %s",
                     holds_text(arena, constant->tensor, "infinity", stats->infinities));
    if (!is_nan)
        finding->severity = SEVERITY_WARNING;
    if (!is_nan && constant->tensor->dtype == DTYPE_FLOAT16)
        finding_help(finding, "float16 ends at 65504, so the conversion may have overflowed. Check "
                              "the original with --target fp16, and keep this node in float.");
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

static void check_model(struct lint *lint)
{
    each_float_constant(lint, check_constant);
}

const struct rule rule_non_finite_weight = {
    .name = "non-finite-weight",
    .severity = SEVERITY_ERROR,
    .summary = "A weight, or a constant operand of arithmetic, holds NaN (an error) or infinity (a "
               "warning).",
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
};
