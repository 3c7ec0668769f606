#include "rules/common/casts.h"

/* Trained weights stay below a few thousand, and those of a fit to raw features below millions. */
#define DIVERGED 1e8

struct survey {
    struct constant largest;
    const struct node *layer;
    size_t count;
};

static enum verdict find_layer(struct reading *reading, void *data)
{
    const struct constant *constant = data;
    const struct node *node = reading->node;

    if (!node)
        return FOLLOW_STOP;
    /* A table of masks or sentinels has vast values of one sign. */
    if (node_has(node, OP_LOOKUP) && reading->slot == 0)
        return constant->tensor->rank == 2 &&
                       MIN(-constant->stats.lowest, constant->stats.highest) > DIVERGED / 100
                   ? FOLLOW_FOUND
                   : FOLLOW_STOP;
    if (slot_passes_elements(node, reading->slot))
        return FOLLOW_ON;
    /* Later operands are statistics, masks and states. */
    return reading->slot <= 2 &&
                   node_has(node, OP_PRODUCT | OP_CONVOLUTION | OP_RECURRENT | OP_NORMALIZATION) &&
                   !(reading->slot == 2 && node_has(node, OP_PRODUCT) &&
                     constant->stats.highest <= 0)
               ? FOLLOW_FOUND
               : FOLLOW_STOP;
}

static void *new_survey(struct lint *lint)
{
    return NEW(lint->arena, struct survey);
}

static void check_constant(struct lint *lint, const struct constant *constant)
{
    double peak = fabs(farthest_from_zero(&constant->stats));
    struct reading reader;

    if (peak < DIVERGED || constant->stats.lowest == constant->stats.highest ||
        constant->stats.nans.count || constant->stats.infinities.count ||
        !follow_value(lint, constant->value, find_layer, (void *)constant, &reader))
        return;

    struct survey *survey = lint_shared(lint, new_survey);
    survey->count++;
    if (peak > fabs(farthest_from_zero(&survey->largest.stats))) {
        survey->largest = *constant;
        survey->layer = reader.node;
    }
}

static void check_model(struct lint *lint)
{
    const struct survey *survey = lint_shared(lint, new_survey);

    each_float_constant(lint, check_constant);
    if (!survey->count)
        return;

    struct finding *finding = lint_report(
        lint, at_constant(&survey->largest, survey->layer), "%s holds weights as large as %.3g",
        constant_label(lint->arena, &survey->largest), farthest_from_zero(&survey->largest.stats));
    if (survey->count > 1)
        finding_note(finding, "%zu weights go beyond %g", survey->count, DIVERGED);
}

const struct rule rule_diverged_weights = {
    .name = "diverged-weights",
    .severity = SEVERITY_WARNING,
    .summary = "The weights of a layer are finite, but beyond 1e8.",
    .why = "Training has diverged, and the next steps will give infinity and NaN.",
    .help = "Go back to an earlier checkpoint, and lower the learning rate or clip the gradients.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float[1,2] x) => (float[1,2] y)\n"
               "<float[2,2] w = {3e11, -2e11, 5e10, 1e9}> {\n"
               "    y = MatMul(x, w)\n"
               "}\n",
    .check_model = check_model,
};
