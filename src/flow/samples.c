#include "flow/samples.h"

#include "flow/route.h"
#include "flow/tour.h"

enum { MOST_MIXINGS = 32, MOST_LAYOUTS = UINT16_MAX };

/* How the batch lies within its axis, which is made of `outer`, then the batch, then the rest. */
struct layout {
    struct dim outer;
    uint32_t fold; /* 1 more than an index into `folds`; 0 for none. */
    bool is_cut;   /* The axes before it, too, have a share of the samples. */
};

struct position {
    uint32_t mixed; /* A bit for each of `mixings` that the elements rest on. */
    uint16_t layout;
    /* 1 more than the axis; 0 for none. A table of pairs of samples has a twin. */
    uint8_t axis, twin;
};

struct tracker {
    struct tour tour;
    struct dim_pool *pool;
    struct dim batch;
    struct position *positions; /* By value id. */
    struct layout *layouts;     /* The first is the plain one. */
    size_t n_layouts;
    struct samples result;
};

static void lose(struct tracker *t, const struct node *node)
{
    if (!t->result.lost_at)
        t->result.lost_at = node;
}

/* Gives the bit for the result. */
static uint32_t mix(struct tracker *t, const struct spot *spot, uint32_t slot, struct position at,
                    int axis)
{
    struct samples *result = &t->result;
    uint32_t fold = t->layouts[at.layout].fold;

    lose(t, spot->node);
    if (at.mixed || result->n_mixings == MOST_MIXINGS)
        return 0;
    for (size_t i = 0; i < result->n_mixings; i++)
        if (result->mixings[i].node == spot->node)
            return (uint32_t)1 << i;
    *PUSH(t->tour.inference->arena, result->mixings, result->n_mixings) =
        (struct mixing){.node = spot->node,
                        .slot = slot,
                        .axis = axis,
                        .is_alone = dim_same(spot_input(spot, slot)->dims[axis], t->batch),
                        .fold = fold ? result->folds[fold - 1] : (struct fold){0}};
    return (uint32_t)1 << (result->n_mixings - 1);
}

/*
 * Tests of masks and lengths, and a greatest element that only keeps numbers in range, are taken
 * over a whole batch on purpose.
 */
static bool is_bookkeeping(const struct spot *spot, uint32_t slot, const struct route *route)
{
    const struct node *node = spot->node;

    if (!dtype_is_float(spot_input(spot, slot)->dtype) &&
        !node_has(node, OP_PRODUCT | OP_CONVOLUTION))
        return true;
    return route->mixes + 1 == (uint32_t)1 << route->rank &&
           (node_is(node, "ReduceMax") || node_is(node, "ReduceMin"));
}

/* Takes one axis of samples through the node. Gives 1 more than where it goes, or 0. */
static uint8_t follow(struct tracker *t, const struct spot *spot, uint32_t slot,
                      const struct route *route, int axis, uint32_t *mixed)
{
    struct position at = t->positions[spot->node->inputs[slot]->id];

    if (axis < 0)
        return 0;
    /* A table of similarities may be normalised or ranked; weighing values by it is attention. */
    if (has_axis(route->mixes, axis) && !is_bookkeeping(spot, slot, route) &&
        (!at.twin || node_has(spot->node, OP_PRODUCT)))
        *mixed |= mix(t, spot, slot, at, axis);
    if (route_kept(route, axis) < 0 || has_axis(route->mixes, axis))
        lose(t, spot->node);
    return (uint8_t)(route_kept(route, axis) + 1);
}

/* After a cut, the axes before the batch's hold parts of samples, and must be left as they are. */
static bool disturbs_cut(const struct spot *spot, const struct route *route, int axis)
{
    for (int i = 0; i < axis; i++)
        if (!dim_is(spot_input(spot, 0)->dims[i], 1) &&
            (has_axis(route->mixes, i) || route->to[i] > route->to[i + 1]))
            return true;
    return false;
}

static struct position routed(struct tracker *t, const struct spot *spot, uint32_t slot,
                              uint32_t output)
{
    struct position at = t->positions[spot->node->inputs[slot]->id];
    struct route route;

    if (!flow_route(spot, slot, output, &route) || MAX(at.axis, at.twin) > route.rank) {
        lose(t, spot->node);
        return (struct position){.mixed = at.mixed};
    }

    if (!slot && t->layouts[at.layout].is_cut && !node_has(spot->node, OP_VIEW) &&
        disturbs_cut(spot, &route, at.axis - 1))
        at.mixed |= mix(t, spot, slot, at, at.axis - 1);

    uint8_t axis = follow(t, spot, slot, &route, at.axis - 1, &at.mixed);
    uint8_t twin = follow(t, spot, slot, &route, at.twin - 1, &at.mixed);
    if (at.twin && !(axis && twin) && !node_has(spot->node, OP_PRODUCT))
        return (struct position){.mixed = at.mixed};
    return (struct position){.mixed = at.mixed,
                             .layout = at.layout,
                             .axis = axis ? axis : twin,
                             .twin = axis ? twin : 0};
}

static uint16_t add_layout(struct tracker *t, struct layout layout)
{
    const struct layout *last = &t->layouts[t->n_layouts - 1];

    if (dim_is(layout.outer, 1) && !layout.fold && !layout.is_cut)
        return 0;
    if (!dim_same(last->outer, layout.outer) || last->fold != layout.fold ||
        last->is_cut != layout.is_cut)
        *PUSH(t->tour.inference->arena, t->layouts, t->n_layouts) = layout;
    return (uint16_t)(t->n_layouts - 1);
}

/* The exact quotient, or unknown. */
static struct dim quotient(struct dim_pool *pool, struct dim a, struct dim b)
{
    struct dim result = dim_floor_div(pool, a, b);

    return dim_same(dim_mul(pool, result, b), a) ? result : DIM_UNKNOWN;
}

/* Looks before axis `to` of the output for a number in the place of the input's axis `from`. */
static uint32_t find_fold(struct tracker *t, const struct spot *spot, int from, int to)
{
    const struct fact *input = spot_input(spot, 0), *output = spot_output(spot, 0);
    struct dim before = dim_product(t->pool, input->dims, from);
    int entry = 0;

    while (entry < to && !dim_same(dim_product(t->pool, output->dims, entry), before))
        entry++;
    for (int i = from - 1; i >= 0 && dim_is(input->dims[i], 1); i--)
        entry += entry < to && dim_is(output->dims[entry], 1);
    if (entry == to || !dim_is_const(output->dims[entry]) ||
        !name_is(spot->node->op->type, "Reshape") ||
        (dim_is(output->dims[entry], 1) && dim_same(output->dims[to], input->dims[from])))
        return 0;
    *PUSH(t->tour.inference->arena, t->result.folds, t->result.n_folds) =
        (struct fold){spot->node, entry, output->dims[entry].constant, input->dims[from]};
    return (uint32_t)t->result.n_folds;
}

static bool starts_alike(const struct fact *a, const struct fact *b, int count)
{
    for (int i = 0; i < count; i++)
        if (!dim_same(a->dims[i], b->dims[i]))
            return false;
    return true;
}

/* The samples go to the first axis that grows with the batch, after what came before them. */
static bool regroup(struct tracker *t, const struct spot *spot, struct position *at)
{
    const struct fact *input = spot_input(spot, 0), *output = spot_output(spot, 0);
    struct layout layout = t->layouts[at->layout];
    int from = at->axis - 1, to = 0;

    if (at->twin || from >= input->rank || output->rank > FLOW_RANK || t->n_layouts == MOST_LAYOUTS)
        return false;
    if (from < output->rank && starts_alike(input, output, from + 1))
        return true;
    if (layout.is_cut) {
        at->axis = (uint8_t)(regrouped_axis(t->pool, input, from, output) + 1);
        return at->axis;
    }
    while (to < output->rank && dim_is_known(output->dims[to]) &&
           !dim_mentions(t->pool, output->dims[to], t->result.symbol))
        to++;
    if (to >= output->rank || !size_is_dynamic(t->pool, output->dims[to]))
        return false;

    struct dim before = dim_mul(t->pool, dim_product(t->pool, input->dims, from), layout.outer);
    uint32_t fold = dim_is(layout.outer, 1) ? find_fold(t, spot, from, to) : 0;
    layout.outer = quotient(t->pool, before, dim_product(t->pool, output->dims, to));
    layout.is_cut = !dim_is_known(layout.outer);
    if (layout.is_cut && !fold)
        return false;
    if (layout.is_cut || !dim_is_known(quotient(t->pool, output->dims[to], t->batch)))
        lose(t, spot->node);
    if (fold || dim_same(output->dims[to], t->batch))
        layout.fold = fold;
    at->axis = (uint8_t)(to + 1);
    at->layout = add_layout(t, layout);
    return true;
}

/* What is true of the samples where two operands meet. */
static struct position join(struct tracker *t, const struct spot *spot, uint32_t slot,
                            struct position a, struct position b)
{
    const struct layout *first = &t->layouts[a.layout], *second = &t->layouts[b.layout];
    struct position both = !a.axis || (b.axis && second->fold > first->fold) ? b : a;

    both.mixed = a.mixed | b.mixed;
    if (!a.axis || !b.axis)
        return both;
    if (!dim_same(first->outer, second->outer) || a.axis != b.axis)
        lose(t, spot->node);
    both.twin = a.axis != b.axis ? (uint8_t)(a.axis + b.axis - both.axis) : MAX(a.twin, b.twin);
    /* Samples that a stored size put out of place are now paired with all the others. */
    if (a.axis != b.axis && t->layouts[both.layout].fold) {
        int axis = t->positions[spot->node->inputs[slot]->id].axis - 1;

        both.mixed |= mix(t, spot, slot, both, axis);
    }
    return both;
}

static struct position position_of_output(struct tracker *t, const struct spot *spot,
                                          uint32_t output)
{
    const struct node *node = spot->node;
    uint32_t count = node_has(node, OP_CAST | OP_VIEW) ? 1 : node->n_inputs;
    struct position result = {0};

    for (uint32_t i = 0; i < count; i++) {
        struct position at =
            node->inputs[i] ? t->positions[node->inputs[i]->id] : (struct position){0};

        if (at.axis && node_regroups(node)) {
            if (!regroup(t, spot, &at)) {
                lose(t, node);
                at = (struct position){.mixed = at.mixed};
            }
        } else if (at.axis && (count > 1 || !node_has(node, OP_ELEMENTWISE))) {
            at = routed(t, spot, i, output);
        }
        result = i ? join(t, spot, i, result, at) : at;
    }
    return result;
}

static void visit(struct tour *tour, const struct spot *spot)
{
    struct tracker *t = (struct tracker *)tour;
    const struct node *node = spot->node;
    bool is_involved = false;

    for (uint32_t i = 0; i < node->n_inputs && !is_involved; i++) {
        const struct position *at = node->inputs[i] ? &t->positions[node->inputs[i]->id] : NULL;

        is_involved = at && (at->axis || at->mixed);
    }
    for (uint32_t i = 0; is_involved && i < node->n_outputs && !node_has(node, OP_READS_SHAPE); i++)
        if (node->outputs[i])
            t->positions[node->outputs[i]->id] = position_of_output(t, spot, i);
}

static void clear(struct tour *tour, const struct value *value)
{
    ((struct tracker *)tour)->positions[value->id] = (struct position){0};
}

static void pass(struct tour *tour, const struct value *to, const struct value *from, int shift)
{
    struct tracker *t = (struct tracker *)tour;
    struct position *known = &t->positions[to->id], at = t->positions[from->id];
    const struct node *node = to->producer ? to->producer : to->graph->owner;

    at.axis = at.axis && at.axis + shift <= FLOW_RANK ? (uint8_t)(at.axis + shift) : 0;
    if ((shift && at.twin) || (known->axis && at.axis && known->axis != at.axis))
        at = *known = (struct position){.mixed = known->mixed | at.mixed};
    if (!at.axis && t->positions[from->id].axis)
        lose(t, node);
    at.mixed |= known->mixed;
    *known = at.axis ? at
                     : (struct position){.mixed = at.mixed,
                                         .layout = known->layout,
                                         .axis = known->axis,
                                         .twin = known->twin};
}

/* Samples that are not mixed by one pass over a body may still be by the next. */
static void affect(struct tour *tour, const struct spot *spot, const struct value *to,
                   const struct value *from)
{
    struct tracker *t = (struct tracker *)tour;

    if (t->positions[from->id].axis && !t->positions[to->id].axis)
        lose(t, spot->node);
}

static void place_inputs(struct tracker *t, const struct graph *graph)
{
    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        const struct fact *fact = inference_fact(t->tour.inference, graph->inputs[i].value);

        for (int axis = 0; axis < fact->rank && fact->rank <= FLOW_RANK; axis++) {
            struct position *at = &t->positions[graph->inputs[i].value->id];

            if (dim_same(fact->dims[axis], t->batch))
                *(at->axis ? &at->twin : &at->axis) = (uint8_t)(axis + 1);
        }
    }
}

static bool has_part_for_each(const struct tracker *t, const struct declaration *output)
{
    const struct position *at = &t->positions[output->value->id];
    int n_named = 0;

    for (int i = 0; output->type && i < output->type->rank; i++)
        n_named +=
            symbol_named(t->tour.inference, output->type->dims[i].param) == (int)t->result.symbol;
    return at->twin ? t->layouts[at->layout].fold : at->axis || (n_named == 1 && at->mixed);
}

static void find_outputs(struct tracker *t, const struct graph *graph)
{
    for (uint32_t i = 0; i < graph->n_outputs && t->result.n_mixings; i++) {
        const struct declaration *output = &graph->outputs[i];

        if (!output->value || !has_part_for_each(t, output))
            continue;
        for (size_t j = 0; j < t->result.n_mixings; j++)
            if (t->positions[output->value->id].mixed >> j & 1 && !t->result.mixings[j].output)
                t->result.mixings[j].output = output;
    }
}

struct samples flow_samples(const struct inference *inference, size_t symbol)
{
    const struct model *model = inference->model;
    struct tracker t = {.tour = {inference, visit, clear, pass, affect},
                        .pool = inference->pool,
                        .batch = dim_symbol_at(inference->pool, symbol)->dim,
                        .positions = NEW_ARRAY(inference->arena, struct position, model->n_values),
                        .result = {.symbol = symbol}};

    PUSH(inference->arena, t.layouts, t.n_layouts)->outer = dim_const(1);
    place_inputs(&t, model->graph);
    tour_run(&t.tour);
    find_outputs(&t, model->graph);
    arena_give_back(inference->arena, t.positions, model->n_values * sizeof *t.positions);
    return t.result;
}
