/*
 * A warning needs a witness, but keeping a node in float costs only time. So here a suspicion is
 * enough, as long as the region that it keeps is small.
 */
#include "ranges/precision.h"

#include "ranges/harm.h"
#include "ranges/learnt.h"

/* Below this float16 loses digits, and beyond that it no longer resolves an angle to 1%. */
#define FP16_LEAST_NORMAL 0x1p-14
#define WIDEST_ANGLE 16
/* Weights below this have decayed to nothing, and are not missed. */
#define DEAD_WEIGHT 1e-20

struct planner {
    struct ranges *ranges;
    const struct model *model;
    struct precision_plan *plan;
    const bool *is_learnt;
    struct names met; /* Sites that a search of each kind has been through. */
    struct site *stack;
    size_t depth;
};

static const struct range *range_in(const struct planner *planner, const struct frame *frame,
                                    const struct value *value)
{
    return range_at(planner->ranges, VIEW_WHOLE, (struct site){frame, value});
}

static bool is_float(const struct planner *planner, const struct value *value)
{
    return inference_fact(ranges_inference(planner->ranges), value)->dtype == DTYPE_FLOAT;
}

static bool fits(const struct range *range)
{
    return extent_peak(range->extents[FOR_ALL]) < FP16_OVERFLOW ||
           (range->beyond_half == 0 &&
            extent_peak(range_known(range)) * OBSERVED_HEADROOM < FP16_MAX);
}

static void keep(struct planner *planner, const struct node *node, enum keep_reason reason)
{
    if (!planner->plan->reasons[node->id])
        planner->plan->reasons[node->id] = (uint8_t)reason;
}

static bool is_new(struct planner *planner, struct site site, enum keep_reason reason)
{
    uint32_t key[] = {site.frame->id, site.value ? site.value->id : UINT32_MAX, reason};

    return names_add(&planner->met, key, sizeof key);
}

static struct site result_of(const struct reading *reading)
{
    return (struct site){reading->frame, node_output(reading->node, 0)};
}

/* On until the values fit again. */
static enum verdict spread_overflow(struct reading *reading, void *data)
{
    struct planner *planner = data;
    const struct node *node = reading->node;

    if (!node || reading_is_blind(reading))
        return FOLLOW_STOP;

    struct operation operation = reading_operation(planner->ranges, reading);
    const struct range *result = range_in(planner, reading->frame, node_output(node, 0));
    struct extent next = range_known(result);
    if (operation.code != DO_NOTHING)
        next = extent_clamp(
            reading_apply(planner->ranges, &operation, reading, reading->carried[0]), next);

    bool is_bound = operation_is_bound(operation.code);
    bool ends = fits(result) || extent_peak(next) <= FP16_MAX || result->is_normalised ||
                node_has(node, OP_NORMALIZATION) || !is_float(planner, node_output(node, 0));
    /* A vast bound does the same at float16's greatest number. */
    if (!(is_bound && ends && value_tensor(reading->value)))
        keep(planner, node, KEEP_OVERFLOW);
    reading->carried[0] = next;
    return !ends && is_new(planner, result_of(reading), KEEP_OVERFLOW) ? FOLLOW_ON : FOLLOW_STOP;
}

/* Whether a grown value is still the result's main part: the other operands are fixed or alike. */
static bool carries_growth(struct planner *planner, const struct reading *reading)
{
    const struct node *node = reading->node;
    const struct range *result = range_in(planner, reading->frame, node_output(node, 0));

    if (!is_float(planner, node_output(node, 0)) || node_is(node, "Log") || result->is_normalised)
        return false;
    if (node_has(node, OP_REDUCTION | OP_POOLING) || slot_passes_elements(node, reading->slot) ||
        varying_operand(planner->ranges, VIEW_WHOLE, reading->frame, node))
        return true;
    return node_is(node, "Sub") ||
           ((node_is(node, "Add") || node_is(node, "Sum")) && result->extents[FOR_ALL].lo >= 0);
}

static enum verdict find_shrinking(struct reading *reading, void *data)
{
    struct planner *planner = data;
    const struct node *node = reading->node;
    enum operation_code code = reading_operation(planner->ranges, reading).code;

    if (!node || reading_is_blind(reading))
        return FOLLOW_STOP;
    if (code == DO_Div || code == DO_Log || code == DO_Sqrt || code == DO_Reciprocal ||
        node_is(node, "ReduceMean") ||
        ((code == DO_Pow || code == DO_Mul) &&
         range_in(planner, reading->frame, node_input(node, 0))->extents[FOR_ALL].lo >= 0 &&
         extent_peak(
             range_known(range_in(planner, reading->frame, node_input(node, !reading->slot)))) < 1))
        return FOLLOW_FOUND;
    return carries_growth(planner, reading) ? FOLLOW_ON : FOLLOW_STOP;
}

static enum verdict spread_growth(struct reading *reading, void *data)
{
    struct planner *planner = data;
    const struct node *node = reading->node;

    if (!node || reading_is_blind(reading) ||
        !(node_has(node, OP_ELEMENTWISE | OP_REDUCTION | OP_POOLING) ||
          slot_passes_elements(node, reading->slot)))
        return FOLLOW_STOP;
    keep(planner, node, KEEP_GROWTH);
    return carries_growth(planner, reading) && is_new(planner, result_of(reading), KEEP_GROWTH)
               ? FOLLOW_ON
               : FOLLOW_STOP;
}

/* From a whole number that may be large, as far as the node where it meets the network's data. */
static enum verdict spread_exact(struct reading *reading, void *data)
{
    struct planner *planner = data;
    const struct node *node = reading->node;
    const struct value *result = node ? node_output(node, 0) : NULL;

    if (!result || reading_is_blind(reading) ||
        (planner->is_learnt[result->id] && node_is_layer(node)))
        return FOLLOW_STOP;
    keep(planner, node, KEEP_EXACT);
    return is_float(planner, result) && !planner->is_learnt[result->id] &&
                   extent_peak(range_known(range_in(planner, reading->frame, result))) >
                       WIDEST_ANGLE &&
                   is_new(planner, result_of(reading), KEEP_EXACT)
               ? FOLLOW_ON
               : FOLLOW_STOP;
}

static bool spread(struct planner *planner, struct site site, follow_judge *judge)
{
    struct reading start = {
        .frame = site.frame,
        .value = site.value,
        .carried = {range_in(planner, site.frame, site.value)->extents[FOR_ALL]}};

    return follow_readers(ranges_calls(planner->ranges), &start, judge, planner);
}

/* Whether the search backwards for that reason takes in the value's producer. */
static bool is_behind(struct planner *planner, struct site site, enum keep_reason reason)
{
    const struct node *node = site.value->producer;

    if (!node || value_tensor(site.value) || !is_float(planner, site.value))
        return false;
    if (reason == KEEP_EXACT)
        return !planner->is_learnt[site.value->id];

    const struct range *range = range_in(planner, site.frame, site.value);
    return range->is_fixed || (range->extents[FOR_ALL].lo >= 0 && !node_is(node, "Relu"));
}

static void keep_behind(struct planner *planner, struct site start, enum keep_reason reason)
{
    *PUSH(planner->model->arena, planner->stack, planner->depth) = start;
    while (planner->depth) {
        struct site site = planner->stack[--planner->depth];

        if (!site.value || !is_behind(planner, site, reason) ||
            !is_new(planner, site, reason + KEEP_EXACT))
            continue;

        const struct node *node = site.value->producer;
        keep(planner, node, reason);
        for (uint32_t i = 0; !node_is(node, "Softmax") && i < node->n_inputs; i++)
            *PUSH(planner->model->arena, planner->stack, planner->depth) =
                (struct site){site.frame, node->inputs[i]};
    }
}

static void plan_pole(struct planner *planner, const struct frame *frame, const struct node *node)
{
    struct site result = {frame, node_output(node, 0)};
    struct pole pole;

    if (!pole_of(planner->ranges, frame, node, &pole))
        return;

    const struct range *operand = range_in(planner, frame, pole.operand.value);
    if (pole.at.lo == 0 &&
        extent_floor(operand->extents[FOR_ALL]) > (operand->is_fixed ? FP16_LEAST_NORMAL : 0.5))
        return;

    struct guard guard = guard_before(planner->ranges, pole.operand, false);
    keep(planner, node, KEEP_SMALL);
    keep_behind(planner, pole.operand, KEEP_SMALL);
    for (const struct value *value = pole.operand.value; guard.node;) {
        keep(planner, value->producer, KEEP_SMALL);
        if (value->producer == guard.node)
            break;
        value = varying_operand(planner->ranges, VIEW_WHOLE, frame, value->producer);
    }

    const struct range *quotient = range_in(planner, frame, result.value);
    if (!fits(quotient) && !quotient->is_normalised && !node_is(node, "Log"))
        spread(planner, result, spread_growth);
}

static bool grows(struct planner *planner, const struct frame *frame, const struct node *node)
{
    const struct range *result = range_in(planner, frame, node_output(node, 0));

    /* Squares vanish as well as overflow. */
    return !result->is_fixed && node_grows(planner->ranges, frame, node) &&
           (!node_has(node, OP_GROWS) || !fits(result));
}

static bool needs_exact_operands(struct planner *planner, const struct frame *frame,
                                 const struct node *node)
{
    enum operation_code code = operation_of(frame, node, DTYPE_UNKNOWN).code;
    enum dtype result =
        inference_fact(ranges_inference(planner->ranges), node_output(node, 0))->dtype;

    if (code == DO_Sin || code == DO_Cos || code == DO_Tan)
        return extent_peak(range_known(range_in(planner, frame, node_input(node, 0)))) >
               WIDEST_ANGLE;
    return code == DO_Floor || code == DO_Ceil || code == DO_Round || code == DO_Mod ||
           node_is(node, "Range") || (!dtype_is_float(result) && !node_has(node, OP_READS_SHAPE));
}

/* Coordinates, scales and thresholds: operands that say where or how much, not what. */
static bool is_setting(const struct node *node, uint32_t slot)
{
    return slot > 0 && !node_has(node, OP_ELEMENTWISE | OP_NORMALIZATION) && !node_is_layer(node) &&
           !node_is(node, "Concat") && !starts_with(node->op->type->text, "Scatter") &&
           !node_has(node, OP_CAST | OP_FILLS);
}

static void plan_operand(struct planner *planner, const struct frame *frame,
                         const struct node *node, uint32_t slot)
{
    struct site site = {frame, node->inputs[slot]};
    const struct range *range = range_in(planner, frame, site.value);
    double peak = extent_peak(range->extents[FOR_ALL]);
    bool is_added = node_is(node, "Add") || node_is(node, "Sub");

    if (!planner->is_learnt[site.value->id] &&
        (needs_exact_operands(planner, frame, node) || node_is(node, "GridSample"))) {
        keep(planner, node, KEEP_EXACT);
        keep_behind(planner, site, KEEP_EXACT);
    }
    if (is_setting(node, slot))
        keep_behind(planner, site, KEEP_EXACT);
    if (!range->is_fixed)
        return;
    /* A factor or a weight, not a bias. */
    if (peak > DEAD_WEIGHT && peak < FP16_LEAST_NORMAL &&
        (node_is(node, "Mul") || (node_is_layer(node) && slot < 2))) {
        keep(planner, node, KEEP_SMALL);
        keep_behind(planner, site, KEEP_SMALL);
    }
    /* Raw features with a large offset lose their digits before it is taken off. */
    if (is_added && peak > FP16_WHOLE && node_output(node, 0))
        keep_behind(planner, (struct site){frame, node_output(node, 0)}, KEEP_EXACT);
}

/* Its statistics tell how large its operand was in training. */
static void plan_batch_norm(struct planner *planner, const struct frame *frame,
                            const struct node *node)
{
    const double deviations = 16;
    double mean = extent_peak(range_in(planner, frame, node_input(node, 3))->extents[FOR_ALL]);
    double variance = range_in(planner, frame, node_input(node, 4))->extents[FOR_ALL].hi;
    const struct node *producer = node_input(node, 0)->producer;
    double likely = mean + deviations * sqrt(fabs(variance));

    if (producer && isfinite(likely) && likely > FP16_MAX) {
        keep(planner, producer, KEEP_OVERFLOW);
        keep(planner, node, KEEP_OVERFLOW);
    }
}

static void plan_node(struct planner *planner, const struct frame *frame, const struct node *node)
{
    struct site result = {frame, node_output(node, 0)};

    for (uint32_t i = 0; i < node->n_inputs; i++)
        if (is_float(planner, node->inputs[i]))
            plan_operand(planner, frame, node, i);
    if (!is_float(planner, result.value))
        return;
    plan_pole(planner, frame, node);
    if (node_is(node, "BatchNormalization"))
        plan_batch_norm(planner, frame, node);
    if (grows(planner, frame, node) && spread(planner, result, find_shrinking)) {
        keep(planner, node, KEEP_GROWTH);
        spread(planner, result, spread_growth);
    }

    const struct range *range = range_in(planner, frame, result.value);
    if (range->is_whole && !range->is_fixed && node_has(node, OP_CAST | OP_GROWS) &&
        extent_peak(range_known(range)) > FP16_WHOLE) {
        keep(planner, node, KEEP_EXACT);
        spread(planner, result, spread_exact);
    }
}

static void plan_value(struct planner *planner, struct site site)
{
    const struct range *range = range_in(planner, site.frame, site.value);
    const struct observed_tensor *seen = ranges_observed(planner->ranges, site.value);

    if (range->beyond_half == 0 && (!seen || fits(range) || seen->finite.lo > seen->finite.hi ||
                                    extent_peak(seen->finite) * OBSERVED_HEADROOM < FP16_MAX))
        return;
    if (site.value->producer && !value_tensor(site.value))
        keep(planner, site.value->producer, KEEP_OVERFLOW);
    if (is_new(planner, site, KEEP_OVERFLOW))
        spread(planner, site, spread_overflow);
}

static void count_tensor(struct planner *planner, const struct value *value)
{
    struct precision_plan *plan = planner->plan;
    bool is_proved = true, is_observed = true;

    if (!value->producer || value_tensor(value) || plan->reasons[value->producer->id] ||
        !is_float(planner, value))
        return;
    FOR_FRAMES (frame, ranges_calls(planner->ranges), value->graph) {
        const struct range *range = range_in(planner, frame, value);

        is_proved &= extent_peak(range->extents[FOR_ALL]) < FP16_OVERFLOW;
        is_observed &= extent_peak(range_known(range)) < FP16_OVERFLOW;
    }
    if (is_proved)
        plan->n_proved++;
    else if (is_observed)
        plan->n_observed++;
    else
        *PUSH(planner->model->arena, plan->open, plan->n_open) = value;
}

static void plan_graph(struct planner *planner, const struct frame *frame,
                       const struct graph *graph)
{
    for (uint32_t i = 0; i < graph->n_values; i++)
        if (is_float(planner, graph->values[i]))
            plan_value(planner, (struct site){frame, graph->values[i]});
    for (uint32_t i = 0; i < graph->n_nodes; i++)
        if (graph->order[i]->op->status == NODE_OPERATOR && !graph->order[i]->is_misfit &&
            !node_has_subgraph(graph->order[i]))
            plan_node(planner, frame, graph->order[i]);
}

struct precision_plan *precision_plan(struct ranges *ranges)
{
    const struct model *model = ranges_inference(ranges)->model;
    struct arena *arena = model->arena;
    struct precision_plan *plan = NEW(arena, struct precision_plan);
    struct planner planner = {.ranges = ranges, .model = model, .plan = plan, .met.arena = arena};

    plan->reasons = NEW_ARRAY(arena, uint8_t, model->n_nodes);
    planner.is_learnt = learnt_values(ranges_inference(ranges));
    for (uint32_t i = 0; i < model->n_graphs; i++)
        FOR_FRAMES (frame, ranges_calls(ranges), model->graphs[i])
            plan_graph(&planner, frame, model->graphs[i]);
    for (uint32_t i = 0; i < model->n_graphs; i++)
        for (uint32_t j = 0; j < model->graphs[i]->n_values; j++)
            count_tensor(&planner, model->graphs[i]->values[j]);
    for (uint32_t i = 0; i < model->n_nodes; i++)
        plan->n_kept += plan->reasons[i] != KEEP_NOT;
    return plan;
}
