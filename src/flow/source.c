/* From a constant size back to the stored element that it came from. */
#include "flow/samples.h"
#include "flow/thawer.h"
#include "format/payload.h"

#include <math.h>

enum { MOST_COMPARED = 1 << 20 };

/* An axis of an operand. */
struct lead {
    const struct node *reader;
    uint32_t slot;
    const struct value *value;
    int axis;
};

struct tracer {
    struct thawer *thawer;
    const struct inference *inference;
    struct frozen meeting;
    struct dim size; /* As it is. */
    bool reads_stored, has_source;
    struct lead *leads;
    size_t n_leads;
};

static void follow(struct tracer *t, const struct node *reader, uint32_t slot, int axis)
{
    *PUSH(t->thawer->arena, t->leads, t->n_leads) =
        (struct lead){reader, slot, reader->inputs[slot], axis};
}

static void add_source(struct tracer *t, enum frozen_kind kind, struct lead at, int64_t traced,
                       int64_t first)
{
    struct frozen frozen = t->meeting;

    /* If the numbers disagree, the two are not one size, and nothing can be concluded. */
    if (!example_learn(&t->thawer->example, t->thawer->pool, frozen.size, traced))
        return;
    frozen.kind = kind;
    frozen.called_from = at.reader->graph->function ? frozen.called_from : NULL;
    frozen.node = at.reader;
    frozen.slot = at.slot;
    frozen.index = at.axis;
    frozen.holder = at.value;
    frozen.traced = traced;
    frozen.first = first;
    thaw_add(t->thawer->arena, &t->thawer->ahead, frozen);
    t->has_source = true;
}

static void add_entry(struct tracer *t, const struct node *node, uint32_t slot, int index,
                      int64_t traced, int64_t first)
{
    add_source(t, FROZEN_ENTRY, (struct lead){node, slot, node->inputs[slot], index}, traced,
               first);
}

static void add_fixed(struct tracer *t, enum frozen_kind kind, struct lead at)
{
    struct frozen frozen = t->meeting;

    if (!frozen.node || !dim_is_const(t->size))
        return;
    frozen.kind = kind;
    frozen.holder = at.value;
    frozen.first = at.axis;
    frozen.traced = t->size.constant;
    thaw_add(t->thawer->arena, t->thawer->found, frozen);
}

static void end_at(struct tracer *t, struct lead at)
{
    const struct frozen *meeting = &t->meeting;

    if (dim_is(t->size, 1) && meeting->node && t->reads_stored)
        add_source(t, FROZEN_REPEAT,
                   (struct lead){meeting->node, meeting->slot, meeting->holder, meeting->index}, 1,
                   0);
    else
        add_fixed(t, FROZEN_TENSOR, at);
}

/* Where the batch is folded in with heads or windows, what differs along the axis has to repeat. */
static bool can_run_on(const struct tracer *t)
{
    const struct dim_pool *pool = t->thawer->pool;
    const struct example *example = &t->thawer->example;

    for (size_t i = 0; i < example->count && dim_as_symbol(pool, t->meeting.size) < 0; i++)
        if (dim_mentions(pool, t->meeting.size, i) &&
            (symbol_names_batch(pool, i) || example->values[i] == 1))
            return false;
    return true;
}

/* A table of positions or a mask, as against a weight, and along a length, as against a batch. */
static bool may_be_cut(const struct tracer *t, struct lead at)
{
    int symbol = dim_as_symbol(t->thawer->pool, t->meeting.size);

    return t->thawer->cuts_tables && t->reads_stored && !t->meeting.is_summed && at.reader &&
           symbol >= 0 && !symbol_names_batch(t->thawer->pool, (size_t)symbol) &&
           !node_has(at.reader, OP_PRODUCT | OP_CONVOLUTION | OP_NORMALIZATION | OP_RECURRENT);
}

static void classify_stored(struct tracer *t, struct lead at, const struct tensor *tensor)
{
    struct arena *scratch = arena_scratch(t->thawer->arena);
    const double *reals = t->reads_stored && at.reader && tensor->count > 0
                              ? payload_reals(scratch, tensor, MOST_COMPARED)
                              : NULL;
    int64_t length = tensor->dims[at.axis], stride = 1;
    bool repeats = reals, counts = reals && fabs(*reals) < FAR_END && *reals == floor(*reals);
    int64_t first = counts ? (int64_t)*reals : 0;

    for (int i = at.axis + 1; reals && i < tensor->rank; i++)
        stride *= tensor->dims[i];
    for (int64_t i = 0; i < tensor->count && (repeats || counts); i++) {
        int64_t step = i / stride % length;

        repeats &= reals[i] == reals[i - step * stride];
        counts &= reals[i] == (double)(first + step);
    }
    arena_free(scratch);
    if (repeats || (counts && can_run_on(t)))
        add_source(t, repeats ? FROZEN_REPEAT : FROZEN_COUNT, at, length, repeats ? 0 : first);
    else if (may_be_cut(t, at))
        add_source(t, FROZEN_TABLE, at, length, 0);
    else
        end_at(t, at);
}

/* Takes an entry of a list for the source, if it is the number. */
static bool take_entry(struct tracer *t, const struct spot *spot, uint32_t slot, int from_end)
{
    struct numbers list;

    spot_numbers(spot, slot, NULL, &list);
    if (from_end > list.count || !dim_is_const(t->size) ||
        !dim_same(list.items[list.count - from_end], t->size))
        return false;
    add_entry(t, spot->node, slot, list.count - from_end, t->size.constant, 0);
    return true;
}

static bool take_slice(struct tracer *t, const struct spot *spot, int axis)
{
    struct slicing cut;

    if (spot_slicing(spot, axis, &cut) != 1 || !node_input(spot->node, 2) ||
        !is_near_end(cut.end) || !dim_is_const(cut.start) || cut.start.constant < 0 ||
        !dim_is(cut.step, 1) || !can_run_on(t))
        return false;
    add_entry(t, spot->node, 2, cut.index, cut.end.constant - cut.start.constant,
              cut.start.constant);
    return true;
}

static bool take_range(struct tracer *t, const struct spot *spot)
{
    struct numbers start, step;

    spot_numbers(spot, 0, NULL, &start);
    spot_numbers(spot, 2, NULL, &step);
    if (start.count != 1 || step.count != 1 || !dim_is_const(*start.items) ||
        !dim_is(*step.items, 1) || !dim_is_const(t->size) || !can_run_on(t))
        return false;
    add_entry(t, spot->node, 1, 0, t->size.constant, start.items->constant);
    return true;
}

/* Whether the node sets the size itself, from a list. */
static bool take_own(struct tracer *t, const struct spot *spot, int axis)
{
    const struct node *node = spot->node;
    const struct fact *data = spot_input(spot, 0);
    int from_end = spot_output(spot, 0)->rank - axis;

    if (node_is(node, "ConstantOfShape"))
        return take_entry(t, spot, 0, from_end);
    if (node_is(node, "Expand"))
        return take_entry(t, spot, 1, from_end);
    if (node_is(node, "Tile"))
        return axis < data->rank && dim_is(data->dims[axis], 1) && take_entry(t, spot, 1, from_end);
    if (node_is(node, "Resize"))
        return !spot_attr(spot, "axes") &&
               same_text(attr_as_text(spot_attr(spot, "keep_aspect_ratio_policy"), "stretch"),
                         "stretch") &&
               take_entry(t, spot, 3, from_end);
    return node_is(node, "Slice") ? take_slice(t, spot, axis)
                                  : node_is(node, "Range") && take_range(t, spot);
}

/* The shape's own entry is put right when the next run comes to it. */
static bool pass_regrouping(struct tracer *t, const struct spot *spot, int axis)
{
    struct dim_pool *pool = t->thawer->pool;
    const struct fact *data = spot_input(spot, 0);

    if (!spot->node->inputs[0] || data->rank < 0)
        return false;
    if (dim_is_const(t->size) && sizes_overlap(pool, fact_count(pool, data), t->meeting.size) &&
        example_learn(&t->thawer->example, pool, t->meeting.size, t->size.constant))
        return t->has_source = true;

    int from = regrouped_axis(pool, spot_output(spot, 0), axis, data);
    if (from >= 0)
        follow(t, spot->node, 0, from);
    return from >= 0;
}

static bool pass_operands(struct tracer *t, const struct spot *spot, uint32_t output, int axis)
{
    size_t before = t->n_leads;
    struct route route;

    for (uint32_t slot = 0; slot < spot->node->n_inputs; slot++)
        for (int i = flow_route(spot, slot, output, &route) ? route.rank : 0; i--;)
            if (route_kept(&route, i) == axis && dim_same(spot_input(spot, slot)->dims[i], t->size))
                follow(t, spot->node, slot, i);
    return t->n_leads > before;
}

/* Gives false where the trail ends with no source. */
static bool step_back(struct tracer *t, struct lead at)
{
    const struct value *value = at.value;
    const struct tensor *tensor = value_tensor(value);
    const struct spot spot = {.inference = t->inference, .node = value->producer};

    if (tensor && !dim_is(t->size, 1) && at.axis < tensor->rank) {
        classify_stored(t, at, tensor);
        return true;
    }
    if (value->extra->input && !tensor && value->graph == t->inference->model->graph) {
        add_fixed(t, FROZEN_INPUT, at);
        t->reads_stored = false;
        return true;
    }
    if (!spot.node || tensor)
        return false;
    if (node_regroups(spot.node))
        return pass_regrouping(t, &spot, at.axis);

    bool is_own = take_own(t, &spot, at.axis);
    /* An Expand asks the size of its data too, unless that is 1. */
    if (is_own && (dim_is(t->size, 1) || !node_is(spot.node, "Expand")))
        return true;
    return pass_operands(t, &spot, value->slot, at.axis) || is_own;
}

bool trace_size(struct thawer *thawer, const struct inference *inference, const struct value *value,
                struct frozen meeting, bool reads_stored)
{
    struct tracer t = {.thawer = thawer,
                       .inference = inference,
                       .meeting = meeting,
                       .size = inference_fact(inference, value)->dims[meeting.index],
                       .reads_stored = reads_stored};
    struct lead first = {meeting.node, meeting.slot, value, meeting.index};
    /* An axis of 1 broadcasts, so one source is enough, and any operand can be stretched. */
    bool is_unit = dim_is(t.size, 1), is_explained = false;

    t.meeting.holder = value;
    *PUSH(thawer->arena, t.leads, t.n_leads) = first;
    while (t.n_leads && !(is_unit && (t.has_source || t.reads_stored != reads_stored))) {
        struct lead at = t.leads[--t.n_leads];
        uint16_t *traced = &thawer->traced[at.value->id];

        if (has_axis(*traced, at.axis) && !value_tensor(at.value)) {
            is_explained |= !is_unit;
            continue;
        }
        *traced |= (uint16_t)(1 << at.axis);
        if (!step_back(&t, at) && !is_unit)
            end_at(&t, at);
    }
    if (is_unit && !t.has_source && t.reads_stored == reads_stored)
        end_at(&t, first);
    return t.has_source || is_explained;
}

/* One step back along a list of sizes. NULL at the end. */
static const struct value *entry_before(const struct inference *inference, const struct value *list,
                                        int *index)
{
    const struct node *node = list->producer;
    const struct spot spot = {.inference = inference, .node = node};
    struct numbers own, other;

    if (!node || !node->n_inputs)
        return NULL;
    if (node_has(node, OP_VIEW | OP_CAST))
        return node->inputs[0];
    if (node_is(node, "Where")) {
        spot_numbers(&spot, 0, NULL, &own);
        spot_numbers(&spot, 2, NULL, &other);
        return *index < MIN(own.count, other.count) && dim_is(own.items[*index], 0)
                   ? node->inputs[2]
                   : NULL;
    }
    for (int skipped = 0, i = 0; node_is(node, "Concat") && i < (int)node->n_inputs; i++) {
        spot_numbers(&spot, (uint32_t)i, NULL, &own);
        if (own.count < 0)
            break;
        if (*index < skipped + own.count) {
            *index -= skipped;
            return node->inputs[i];
        }
        skipped += own.count;
    }
    return NULL;
}

const struct value *entry_source(const struct inference *inference, const struct value *list,
                                 int *index)
{
    for (const struct value *before; list->producer && !list->producer->in_cycle &&
                                     (before = entry_before(inference, list, index));)
        list = before;
    return list;
}
