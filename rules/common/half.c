#include "rules/common/half.h"

static void *find_half(struct lint *lint)
{
    for (uint32_t i = 0; i < lint->model->n_values; i++)
        if (lint->inference->facts[i].dtype == DTYPE_FLOAT16)
            return lint;
    return NULL;
}

bool lint_has_half(struct lint *lint)
{
    return lint_shared(lint, find_half);
}

static bool follows_overflow(struct lint *lint, struct site site, enum dtype dtype)
{
    const struct node *node = site.value->producer;

    for (uint32_t i = 0; node && i < node->n_inputs; i++) {
        const struct range *operand = lint_range(lint, VIEW_WHOLE, site.frame, node->inputs[i]);

        /* A computed branch was let off, since it might not be chosen. */
        if (node_is(node, "Where") && !operand->is_fixed)
            continue;
        if (lint_fact(lint, node->inputs[i])->dtype == dtype && operand->beyond_half != 0 &&
            /* A bound, or a divisor, says nothing of the result. */
            !(i && (node_is(node, "Clip") || node_is(node, "Div"))))
            return true;
    }
    return false;
}

static bool is_harmful_overflow(struct lint *lint, enum dtype dtype, struct overflow *overflow)
{
    struct ranges *ranges = lint_ranges(lint);
    struct site site = overflow->site;
    const struct node *node = site.value->producer;
    struct reading victim;

    overflow->range = range_at(ranges, VIEW_WHOLE, site);
    if (overflow->range->beyond_half == 0 || follows_overflow(lint, site, dtype) ||
        (node && (node->op->callee || !ranges_reach_node(ranges, site.frame, node))) ||
        !infinity_matters(ranges, dtype == DTYPE_FLOAT ? VIEW_HALF : VIEW_WHOLE, site,
                          overflow->range->beyond_half, &victim))
        return false;
    overflow->victim = victim.node;
    return true;
}

void each_overflow(struct lint *lint, enum dtype dtype,
                   void (*visit)(struct lint *lint, const struct overflow *overflow))
{
    for (uint32_t i = 0; i < lint->model->n_graphs; i++) {
        const struct graph *graph = lint->model->graphs[i];

        for (uint32_t j = 0; j < graph->n_values; j++) {
            const struct value *value = graph->values[j];

            if (lint_fact(lint, value)->dtype != dtype || (i && value->extra->input) ||
                !range_may_reach(lint_ranges(lint), value, FP16_MAX))
                continue;
            FOR_RUNS (frame, lint, value) {
                struct overflow overflow = {.site = {frame, value}};

                if (is_harmful_overflow(lint, dtype, &overflow) && is_first_report(lint, value))
                    visit(lint, &overflow);
            }
        }
    }
}

void explain_overflow(struct lint *lint, struct finding *finding, const struct overflow *overflow)
{
    const struct node *node = overflow->site.value->producer;

    for (uint32_t i = 0; node && i < MIN(node->n_inputs, 2); i++) {
        const struct range *operand =
            lint_range(lint, VIEW_WHOLE, overflow->site.frame, node->inputs[i]);
        double low = operand->extents[SOME_LOW].hi, high = operand->extents[SOME_HIGH].lo;
        double farthest = -low > high ? low : high;

        if (!operand->is_fixed && MAX(-low, high) > 0 && isfinite(farthest) &&
            (!i || node->inputs[i] != node->inputs[0]))
            finding_note(finding, "its operand '%s' reaches %.6g", node_input_name(node, i)->text,
                         farthest);
    }
    if (overflow->victim)
        finding_note(finding, "%s then gives NaN or a wrong number",
                     node_label(lint->arena, overflow->victim));
    else
        finding_note(finding, "the infinity reaches an output");
}

const char *overflow_remedy(const struct overflow *overflow)
{
    const struct node *node = overflow->site.value->producer, *victim = overflow->victim;
    bool is_scored = victim && node_has(victim, OP_SOFTMAX);

    if (!node)
        return "";
    if (node_is(node, "Exp"))
        return " If it is a softmax, subtracting the maximum first also works.";
    if (is_scored && node_has(node, OP_PRODUCT))
        return " Scaling the queries before the product also works, if it then fits.";
    if (is_scored && overflow->range->beyond_half < 0)
        return " Or join the masks as booleans, and apply them once with Where.";
    return "";
}

void each_pole(struct lint *lint,
               void (*visit)(struct lint *lint, const struct frame *frame, const struct node *node))
{
    for (const char *const *op = WORDS("Div", "Reciprocal", "Log", "Pow", "Atanh"); *op; op++)
        for (const struct node *node = model_nodes_of(lint->model, *op); node;
             node = node->next_of_op)
            if (dtype_is_float(lint_fact(lint, node_output(node, 0))->dtype))
                FOR_RUNS (frame, lint, node)
                    visit(lint, frame, node);
}
