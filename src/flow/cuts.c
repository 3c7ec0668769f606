#include "flow/cuts.h"

#include "flow/reach.h"
#include "flow/route.h"
#include "flow/samples.h"

#include <stdlib.h>

/* Class and distillation tokens take the first two places of a sequence. */
enum { SPECIAL_TOKENS = 2 };

struct cuts {
    struct cut *items;
    size_t count;
};

static void add_cut(struct cuts *cuts, const struct spot *spot, struct dim size, struct cut cut)
{
    struct dim_pool *pool = spot->inference->pool;

    int symbol = size_symbol(pool, size);

    /* Tokens that were put before the input are there at any length. */
    if (symbol < 0 || (dim_as_symbol(pool, size) < 0 && size.constant >= cut.end))
        return;
    cut.node = spot->node;
    cut.symbol = (size_t)symbol;
    *PUSH(spot->inference->arena, cuts->items, cuts->count) = cut;
}

static void add_indices(struct cuts *cuts, const struct spot *spot, struct dim size, int axis)
{
    struct dim least, greatest;

    if (dim_is_const(size))
        return;
    fact_extremes(spot->inference->pool, spot_input(spot, 1), &least, &greatest);
    if (dim_is_const(least) && dim_is_const(greatest) && least.constant >= 0 &&
        greatest.constant < FAR_END)
        add_cut(cuts, spot, size,
                (struct cut){.axis = axis,
                             .start = least.constant,
                             .end = greatest.constant + 1,
                             .is_index = true});
}

static void add_gather(struct cuts *cuts, const struct spot *spot)
{
    const struct fact *data = spot_input(spot, 0);
    int axis = data->rank > 0 && !data->contents
                   ? axis_at_rank(dim_const(spot_attr_int(spot, "axis", 0)), data->rank)
                   : -1;

    if (axis >= 0)
        add_indices(cuts, spot, data->dims[axis], axis);
}

static void add_item(struct cuts *cuts, const struct spot *spot)
{
    const struct fact *list = spot_input(spot, 0);

    if (list->kind == TYPE_SEQUENCE)
        add_indices(cuts, spot, list->container->length, -1);
}

static void add_slice(struct cuts *cuts, const struct spot *spot)
{
    const struct fact *data = spot_input(spot, 0);
    struct slicing cut;

    for (int i = 0; i < data->rank; i++)
        if (!dim_is_const(data->dims[i]) && spot_slicing(spot, i, &cut) == 1 &&
            is_near_end(cut.end) && dim_is_const(cut.start) && cut.start.constant >= 0 &&
            cut.start.constant < cut.end.constant && dim_is(cut.step, 1))
            add_cut(cuts, spot, data->dims[i],
                    (struct cut){.axis = i, .start = cut.start.constant, .end = cut.end.constant});
}

static int compare_cuts(const void *left, const void *right)
{
    const struct cut *a = left, *b = right;

    if (a->symbol != b->symbol)
        return a->symbol < b->symbol ? -1 : 1;
    if (a->end != b->end)
        return a->end < b->end ? -1 : 1;
    return a->node->id < b->node->id ? -1 : a->node->id > b->node->id;
}

static void add_all(struct cuts *cuts, const struct inference *inference, const char *op_type,
                    void (*add)(struct cuts *cuts, const struct spot *spot))
{
    for (const struct node *node = model_nodes_of(inference->model, op_type); node;
         node = node->next_of_op)
        if (node->is_live && node->op->status == NODE_OPERATOR && !node->is_misfit &&
            !(node->graph->function && node->n_attrs && node->attrs->reference))
            add(cuts, &(struct spot){.inference = inference, .node = node});
}

const struct cut *flow_cuts(const struct inference *inference, size_t *count)
{
    struct cuts cuts = {0};

    add_all(&cuts, inference, "Gather", add_gather);
    add_all(&cuts, inference, "SequenceAt", add_item);
    add_all(&cuts, inference, "Slice", add_slice);
    if (cuts.count)
        qsort(cuts.items, cuts.count, sizeof *cuts.items, compare_cuts);
    *count = cuts.count;
    return cuts.items;
}

/* One Slice from the start is a truncation, and the first places may hold special tokens. */
static bool looks_traced(const struct inference *inference, const struct partial_read *read)
{
    const struct cut *last = read->last;

    if (symbol_names_batch(inference->pool, last->symbol))
        return true;
    return last->end > SPECIAL_TOKENS &&
           (last->is_index ||
            (last->start && (last->end - last->start == 1 || read->cuts->end <= last->start)));
}

/* Drops the cuts of tensors that hold nothing of the inputs, such as a result being filled in. */
static void keep_cuts_of_inputs(struct arena *arena, struct partial_read *read,
                                const uint8_t *reach)
{
    struct cuts kept = {0};

    for (size_t i = 0; i < read->n_cuts; i++)
        if (reach[read->cuts[i].node->inputs[0]->id] & (REACH_WHOLE | REACH_CUT))
            *PUSH(arena, kept.items, kept.count) = read->cuts[i];
    if (kept.count)
        *read = (struct partial_read){kept.items, kept.count, &kept.items[kept.count - 1], NULL};
}

static bool find_starved_output(const struct inference *inference, struct partial_read *read)
{
    const struct graph *graph = inference->model->graph;
    bool *is_cut = NEW_ARRAY(inference->arena, bool, inference->model->n_nodes);

    for (size_t i = 0; i < read->n_cuts; i++)
        is_cut[read->cuts[i].node->id] = true;

    const uint8_t *reach = flow_reach_through(inference, read->last->symbol, is_cut);
    keep_cuts_of_inputs(inference->arena, read, reach);
    for (uint32_t i = 0; i < graph->n_outputs && !read->output; i++)
        if (graph->outputs[i].value &&
            (reach[graph->outputs[i].value->id] & (REACH_WHOLE | REACH_CUT)) == REACH_CUT)
            read->output = &graph->outputs[i];
    return read->output && looks_traced(inference, read);
}

const struct partial_read *flow_partial_reads(const struct inference *inference,
                                              const struct cut *cuts, size_t n_cuts, size_t *count)
{
    enum { MOST_TRIED = 16 };
    struct partial_read *reads = NULL;

    *count = 0;
    for (size_t first = 0, end = 0, n_tried = 0; first < n_cuts && n_tried < MOST_TRIED;
         first = end) {
        while (end < n_cuts && cuts[end].symbol == cuts[first].symbol)
            end++;

        struct partial_read read = {&cuts[first], end - first, &cuts[end - 1], NULL};
        if (!looks_traced(inference, &read))
            continue;
        n_tried++;
        if (find_starved_output(inference, &read))
            *PUSH(inference->arena, reads, *count) = read;
    }
    return reads;
}
