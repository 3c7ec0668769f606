#include "ranges/harm.h"

/* Results that differ by no more than this are the same to a model in float16. */
#define NEGLIGIBLE 1e-4

static const struct range *operand_range(struct ranges *ranges, enum range_view view,
                                         const struct frame *frame, const struct node *node,
                                         uint32_t slot)
{
    return range_at(ranges, view, (struct site){frame, node_input(node, slot)});
}

struct operation reading_operation(struct ranges *ranges, const struct reading *reading)
{
    const struct node *node = reading->node;

    if (!node)
        return (struct operation){.code = DO_NOTHING};
    return operation_of(reading->frame, node,
                        inference_fact(ranges_inference(ranges), node_output(node, 0))->dtype);
}

bool reading_is_blind(const struct reading *reading)
{
    const struct node *node = reading->node;

    return node && (!node->is_live || node_has(node, OP_READS_SHAPE) ||
                    (node->op->signature && ends_with(node->op->type->text, "Like") &&
                     reading->slot + 1 == node->n_inputs));
}

struct extent reading_apply(struct ranges *ranges, const struct operation *operation,
                            const struct reading *reading, struct extent own)
{
    struct extent operands[MOST_OPERANDS] = {0};

    for (uint32_t i = 0; i < operation->n_operands; i++) {
        const struct value *value = node_input(reading->node, i);
        const struct range *other =
            operand_range(ranges, VIEW_WHOLE, reading->frame, reading->node, i);

        if (value == reading->value)
            operands[i] = own;
        else if (!value)
            operands[i] = extent_at(operation_default(operation, i));
        else if (other->is_fixed)
            operands[i] = other->extents[FOR_ALL];
        else
            operands[i] = extent_clamp(range_known(other), (struct extent){-FP16_MAX, FP16_MAX});
    }
    return operation_apply(operation, operands);
}

static bool is_test(const struct node *node)
{
    return node_has(node, OP_COMPARISON) || node_is(node, "IsNaN") || node_is(node, "IsInf");
}

static enum verdict judge_nan(struct reading *reading, void *unused)
{
    const struct node *node = reading->node;

    (void)unused;
    if (!node)
        return FOLLOW_FOUND;
    if (reading_is_blind(reading) || node_is(node, "Where") || is_test(node))
        return FOLLOW_STOP;
    return node_has(node, OP_ELEMENTWISE) || slot_passes_elements(node, reading->slot)
               ? FOLLOW_ON
               : FOLLOW_FOUND;
}

bool nan_matters(struct ranges *ranges, struct site site)
{
    struct reading start = {.frame = site.frame, .value = site.value};

    return follow_readers(ranges_calls(ranges), &start, judge_nan, NULL);
}

struct infinity_search {
    struct ranges *ranges;
    enum range_view view;
    bool is_fill;
};

enum { ACTUAL, MEANT };

/* Minus infinity is how a score is ruled out, and harmless unless it fills a row. */
static bool fills_a_row(const struct infinity_search *search, const struct reading *reading)
{
    const struct range *scores =
        range_at(search->ranges, search->view, (struct site){reading->frame, reading->value});

    for (int kind = 0; kind < ENCLOSURES; kind++)
        if (extent_is(scores->extents[kind], -INFINITY))
            return true;
    return false;
}

static bool is_passed_over(const struct infinity_search *search, const struct reading *reading)
{
    const struct node *node = reading->node;
    bool is_low = reading->carried[ACTUAL].hi < 0;

    if (node_has(node, OP_ATTENTION | OP_SOFTMAX))
        return is_low &&
               (node_has(node, OP_ATTENTION) ? reading->slot > 2 : !fills_a_row(search, reading));
    if (is_low)
        return node_has(node, OP_TAKES_GREATEST) || node_is(node, "ReduceLogSumExp");
    return node_is(node, "ReduceMin") || node_is(node, "ArgMin");
}

static enum verdict judge_infinity(struct reading *reading, void *data)
{
    const struct infinity_search *search = data;
    const struct node *node = reading->node;
    struct operation operation = reading_operation(search->ranges, reading);

    if (!node)
        return FOLLOW_FOUND;
    if (reading_is_blind(reading) || is_passed_over(search, reading))
        return FOLLOW_STOP;
    if (slot_moves_elements(node, reading->slot) || (node_is(node, "Pad") && reading->slot == 2))
        return FOLLOW_ON;
    /* A computed branch may well overflow just where the other one is chosen. */
    if (operation.code == DO_Where)
        return search->is_fill ? FOLLOW_ON : FOLLOW_STOP;
    if (is_test(node) || operation.code == DO_QuantizeLinear)
        return FOLLOW_STOP;
    if (operation.code == DO_NOTHING)
        return FOLLOW_FOUND;

    struct extent actual =
        reading_apply(search->ranges, &operation, reading, reading->carried[ACTUAL]);
    struct extent meant =
        reading_apply(search->ranges, &operation, reading, reading->carried[MEANT]);
    if (extent_is_point(actual) && isinf(actual.lo) && extent_floor(meant) > 0 &&
        dtype_is_float(operation.dtype)) {
        reading->carried[ACTUAL] = actual;
        reading->carried[MEANT] = meant;
        return FOLLOW_ON;
    }

    bool is_bound = operation_is_bound(operation.code);
    bool is_periodic = operation.code == DO_Sin || operation.code == DO_Cos;
    if (!is_periodic && extent_peak(actual) <= FP16_MAX &&
        (is_bound ||
         (fabs(actual.lo - meant.lo) <= NEGLIGIBLE && fabs(actual.hi - meant.hi) <= NEGLIGIBLE)))
        return FOLLOW_STOP;
    return nan_matters(search->ranges, (struct site){reading->frame, node_output(node, 0)})
               ? FOLLOW_FOUND
               : FOLLOW_STOP;
}

bool infinity_matters(struct ranges *ranges, enum range_view view, struct site site, double meant,
                      struct reading *reader)
{
    struct infinity_search search = {ranges, view, range_at(ranges, view, site)->is_fixed};

    *reader = (struct reading){.frame = site.frame,
                               .value = site.value,
                               .carried = {extent_at(copysign(INFINITY, meant)), extent_at(meant)}};
    return follow_readers(ranges_calls(ranges), reader, judge_infinity, &search);
}

bool pole_of(struct ranges *ranges, const struct frame *frame, const struct node *node,
             struct pole *pole)
{
    enum operation_code code = operation_of(frame, node, DTYPE_UNKNOWN).code;

    *pole = (struct pole){{frame, node_input(node, code == DO_Div || code == DO_Mod)}, {0, 0}};
    if (code == DO_Atanh)
        pole->at = extent_at(1);
    return code == DO_Div || code == DO_Mod || code == DO_Reciprocal || code == DO_Log ||
           code == DO_Atanh ||
           (code == DO_Pow &&
            operand_range(ranges, VIEW_LOCAL, frame, node, 1)->extents[FOR_ALL].hi < 0);
}

int pole_witness(struct ranges *ranges, enum range_view view, const struct frame *frame,
                 const struct node *node, bool takes_guess)
{
    struct site result = {frame, node_output(node, 0)};
    struct reading reader;
    struct pole pole;

    if (!pole_of(ranges, frame, node, &pole))
        return -1;

    const struct range *operand = range_at(ranges, view, pole.operand);
    int kind = range_witness(operand, pole.at, takes_guess);
    if (kind < 0)
        kind = range_witness(operand, extent_negate(pole.at), takes_guess);
    if (kind < 0 || !ranges_reach_node(ranges, frame, node))
        return -1;
    /* A quotient may be 0 / 0, which nothing absorbs. */
    if (node_is(node, "Div")
            ? nan_matters(ranges, result)
            : infinity_matters(ranges, view, result, node_is(node, "Log") ? -INFINITY : INFINITY,
                               &reader))
        return kind;
    return -1;
}

bool node_grows(struct ranges *ranges, const struct frame *frame, const struct node *node)
{
    if (node_is(node, "Mul"))
        return node_input(node, 0) == node_input(node, 1);
    return node_has(node, OP_GROWS) ||
           (node_is(node, "Pow") &&
            operand_range(ranges, VIEW_LOCAL, frame, node, 1)->extents[FOR_ALL].hi > 1);
}

const struct value *varying_operand(struct ranges *ranges, enum range_view view,
                                    const struct frame *frame, const struct node *node)
{
    const struct value *found = NULL;

    if (node_has(node, OP_KEEPS | OP_CAST))
        return node_input(node, 0);
    for (uint32_t i = 0; node_has(node, OP_ELEMENTWISE) && i < node->n_inputs; i++) {
        if (!node->inputs[i] || operand_range(ranges, view, frame, node, i)->is_fixed)
            continue;
        if (found)
            return NULL;
        found = node->inputs[i];
    }
    return found;
}

static bool is_lost_in_half(const struct node *node, uint32_t slot, struct extent constant)
{
    bool is_bound = node_is(node, "Min") || (node_is(node, "Clip") && slot == 2);

    return extent_is(extent_round(constant, DTYPE_FLOAT16), is_bound);
}

struct guard guard_before(struct ranges *ranges, struct site site, bool is_lost)
{
    for (const struct node *node; site.value && (node = site.value->producer) && !node->in_cycle;) {
        enum operation_code code = operation_of(site.frame, node, DTYPE_UNKNOWN).code;
        bool may_guard = code == DO_Add || code == DO_Sum || operation_is_bound(code);

        site.value = varying_operand(ranges, VIEW_WHOLE, site.frame, node);
        for (uint32_t i = 0; may_guard && site.value && i < node->n_inputs; i++) {
            const struct range *constant = operand_range(ranges, VIEW_WHOLE, site.frame, node, i);

            if (constant->is_fixed &&
                (!is_lost || is_lost_in_half(node, i, constant->extents[FOR_ALL])))
                return (struct guard){node, node->inputs[i], range_at(ranges, VIEW_WHOLE, site),
                                      constant};
        }
    }
    return (struct guard){0};
}
