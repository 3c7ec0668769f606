/* Operators whose results are bounded whatever comes in. */
#include "ranges/step.h"

/* The axes from the attribute's on. */
static struct dim trailing_count(const struct step *step, int64_t fallback)
{
    const struct fact *in = step_fact(step, 0);
    int64_t axis = step_int(step, "axis", fallback);

    if (axis < -in->rank || axis >= in->rank)
        return DIM_UNKNOWN;
    return step_count(step, in, (int)(axis < 0 ? axis + in->rank : axis), in->rank);
}

static void standardise_sample(struct step *step, bool centres, int64_t count)
{
    struct range room;
    struct sample in = sample_of(step, step_input(step, 0), 0, 0);

    if (count < 1 || in.count < count)
        return;

    struct sample gain = sample_of(step, step_input(step, 1), 0, count);
    struct sample bias = sample_of(step, step_optional(step, 2, 0, &room), 0, count);
    bool is_known = gain.count == count && (bias.count == count || !node_input(step->node, 2));
    float *elements = is_known ? sample_new(step, (size_t)count) : NULL;
    double mean = 0, spread = step_float(step, "epsilon", 1e-5);

    for (int64_t i = 0; centres && i < count; i++)
        mean += in.elements[i] / (double)count;
    for (int64_t i = 0; i < count; i++)
        spread += (in.elements[i] - mean) * (in.elements[i] - mean) / (double)count;
    for (int64_t i = 0; elements && i < count; i++) {
        double y = (in.elements[i] - mean) / sqrt(spread) * gain.elements[i] +
                   (bias.count ? bias.elements[i] : 0);

        if (!(fabs(y) < 1e30))
            return;
        elements[i] = (float)y;
    }
    step->out.sample = (struct sample){elements, elements ? (uint32_t)count : 0, false};
}

/* No element of `count` whose mean square is 1 is beyond the root of `count`. */
static void standardise(struct step *step, struct dim count, uint32_t gain_slot, uint32_t bias_slot)
{
    struct range gain_room, bias_room;
    double most = sqrt(step_terms(step, count, FOR_ALL).hi);
    const struct range *gain = step_optional(step, gain_slot, 1, &gain_room);
    const struct range *bias = step_optional(step, bias_slot, 0, &bias_room);

    range_set(&step->out,
              extent_add(extent_mul((struct extent){-most, most}, gain->extents[FOR_ALL]),
                         bias->extents[FOR_ALL]));
}

static bool normalise(struct step *step)
{
    const struct name *op = step->node->op->type;
    const struct fact *in = step_fact(step, 0);
    struct dim count = trailing_count(step, -1);
    bool centres = name_is(op, "LayerNormalization");

    if (centres || name_is(op, "RMSNormalization") || name_is(op, "SimplifiedLayerNormalization")) {
        standardise(step, count, 1, 2);
        if (step->view == VIEW_WHOLE && dim_is_const(count))
            standardise_sample(step, centres, count.constant);
    } else if (name_is(op, "SkipLayerNormalization")) {
        standardise(step, count, 2, 3);
    } else if (name_is(op, "SkipSimplifiedLayerNormalization")) {
        standardise(step, count, 2, UINT32_MAX);
    } else if (name_is(op, "InstanceNormalization")) {
        standardise(step, step_count(step, in, 2, in->rank), 1, 2);
    } else if (name_is(op, "GroupNormalization")) {
        standardise(step, step_count(step, in, 1, in->rank), 1, 2);
    } else if (name_is(op, "LpNormalization")) {
        range_set(&step->out, (struct extent){-1, 1});
    } else {
        return false;
    }
    step->out.is_normalised = true;
    return true;
}

static void log_softmax(struct step *step)
{
    const struct fact *fact = step_fact(step, 0);
    struct extent in = step_input(step, 0)->extents[FOR_ALL];
    struct dim count = trailing_count(step, step->node->op->opset < 13 ? 1 : -1);
    double depth = in.hi - in.lo + log(step_terms(step, count, FOR_ALL).hi);

    range_set(&step->out, (struct extent){isnan(depth) || fact->rank < 0 ? -INFINITY : -depth, 0});
}

/* With the usual activations a hidden state is within 1, though a GRU may pass on its first. */
static void recur(struct step *step)
{
    struct range room;

    if (frame_attr(step->frame, step->node, "activations") || step->value->slot > 1)
        return;
    range_set(&step->out, (struct extent){-1, 1});
    range_widen(&step->out, step_optional(step, 5, 0, &room));
}

bool step_normalise(struct step *step)
{
    const struct node *node = step->node;

    if (node_has(node, OP_RECURRENT) && node->op->signature->domain == DOMAIN_ONNX)
        recur(step);
    else if (step->value->slot)
        return false;
    else if (node_is(node, "Softmax") || node_is(node, "Hardmax") ||
             name_is(node->op->type, "BiasSoftmax"))
        range_set(&step->out, (struct extent){0, 1});
    else if (node_is(node, "LogSoftmax"))
        log_softmax(step);
    else
        return node_has(node, OP_NORMALIZATION) && normalise(step);
    return true;
}
