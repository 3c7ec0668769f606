/*
 * A cheap test that spares the whole view wherever it can find nothing large.
 * A float of the main graph gets a distance from 0 within which every one of its extents has a
 * point. No witness then lies beyond that distance. What cannot be told so is infinitely far.
 */
#include "ranges/step.h"

/* What every extent of the value meets. One that is not measured yet is left pending. */
static struct extent core_of(struct ranges *ranges, const struct value *value)
{
    const struct tensor *tensor = value_tensor(value);

    if (!value || value->is_ambiguous || value->is_undefined)
        return EXTENT_ANY;
    if (!tensor && isnan(ranges->distances[value->id])) {
        *PUSH_ALONE(ranges->arena, ranges->pending, ranges->n_pending) =
            (struct site){.value = value};
        return EXTENT_ANY;
    }
    if (!tensor)
        return (struct extent){-ranges->distances[value->id], ranges->distances[value->id]};
    if (!dtype_is_float(tensor->dtype))
        return EXTENT_ANY;

    struct tensor_stats stats = weights_stats(ranges->weights, tensor);
    return stats.has_range && !stats.infinities.count ? (struct extent){stats.lowest, stats.highest}
                                                      : EXTENT_ANY;
}

/* Without the sums of its channels, a product with weights of both signs may always be 0. */
static double layer_distance(struct ranges *ranges, const struct node *node)
{
    const struct value *weights = node_input(node, 1), *bias = node_input(node, 2);
    struct extent core = value_tensor(weights) ? core_of(ranges, weights) : EXTENT_ANY;

    if (isinf(core.hi) || core.lo >= 0 || core.hi <= 0)
        return INFINITY;
    if (!bias)
        return 0;
    return extent_peak(
        extent_mul(core_of(ranges, bias), extent_at(node_attr_float(node, "beta", 1))));
}

static double node_distance(struct ranges *ranges, const struct frame *frame,
                            const struct node *node, enum dtype dtype)
{
    if (node_is(node, "MatMul") || node_is(node, "Gemm") || node_is(node, "Conv"))
        return layer_distance(ranges, node);
    if (node_has(node, OP_KEEPS | OP_SELECTS) && !node_has(node, OP_ELEMENTWISE))
        return extent_peak(core_of(ranges, node_input(node, 0)));

    struct operation operation = operation_of(frame, node, dtype);
    struct extent operands[MOST_OPERANDS] = {0};
    if (operation.code == DO_NOTHING || !operation.n_operands)
        return INFINITY;
    for (uint32_t i = 0; i < operation.n_operands; i++)
        operands[i] = node_input(node, i) ? core_of(ranges, node->inputs[i])
                                          : extent_at(operation_default(&operation, i));
    /* 0 times infinity, and 0 by 0, are no number, and so no point of the result. */
    for (uint32_t i = 0; i < 2; i++)
        if (operation.code == DO_Mul && isinf(extent_peak(operands[i])))
            return INFINITY;
    if (operation.code == DO_Div && extent_holds(operands[1], 0))
        return INFINITY;
    return extent_peak(operation_apply(&operation, operands));
}

static double value_distance(struct ranges *ranges, const struct value *value)
{
    const struct fact *fact = inference_fact(ranges->inference, value);
    const struct node *node = value->producer;

    if (value->graph->id || !dtype_is_float(fact->dtype) || fact->contents ||
        value_is_stored(value))
        return INFINITY;
    if (!node) /* An input of which nothing is stated. */
        return 0;
    if (value->slot || node->op->status != NODE_OPERATOR || node->is_misfit)
        return INFINITY;

    double distance =
        node_distance(ranges, calls_frames(ranges->calls, value->graph), node, fact->dtype);
    return extent_peak(extent_round(extent_at(distance), fact->dtype));
}

static void measure_pending(struct ranges *ranges)
{
    for (size_t count; (count = ranges->n_pending);) {
        const struct value *value = ranges->pending[count - 1].value;

        ranges->distances[value->id] = INFINITY; /* What a cycle finds. */

        double distance = value_distance(ranges, value);
        if (ranges->n_pending == count) {
            ranges->distances[value->id] = distance;
            ranges->n_pending--;
        }
    }
}

bool range_may_reach(struct ranges *ranges, const struct value *value, double magnitude)
{
    uint32_t n_values = ranges->inference->model->n_values;
    const struct range **whole = ranges->memos[VIEW_WHOLE].main;

    /* Nothing is spared once the range has been worked out. */
    if (ranges->is_thorough || (value && whole && whole[value->id]))
        return true;
    if (!ranges->distances) {
        ranges->distances = NEW_ARRAY(ranges->arena, double, n_values);
        for (uint32_t i = 0; i < n_values; i++)
            ranges->distances[i] = NAN;
    }
    core_of(ranges, value);
    measure_pending(ranges);
    return extent_peak(core_of(ranges, value)) >= magnitude;
}
