/* Asks for values on demand, with a stack of its own, since a graph may be any number deep. */
#include "ranges/step.h"

#define ANY                                                                                        \
    {                                                                                              \
        -INFINITY, INFINITY                                                                        \
    }
#define ANY_EXTENTS .extents = {ANY, ANY, ANY, ANY, ANY, ANY, ANY, ANY, ANY, ANY, ANY}

const struct range range_unknown = {ANY_EXTENTS};

static void index_observations(struct ranges *ranges, const struct model *model)
{
    const struct stated *stated = ranges->stated;

    ranges->observed = NEW_ARRAY(model->arena, const struct observed_tensor *, model->n_values);
    for (size_t i = 0; i < stated->n_observed; i++) {
        const struct value *value = model_find_value(model, stated->observed[i].name);

        if (value)
            ranges->observed[value->id] = &stated->observed[i];
    }
}

struct ranges *ranges_open(const struct inference *inference, struct weights *weights,
                           const struct stated *stated, bool is_thorough)
{
    const struct model *model = inference->model;
    struct ranges *ranges = NEW(model->arena, struct ranges);

    *ranges =
        (struct ranges){.arena = model->arena,
                        .inference = inference,
                        .weights = weights,
                        .stated = stated,
                        .calls = calls_open(model),
                        .is_thorough = is_thorough || stated->n_inputs || stated->fingerprint};
    if (stated->fingerprint)
        index_observations(ranges, model);
    return ranges;
}

struct calls *ranges_calls(const struct ranges *ranges)
{
    return ranges->calls;
}

const struct inference *ranges_inference(const struct ranges *ranges)
{
    return ranges->inference;
}

const struct stated *ranges_stated(const struct ranges *ranges)
{
    return ranges->stated;
}

const struct observed_tensor *ranges_observed(const struct ranges *ranges,
                                              const struct value *value)
{
    return ranges->observed && value ? ranges->observed[value->id] : NULL;
}

/* Valid until the next call. */
static const struct range **memo_slot(struct ranges *ranges, enum range_view view, struct site site)
{
    struct memo *memo = &ranges->memos[view];

    if (!memo->main) {
        memo->main =
            NEW_ARRAY(ranges->arena, const struct range *, ranges->inference->model->n_values);
        memo->keys.arena = ranges->arena;
    }
    if (!site.frame->id)
        return &memo->main[site.value->id];

    uint32_t key[] = {site.frame->id, site.value->id};
    uint32_t id = names_intern(&memo->keys, key, sizeof key)->id;
    return ITEM_FOR_ID(ranges->arena, memo->framed, memo->n_framed, id);
}

const struct range *step_need(struct step *step, const struct frame *frame,
                              const struct value *value)
{
    struct ranges *ranges = step->ranges;
    struct site site = {frame, value};
    const struct range *known =
        frame && value ? *memo_slot(ranges, step->view, site) : &range_unknown;

    if (known)
        return known;
    *PUSH_ALONE(ranges->arena, ranges->pending, ranges->n_pending) = site;
    step->is_waiting = true;
    return &range_unknown;
}

static void step_operator(struct step *step)
{
    const struct node *node = step->node;

    if (step_control(step) || node->op->status != NODE_OPERATOR || node->is_misfit)
        return;
    /* Shape arithmetic is inference's work, and need not be done again. */
    if (!dtype_is_float(step->fact->dtype) && !node_has(node, OP_CAST) && step_contents(step))
        return;
    if (!step_elementwise(step) && !step_move(step) && !step_fold(step) && !step_normalise(step))
        step_layer(step);
    if (!step->is_waiting && step->view != VIEW_HALF)
        step_contents(step);
}

static void take_step(struct step *step)
{
    const struct value *value = step->value;

    if (value->is_ambiguous || value->is_undefined)
        return;
    if (value_tensor(value))
        step_stored(step, value_tensor(value));
    else if (value->producer && !step->fact->is_tainted)
        step_operator(step);
    else if (value->extra->sparse_initializer)
        step->out = (struct range){ANY_EXTENTS, .is_fixed = true, .source = value};
    else if (value->extra->input && value->graph->id)
        step_port(step);
    else if (value->extra->input && !value_is_stored(value))
        step_model_input(step);
}

static void note_beyond_half(struct range *out)
{
    out->beyond_half = 0;
    for (int kind = 0; kind < EXTENT_KINDS; kind++) {
        double least = extent_floor(out->extents[kind]);
        bool is_guess = kind == FOR_BLANK, was_guess = out->beyond_kind == FOR_BLANK;

        if (least < FP16_OVERFLOW || isinf(least))
            continue;
        if (out->beyond_half == 0 || was_guess || (!is_guess && least > fabs(out->beyond_half))) {
            out->beyond_half = copysign(least, out->extents[kind].hi);
            out->beyond_kind = (enum extent_kind)kind;
        }
    }
}

/* Most extents say no more than the enclosure, and are rounded with it. */
static void round_extents(struct range *out, enum dtype dtype)
{
    struct extent all = out->extents[FOR_ALL], rounded = extent_round(all, dtype);

    for (int kind = 0; kind < EXTENT_KINDS; kind++)
        out->extents[kind] = extent_same(out->extents[kind], all)
                                 ? rounded
                                 : extent_round(out->extents[kind], dtype);
}

static const struct range *finish(struct step *step)
{
    struct range *out = &step->out;
    enum dtype dtype = step_dtype(step);

    for (uint32_t i = 0; i < out->sample.count; i++)
        range_offer(out, extent_at(out->sample.elements[i]));
    for (int kind = FOR_ALL + 1; kind < EXTENT_KINDS; kind++)
        out->extents[kind] = extent_clamp(out->extents[kind], out->extents[FOR_ALL]);
    step_observed(step);
    note_beyond_half(out);
    round_extents(out, dtype);
    out->is_whole |= dtype_is_integer(dtype) || dtype == DTYPE_BOOL;
    return arena_copy(step->ranges->arena, out, 1, sizeof *out);
}

const struct range *range_at(struct ranges *ranges, enum range_view view, struct site site)
{
    if (!site.frame || !site.value)
        return &range_unknown;
    if (view == VIEW_LOCAL && (ranges->stated->n_inputs || ranges->stated->fingerprint))
        view = VIEW_WHOLE;
    *PUSH_ALONE(ranges->arena, ranges->pending, ranges->n_pending) = site;
    while (ranges->n_pending) {
        struct site top = ranges->pending[ranges->n_pending - 1];
        const struct range **slot = memo_slot(ranges, view, top);

        if (*slot && *slot != &range_unknown) {
            ranges->n_pending--;
            continue;
        }
        *slot = &range_unknown; /* What a cycle finds. */

        struct step step = {ranges,
                            view,
                            top.frame,
                            top.value,
                            top.value->producer,
                            inference_fact(ranges->inference, top.value),
                            false,
                            range_unknown};
        arena_poll(ranges->arena);
        take_step(&step);
        if (!step.is_waiting) {
            const struct range *range = finish(&step);

            *memo_slot(ranges, view, top) = range;
        }
    }
    return *memo_slot(ranges, view, site);
}

struct extent range_enclosure(struct ranges *ranges, enum range_view view,
                              const struct value *value)
{
    struct extent hull = EXTENT_EMPTY;

    FOR_FRAMES (frame, ranges->calls, value->graph)
        hull = extent_hull(hull,
                           range_at(ranges, view, (struct site){frame, value})->extents[FOR_ALL]);
    return hull.lo <= hull.hi ? hull : EXTENT_ANY;
}

int range_witness(const struct range *range, struct extent wanted, bool takes_guess)
{
    int best = -1;

    for (int kind = 0; kind < EXTENT_KINDS; kind++) {
        struct extent extent = range->extents[kind];

        if (kind != FOR_BLANK && extent.lo >= wanted.lo && extent.hi <= wanted.hi &&
            (best < 0 || extent_floor(extent) > extent_floor(range->extents[best])))
            best = kind;
    }

    struct extent guess = range->extents[FOR_BLANK];
    return best < 0 && takes_guess && guess.lo >= wanted.lo && guess.hi <= wanted.hi ? FOR_BLANK
                                                                                     : best;
}
