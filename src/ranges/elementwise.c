/*
 * Element-wise operators. Enclosures combine with those of the same run. A witness in one operand
 * combines with the enclosures of the others; and if it is a constant's, with any of their runs.
 */
#include "ranges/step.h"

struct lifting {
    struct step *step;
    struct operation operation;
    const struct range *operands[MOST_OPERANDS];
    uint32_t count;
    bool is_square;
};

static struct extent apply(const struct lifting *lifting, const struct extent *operands)
{
    return lifting->is_square ? extent_pow(operands[0], extent_at(2))
                              : operation_apply(&lifting->operation, operands);
}

/* Operand `slot` takes its extent `own`, as does the same tensor elsewhere; the rest `others`. */
static struct extent combine(const struct lifting *lifting, uint32_t slot, int own, int others)
{
    struct extent extents[MOST_OPERANDS] = {0};
    const struct range *chosen = range_identity(lifting->operands[slot]);

    for (uint32_t i = 0; i < lifting->count; i++) {
        const struct range *operand = lifting->operands[i];

        extents[i] = operand->extents[range_identity(operand) == chosen ? own : others];
    }
    return apply(lifting, extents);
}

/* Whether some operand is known better in that run than for all inputs. */
static bool run_is_narrower(const struct lifting *lifting, int run)
{
    for (uint32_t i = 0; i < lifting->count; i++)
        if (!extent_same(lifting->operands[i]->extents[run],
                         lifting->operands[i]->extents[FOR_ALL]))
            return true;
    return false;
}

static void lift_witnesses(const struct lifting *lifting, uint32_t slot, uint32_t n_varying)
{
    const struct range *operand = lifting->operands[slot];
    struct range *out = &lifting->step->out;

    for (int kind = EACH_LOW; kind < EXTENT_KINDS; kind++) {
        if (extent_same(operand->extents[kind], operand->extents[FOR_ALL]))
            continue;
        (kind < SOME_LOW ? range_offer_each : range_offer)(out,
                                                           combine(lifting, slot, kind, FOR_ALL));
        for (int run = FOR_LOWEST; operand->is_fixed && n_varying && run < SOME_LOW; run++)
            if (run != FOR_BLANK && (run < ENCLOSURES || n_varying == 1))
                range_offer(out, combine(lifting, slot, kind, run));
    }
}

/* Nobody writes a vast constant into a Where without meaning it to be chosen. */
static void offer_fills(const struct lifting *lifting)
{
    for (uint32_t i = 1; i < 3 && !extent_is_point(lifting->operands[0]->extents[FOR_ALL]); i++) {
        struct extent fill = lifting->operands[i]->extents[FOR_ALL];

        if (extent_is_point(fill) && fabs(fill.lo) >= FP16_OVERFLOW)
            range_offer(&lifting->step->out, fill);
    }
}

static bool sample_operands(const struct lifting *lifting, struct sample *samples, size_t count)
{
    bool is_sampled = false;

    for (uint32_t i = 0; i < lifting->count; i++)
        is_sampled |= lifting->operands[i]->sample.count > 0;
    for (uint32_t i = 0; is_sampled && i < lifting->count; i++) {
        if (extent_is_point(lifting->operands[i]->extents[FOR_ALL]))
            continue;
        /* Scales for each channel do not broadcast from the last axis. */
        if (i && node_has(lifting->step->node, OP_QUANTISED))
            return false;
        samples[i] = sample_of(lifting->step, lifting->operands[i], 0, (int64_t)count);
        is_sampled = samples[i].count;
    }
    return is_sampled;
}

static bool sample_element(const struct lifting *lifting, const struct sample *samples,
                           size_t index, float *element)
{
    struct extent extents[MOST_OPERANDS] = {0};
    const struct step *step = lifting->step;

    for (uint32_t i = 0; i < lifting->count; i++) {
        int64_t at =
            samples[i].count ? sample_index(step_fact(step, i), step->fact, (int64_t)index) : 0;

        if (samples[i].count && (at < 0 || at >= samples[i].count))
            return false;
        extents[i] = samples[i].count ? extent_at(samples[i].elements[at])
                                      : lifting->operands[i]->extents[FOR_ALL];
    }

    struct extent exact = apply(lifting, extents), result = extent_round(exact, step_dtype(step));
    if (!extent_is_point(exact))
        return false;
    range_offer(&lifting->step->out, exact);
    *element = (float)extent_round(result, DTYPE_FLOAT).lo;
    return extent_is_point(result) && isfinite(*element);
}

static void lift_samples(const struct lifting *lifting)
{
    struct sample samples[MOST_OPERANDS] = {0};
    size_t most = sample_room(lifting->step->fact), longest = 0;
    uint32_t count = 0;

    for (uint32_t i = 0; i < lifting->count; i++)
        longest = MAX(longest, lifting->operands[i]->sample.count);
    most = MIN(most, longest);
    if (!sample_operands(lifting, samples, most))
        return;

    float *elements = sample_new(lifting->step, most);
    while (elements && count < most && sample_element(lifting, samples, count, &elements[count]))
        count++;
    lifting->step->out.sample = (struct sample){elements, count, false};
}

static bool gives_whole(const struct lifting *lifting)
{
    switch (lifting->operation.code) {
    case DO_Floor:
    case DO_Ceil:
    case DO_Round:
    case DO_Sign:
        return true;
    case DO_Cast:
    case DO_Add:
    case DO_Sub:
    case DO_Mul:
    case DO_Neg:
    case DO_Abs:
    case DO_Max:
    case DO_Min:
    case DO_Where:
        for (uint32_t i = 0; i < lifting->count; i++)
            if (!lifting->operands[i]->is_whole)
                return false;
        return true;
    default:
        return false;
    }
}

static void pass_source(struct step *step, const struct range *operand)
{
    enum dtype from = step_fact(step, 0)->dtype, to = step->fact->dtype;
    struct range *out = &step->out;

    out->source = operand->source;
    out->stored = operand->stored;
    out->is_rearranged = operand->is_rearranged;
    out->is_cast = operand->is_cast || from != to || !to;
    if (to && (from == to || to == DTYPE_DOUBLE || (from == DTYPE_FLOAT16 && to == DTYPE_FLOAT)))
        out->same = range_identity(operand);
}

/*
 * The squares of a normalisation are never negative, and for the local view that is enough. Their
 * operand would lead it along the whole residual stream.
 */
static bool is_summed_square(const struct lifting *lifting)
{
    struct step *step = lifting->step;
    const struct node *node = step->node;

    if (step->view != VIEW_LOCAL || step->value->n_uses != 1 ||
        !node_has(step->value->uses->node, OP_REDUCTION) || step_fact(step, 0)->contents)
        return false;
    if (lifting->operation.code == DO_Mul)
        return node->inputs[0] == node->inputs[1];
    return lifting->operation.code == DO_Pow && extent_is(step_input(step, 1)->extents[FOR_ALL], 2);
}

static bool gather_operands(struct lifting *lifting, struct range room[3])
{
    struct step *step = lifting->step;

    for (uint32_t i = 0; i < lifting->count; i++)
        lifting->operands[i] =
            i < 3 ? step_optional(step, i, operation_default(&lifting->operation, i), &room[i])
                  : step_input(step, i);
    lifting->is_square =
        lifting->count == 2 && lifting->operation.code == DO_Mul &&
        lifting->operands[0] != &range_unknown &&
        range_identity(lifting->operands[0]) == range_identity(lifting->operands[1]);
    return !step->is_waiting && lifting->count;
}

bool step_elementwise(struct step *step)
{
    struct operation operation = operation_of(step->frame, step->node, step->fact->dtype);
    struct lifting lifting = {.step = step, .operation = operation, .count = operation.n_operands};
    struct range room[3], *out = &step->out;
    uint32_t n_varying = 0, varying = 0;

    if (operation.code == DO_NOTHING || step->value->slot)
        return false;
    if (is_summed_square(&lifting)) {
        range_set(out, (struct extent){0, INFINITY});
        return true;
    }
    if (step->is_waiting || !gather_operands(&lifting, room))
        return true;
    range_set(out, combine(&lifting, 0, FOR_ALL, FOR_ALL));
    for (int kind = FOR_LOWEST; kind < ENCLOSURES; kind++)
        if (run_is_narrower(&lifting, kind))
            out->extents[kind] = combine(&lifting, 0, kind, kind);
    for (uint32_t i = 0; i < lifting.count - lifting.is_square; i++) {
        n_varying += !lifting.operands[i]->is_fixed;
        varying = lifting.operands[i]->is_fixed ? varying : i;
    }
    for (uint32_t i = 0; i < lifting.count; i++)
        lift_witnesses(&lifting, i, n_varying);
    if (operation.code == DO_Where)
        offer_fills(&lifting);
    out->is_fixed = !n_varying;
    out->is_free = n_varying == 1 && lifting.operands[varying]->is_free &&
                   fact_shapes_are_same(step_fact(step, varying), step->fact);
    out->is_whole = gives_whole(&lifting);
    if (operation.code == DO_Cast || operation.code == DO_Dropout)
        pass_source(step, lifting.operands[0]);
    lift_samples(&lifting);
    relate_elementwise(step, &operation, lifting.operands);
    return true;
}
