#include "dims/expr.h"
#include "flow/thawer.h"
#include "shapes/walk.h"

enum { MOST_RUNS = 6 };

void thaw_add(struct arena *arena, struct thaw *list, struct frozen frozen)
{
    uint32_t last = 0;

    FOR_FROZEN_AT (known, list, frozen.node) {
        if (known->slot == frozen.slot && known->index == frozen.index)
            return;
        last = (uint32_t)(known - list->items) + 1;
    }
    frozen.next = 0;
    *PUSH(arena, list->items, list->count) = frozen;
    *(last ? &list->items[last - 1].next : &list->first_at[frozen.node->id]) =
        (uint32_t)list->count;
}

/* A node under inference, whose operands may be replaced. */
struct revision {
    struct thawer *thawer;
    struct infer *in;
    struct spot spot;
    const struct fact **revised;
};

static struct fact *revise_operand(struct revision *r, uint32_t slot)
{
    struct fact *fact = arena_copy(r->in->arena, spot_input(&r->spot, slot), 1, sizeof *fact);

    if (!r->revised)
        r->revised = NEW_ARRAY(r->in->arena, const struct fact *, r->in->node->n_inputs);
    r->in->revised = r->spot.revised = r->revised;
    r->revised[slot] = fact;
    return fact;
}

static void revise_axis(struct revision *r, uint32_t slot, int axis, struct dim size)
{
    struct fact *fact = revise_operand(r, slot);

    if (axis >= fact->rank)
        return;

    struct dim *dims = arena_copy(r->in->arena, fact->dims, (size_t)fact->rank, sizeof *dims);
    dims[axis] = size;
    fact->dims = dims;
    fact->contents = NULL;
}

static void revise_entry(struct revision *r, uint32_t slot, int index, struct dim entry)
{
    struct numbers list;

    spot_numbers(&r->spot, slot, NULL, &list);
    if (index >= list.count)
        return;
    list.items[index] = entry;

    const struct dim *items =
        arena_copy(r->in->arena, list.items, (size_t)list.count, sizeof *items);
    revise_operand(r, slot)->contents = contents_of_dims(r->in->arena, items, (size_t)list.count);
}

static void apply(struct revision *r, struct frozen frozen)
{
    frozen.called_from = r->spot.frame ? r->spot.frame->site : NULL;
    if (r->in->walk->pass == PASS_FINAL)
        thaw_add(r->in->arena, r->thawer->found, frozen);
    if (frozen.kind == FROZEN_ENTRY)
        revise_entry(r, frozen.slot, frozen.index, dim_plus(frozen.size, frozen.first));
    else
        revise_axis(r, frozen.slot, frozen.index,
                    frozen.kind == FROZEN_WINDOW ? dim_const(frozen.traced) : frozen.size);
}

static struct frozen frozen_here(const struct revision *r, enum frozen_kind kind, uint32_t slot,
                                 int index, struct dim size)
{
    return (struct frozen){.kind = kind,
                           .node = r->spot.node,
                           .called_from = r->spot.frame ? r->spot.frame->site : NULL,
                           .slot = slot,
                           .index = index,
                           .size = size,
                           .holder = node_input(r->spot.node, slot),
                           .is_in_branch = r->thawer->is_in_branch};
}

static void thaw_entry(struct revision *r, uint32_t slot, int index, int64_t traced,
                       struct dim size)
{
    struct frozen frozen = frozen_here(r, FROZEN_ENTRY, slot, index, size);

    frozen.traced = traced;
    apply(r, frozen);
}

static bool adds_symbol(const struct thawer *t, struct dim entry, struct dim size)
{
    for (size_t i = 0; i < t->example.count && !dim_is(entry, -1); i++)
        if (dim_mentions(t->pool, size, i) && !dim_mentions(t->pool, entry, i))
            return true;
    return false;
}

static void thaw_reshape(struct revision *r)
{
    struct thawer *t = r->thawer;
    const struct fact *data = spot_input(&r->spot, 0);
    struct dim sizes[FLOW_RANK], count = fact_count(t->pool, data);
    struct parts parts[FLOW_RANK];
    struct numbers shape;
    bool has_rest = false;
    int64_t traced;

    spot_numbers(&r->spot, 1, NULL, &shape);

    struct dim dropped = reshape_drops(&r->spot, &shape);
    for (int i = 0; i < shape.count; i++) {
        has_rest |= dim_is(shape.items[i], -1);
        if (dim_is(shape.items[i], 0) && i < data->rank)
            shape.items[i] = data->dims[i];
    }
    /* A -1 takes any size, so only an axis that is known to have been traced is looked for. */
    if (!node_input(r->spot.node, 1) || !size_is_dynamic(t->pool, count) ||
        !(dim_is_known(dropped) || (has_rest && example_touches(&t->example, t->pool, count))))
        return;
    if (!align_shape(t, &r->spot, &shape, sizes, parts)) {
        if (dim_is_known(dropped) || t->is_static)
            thaw_add(t->arena, t->found,
                     frozen_here(r, FROZEN_SHAPE, 1, -1, dim_is_known(dropped) ? dropped : count));
        return;
    }
    for (int i = 0; i < shape.count; i++)
        if ((t->is_static || dim_is_const(shape.items[i])) &&
            adds_symbol(t, shape.items[i], sizes[i]) &&
            example_value(&t->example, t->pool, shape.items[i], &traced))
            thaw_entry(r, 1, i, traced, sizes[i]);
}

/* Entries of an Expand's shape, or of a Resize's for the batch, that stand against the data's. */
static void thaw_against_data(struct revision *r, uint32_t slot, int n_axes, int64_t least)
{
    struct thawer *t = r->thawer;
    const struct fact *data = spot_input(&r->spot, 0);
    struct numbers list;

    spot_numbers(&r->spot, slot, NULL, &list);
    for (int axis = MAX(data->rank - list.count, 0); axis < MIN(data->rank, n_axes); axis++) {
        int index = axis + list.count - data->rank;
        struct dim entry = list.items[index], size = data->dims[axis];

        if (dim_is_const(entry) && entry.constant >= least && size_is_dynamic(t->pool, size) &&
            example_learn(&t->example, t->pool, size, entry.constant))
            thaw_entry(r, slot, index, entry.constant, size);
    }
}

static void settle_clash(void *revision, const struct spot *spot, struct clash clash)
{
    struct revision *r = revision;
    const struct value *value = spot->node->inputs[clash.slot];
    struct frozen meeting = frozen_here(r, FROZEN_TENSOR, clash.slot, clash.axis, clash.wanted);
    struct dim size = spot_input(spot, clash.slot)->dims[clash.axis];

    meeting.met_at = spot->node;
    meeting.is_summed = clash.is_summed;
    if (!dim_same(size, inference_fact(spot->inference, value)->dims[clash.axis]) ||
        dim_is(dim_eq(r->thawer->pool, size, clash.wanted), 1))
        return;
    /* The columns of a weight are features, however regular its numbers are. */
    if (trace_size(r->thawer, spot->inference, value, meeting,
                   !(clash.is_summed && value_tensor(value))))
        revise_axis(r, clash.slot, clash.axis, clash.wanted);
}

static void thaw_node(struct revision *r)
{
    const struct node *node = r->spot.node;

    if (node_is(node, "Reshape")) {
        thaw_reshape(r);
    } else if (node_is(node, "Expand")) {
        thaw_against_data(r, 1, FLOW_RANK, 2);
    } else if (node_is(node, "Resize") && spot_input(&r->spot, 0)->rank > 2 &&
               !spot_attr(&r->spot, "axes")) {
        thaw_against_data(r, 3, 1, 1);
    } else if (node_has(node, OP_POOLING)) {
        check_window(r->thawer, &r->spot);
        FOR_FROZEN_AT (frozen, r->thawer->found, node)
            revise_axis(r, 0, frozen->index, dim_const(frozen->traced));
    }
    find_clashes(&r->spot, settle_clash, r);
}

/* Each run has a pool of its own, with the same symbols for the inputs. */
static void change_pool(struct thawer *t, struct dim_pool *pool)
{
    struct dim *symbols = NEW_ARRAY(t->arena, struct dim, dim_symbol_count(t->pool));

    for (size_t i = 0; i < MIN(t->example.count, input_symbol_count(pool)); i++)
        symbols[i] = dim_symbol_at(pool, i)->dim;

    struct copier copier = copier_start(t->pool, symbols);
    for (size_t i = 0; i < t->ahead.count; i++)
        t->ahead.items[i].size = dim_copy(pool, t->ahead.items[i].size, &copier);
    t->pool = pool;
}

static void before_node(struct infer *in, void *thawer)
{
    struct thawer *t = thawer;
    const struct region *region = in->walk->region;
    struct revision r = {
        .thawer = t, .in = in, .spot = {in->walk->result, in->node, in->walk->frame, NULL}};

    if (t->pool != in->pool)
        change_pool(t, in->pool);
    FOR_FROZEN_AT (frozen, &t->ahead, in->node)
        apply(&r, *frozen);
    /* A branch that is chosen by the sizes may well be meant for one size. */
    if (in->walk->pass != PASS_FINAL || !walk_may_run(in->walk) ||
        (region && in->node->graph->owner && node_is(in->node->graph->owner, "If") &&
         dim_depends_on(t->pool, region->guard, SYMBOL_INPUT)))
        return;
    t->is_in_branch = region != NULL;
    thaw_node(&r);
}

static struct parts *parts_after_regrouping(struct thawer *t, const struct spot *spot)
{
    const struct fact *output = spot_output(spot, 0);
    struct numbers shape = {.count = output->rank};
    struct dim sizes[FLOW_RANK];
    struct parts parts[FLOW_RANK];

    if (output->rank < 1 || output->rank > FLOW_RANK ||
        !size_is_dynamic(t->pool, fact_count(t->pool, output)))
        return NULL;
    memcpy(shape.items, output->dims, (size_t)output->rank * sizeof *shape.items);
    return align_shape(t, spot, &shape, sizes, parts)
               ? arena_copy(t->arena, parts, (size_t)output->rank, sizeof *parts)
               : NULL;
}

static struct parts *parts_after(struct thawer *t, const struct spot *spot, uint32_t output)
{
    struct parts *parts = NULL;
    int rank = spot_output(spot, output)->rank;
    struct route route;

    if (node_regroups(spot->node))
        return parts_after_regrouping(t, spot);
    for (uint32_t slot = 0; slot < spot->node->n_inputs; slot++) {
        const struct value *input = spot->node->inputs[slot];
        const struct parts *known = input ? t->parts[input->id] : NULL;

        for (int i = known && flow_route(spot, slot, output, &route) ? route.rank : 0; i--;) {
            int to = route_kept(&route, i);

            if (to < 0 || to >= rank || known[i].count < 2)
                continue;
            parts = parts ? parts : NEW_ARRAY(t->arena, struct parts, rank);
            parts[to] = known[i];
        }
    }
    return parts;
}

static void after_node(struct infer *in, void *thawer)
{
    struct thawer *t = thawer;
    const struct spot spot = {.inference = in->walk->result,
                              .node = in->node,
                              .frame = in->walk->frame,
                              .revised = in->revised};

    for (uint32_t i = 0; i < in->node->n_outputs && t->pool == in->pool; i++)
        if (in->node->outputs[i])
            t->parts[in->node->outputs[i]->id] = parts_after(t, &spot, i);
}

static void thaw_outputs(struct thawer *t, const struct inference *inference)
{
    const struct graph *graph = inference->model->graph;

    for (uint32_t i = 0; i < graph->n_outputs; i++) {
        const struct declaration *output = &graph->outputs[i];

        for (int axis = 0; axis < inference_fact(inference, output->value)->rank; axis++) {
            int symbol = output_clash(inference, output, axis);

            if (symbol >= 0)
                trace_size(t, inference, output->value,
                           (struct frozen){.index = axis,
                                           .size = dim_symbol_at(t->pool, (size_t)symbol)->dim},
                           false);
        }
    }
}

static struct thaw *run_once(struct thawer *t)
{
    struct model *model = t->plain->model;
    struct inference_options *options = NEW(t->arena, struct inference_options);
    size_t before = t->ahead.count + t->example.n_lessons;

    *options = (struct inference_options){.unshares = t->unshares,
                                          .stops_at_failure = true,
                                          .revise = before_node,
                                          .observe = after_node,
                                          .observer_data = t};
    t->found = NEW(t->arena, struct thaw);
    t->found->first_at = NEW_ARRAY(t->arena, uint32_t, model->n_nodes);
    memset(t->parts, 0, model->n_values * sizeof *t->parts);
    memset(t->traced, 0, model->n_values * sizeof *t->traced);
    t->found->inference = inference_run(model, options);
    if (t->pool != t->found->inference->pool)
        change_pool(t, t->found->inference->pool);
    thaw_outputs(t, t->found->inference);
    t->found->example = t->example;
    t->found->is_settled = t->ahead.count + t->example.n_lessons == before;
    return t->found;
}

/* Inference takes the axes of one name apart if the model fails with them equal. */
static bool has_repeated_label(const struct inference *plain)
{
    struct names labels = {.arena = plain->arena};
    size_t count = input_symbol_count(plain->pool);

    for (size_t i = 0; i < count; i++)
        names_intern_text(&labels, dim_symbol_at(plain->pool, i)->label);
    return labels.count < count;
}

struct thaw *thaw_run(const struct inference *plain, struct example example, enum thaw_mode mode)
{
    const struct model *model = plain->model;
    struct arena *arena = plain->arena;
    struct thawer t = {.arena = arena,
                       .plain = plain,
                       .example = example,
                       .is_static = mode != THAW_DECLARED,
                       .cuts_tables = mode == THAW_CUTTING,
                       .unshares = has_repeated_label(plain),
                       .ahead = {.first_at = NEW_ARRAY(arena, uint32_t, model->n_nodes)},
                       .pool = plain->pool,
                       .parts = NEW_ARRAY(arena, struct parts *, model->n_values),
                       .traced = NEW_ARRAY(arena, uint16_t, model->n_values)};

    find_global_windows(&t);
    for (int i = 0; i < MOST_RUNS && !run_once(&t)->is_settled;)
        i++;
    return t.found;
}
