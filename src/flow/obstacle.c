/* What stands in the way of trusting a thawed model at sizes other than the traced ones. */
#include "dims/expr.h"
#include "flow/route.h"
#include "flow/samples.h"
#include "flow/thaw.h"

#include <math.h>

struct judge {
    const struct thaw *thaw;
    struct arena *arena;
    struct dim_pool *pool;
    const bool *opened;
    bool *is_thawed, *is_batch; /* By symbol. */
    struct obstacle found;
};

PRINTF_LIKE(3) static void object(struct judge *j, const struct node *node, const char *format, ...)
{
    va_list arguments;

    if (j->found.reason)
        return;
    va_start(arguments, format);
    j->found = (struct obstacle){node, arena_vprintf(j->arena, format, arguments)};
    va_end(arguments);
}

static const char *label_of(const struct judge *j, size_t symbol)
{
    return dim_symbol_at(j->pool, symbol)->label;
}

static bool mentions_any(const struct judge *j, struct dim size, const bool *symbols)
{
    for (size_t i = 0; i < j->thaw->example.count; i++)
        if (symbols[i] && dim_mentions(j->pool, size, i))
            return true;
    return false;
}

/* [.., h, w] to [.., -1, 16] runs at many sizes, and is right at one width. */
static bool cuts_across(const struct judge *j, const struct node *node)
{
    const struct fact *result = inference_fact(j->thaw->inference, node_output(node, 0));

    for (int i = 0; node_regroups(node) && i < result->rank; i++)
        if (expr_kind(j->pool, result->dims[i]) == KIND_DIV &&
            size_symbol(j->pool, result->dims[i]) < 0)
            return true;
    return false;
}

static void judge_frozen(struct judge *j, const struct frozen *frozen)
{
    const char *size = dim_text(j->pool, frozen->size);

    if (!mentions_any(j, frozen->size, j->is_thawed))
        return;
    if (frozen->kind == FROZEN_SHAPE || cuts_across(j, frozen->node))
        object(j, frozen->node, "its shape does not show which entries follow from %s", size);
    else if (frozen->kind == FROZEN_INPUT)
        object(j, frozen->node, "axis %" PRId64 " of input '%s' has to be %s too", frozen->first,
               frozen->holder->name->text, size);
    else if (frozen->kind == FROZEN_TENSOR)
        object(j, frozen->node, "'%s' has values for a size of %" PRId64 " only, and has to fit %s",
               frozen->holder->name->text, frozen->traced, size);
    else if (frozen->node->graph->function)
        object(j, frozen->node, "it lies in a function, which other calls share");
}

/* The first condition that holds at the example, and fails with the chosen symbols changed. */
static const struct condition *failing_at(const struct judge *j, size_t symbol, bool moves_all,
                                          int64_t times, int64_t plus)
{
    const struct example *example = &j->thaw->example;
    const struct inference *inference = j->thaw->inference;
    struct example moved = *example;
    int64_t before, after;

    moved.values = arena_copy(j->arena, example->values, example->count, sizeof *moved.values);
    for (size_t i = 0; i < example->count; i++)
        if (i == symbol || (moves_all && !j->is_batch[i]))
            moved.values[i] = moved.values[i] * times + plus;
    for (size_t i = 0; i < inference->n_conditions; i++) {
        struct dim holds = inference->conditions[i].holds;

        if (dim_mentions(j->pool, holds, symbol) &&
            example_value(example, j->pool, holds, &before) &&
            (before ? example_value(&moved, j->pool, holds, &after) && !after
                    : example_knows(example, j->pool, holds)))
            return &inference->conditions[i];
    }
    return NULL;
}

/* Any batch has to run. Other sizes may have to be multiples, stay below a limit, or move together.
 */
static void judge_conditions(struct judge *j, size_t symbol)
{
    const struct condition *failure = failing_at(j, symbol, false, 2, 0);

    if (j->is_batch[symbol])
        failure = failure ? failure : failing_at(j, symbol, false, 2, 1);
    else if (failure &&
             (!failing_at(j, symbol, true, 2, 0) || !failing_at(j, symbol, false, 1, 1) ||
              (j->thaw->example.values[symbol] > 2 && !failing_at(j, symbol, false, 1, -1) &&
               !failing_at(j, symbol, false, 1, -2))))
        failure = NULL;
    if (failure)
        object(j, failure->node, "it needs %s", dim_text(j->pool, failure->holds));
}

static void judge_samples(struct judge *j, size_t symbol)
{
    struct samples samples = flow_samples(j->thaw->inference, symbol);

    if (samples.n_mixings)
        object(j, samples.mixings->node, "it would mix the samples along %s", label_of(j, symbol));
    else if (samples.lost_at)
        object(j, samples.lost_at, "it cannot be shown to keep the samples along %s apart",
               label_of(j, symbol));
}

/* The following are numbers that may have been worked out from a size that was fixed until now. */

static bool is_replaced(const struct judge *j, const struct node *node, uint32_t slot, int index)
{
    FOR_FROZEN_AT (frozen, j->thaw, node)
        if (frozen->slot == slot && frozen->index == index)
            return true;
    return false;
}

/* A bound near either end, counted from that end, is the same at any length. */
static bool is_anchored(struct dim bound, int64_t length)
{
    return !dim_is_const(bound) || bound.constant >= FAR_END || bound.constant <= -FAR_END ||
           (bound.constant < 0 && bound.constant > -length) || bound.constant == 0 ||
           (bound.constant == 1 && length > 2);
}

static bool has_unsure_padding(const struct spot *spot, int axis)
{
    int rank = spot_input(spot, 0)->rank, skipped = node_is(spot->node, "Pad") ? 0 : 2;
    struct numbers pads;

    spot_numbers(spot, skipped ? UINT32_MAX : 1, "pads", &pads);
    if (axis < skipped || !pads.count)
        return false;
    if (pads.count != 2 * (rank - skipped))
        return true;

    /* Padding up to a multiple of something goes at the end. */
    struct dim before = pads.items[axis - skipped], after = pads.items[rank + axis - 2 * skipped];
    return dim_is_const(after) && after.constant && !dim_same(before, after);
}

static bool divides_by(const struct spot *spot, int64_t length)
{
    const struct value *sum = node_output(spot->node, 0);

    for (uint32_t i = 0; sum && i < sum->n_uses; i++) {
        const struct spot reader = {.inference = spot->inference, .node = sum->uses[i].node};
        size_t count = 0;
        const double *other =
            fact_reals(spot->inference->arena, spot_input(&reader, !sum->uses[i].slot), &count);

        if (count == 1 && (*other == (double)length || fabs(*other * (double)length - 1) < 1e-3))
            return true;
    }
    return false;
}

static const char *doubt_along(const struct judge *j, const struct spot *spot, int axis,
                               int64_t length)
{
    const struct node *node = spot->node;
    int own = axis_at_rank(dim_const(spot_attr_int(spot, "axis", node_is(node, "TopK") ? -1 : 0)),
                           spot_input(spot, 0)->rank);
    int64_t window = spot_attr_at(spot, "kernel_shape", axis - 2, 0);
    struct dim least, greatest;
    struct slicing cut;

    if (node_is(node, "Slice") && spot_slicing(spot, axis, &cut) == 1)
        return is_anchored(cut.start, length) &&
                       (is_anchored(cut.end, length) || is_replaced(j, node, 2, cut.index))
                   ? NULL
                   : "a bound";
    if ((node_is(node, "Gather") || node_is(node, "TopK")) && own == axis) {
        fact_extremes(j->pool, spot_input(spot, 1), &least, &greatest);
        if (node_is(node, "TopK"))
            return dim_is(greatest, length) ? "k" : NULL;
        return (dim_is_const(greatest) && greatest.constant > 0) ||
                       (fact_tensor(spot_input(spot, 1)) && !dim_is_const(greatest))
                   ? "an index"
                   : NULL;
    }
    if (node_is(node, "Resize") && axis < spot_output(spot, 0)->rank)
        return dim_is_const(spot_output(spot, 0)->dims[axis]) ? "a size" : NULL;
    if (node_is(node, "ReduceSum") &&
        !fact_mentions(j->pool, spot_output(spot, 0),
                       (size_t)MAX(size_symbol(j->pool, spot_input(spot, 0)->dims[axis]), 0)))
        return divides_by(spot, length) ? "the number that its sum is divided by" : NULL;
    /* An adaptive pool is exported with the window that suits the traced size. */
    if (window && node_has(node, OP_POOLING) && !is_replaced(j, node, 0, axis) &&
        (window == length || (window != 2 && window == spot_attr_at(spot, "strides", axis - 2, 1) &&
                              length % window == 0)))
        return "the window";
    if (node_is(node, "Pad") || node_has(node, OP_CONVOLUTION | OP_POOLING))
        return has_unsure_padding(spot, axis) ? "the padding" : NULL;
    if (node_is(node, "ScatterND") || node_is(node, "GatherND"))
        return fact_tensor(spot_input(spot, 1)) ? "an index" : NULL;
    return NULL;
}

/* A size that was made from nothing, has met no dynamic one, and equals a traced one. */
static void judge_made_sizes(struct judge *j, const struct spot *spot)
{
    const struct fact *data = spot_input(spot, 0), *made = spot_output(spot, 0);
    bool has_data = !node_is(spot->node, "ConstantOfShape");

    for (int i = 1; i <= made->rank && (made->rank > 1 || !made->contents); i++) {
        struct dim size = made->dims[made->rank - i];

        if (!dim_is_const(size) || size.constant < 2 ||
            (has_data && i <= data->rank && !dim_is(data->dims[data->rank - i], 1)))
            continue;
        for (size_t symbol = 0; symbol < j->thaw->example.count; symbol++)
            if (j->opened[symbol] && j->thaw->example.values[symbol] == size.constant &&
                !fact_mentions(j->pool, made, symbol))
                object(j, spot->node,
                       "the graph does not show whether its %" PRId64 " stands for %s",
                       size.constant, label_of(j, symbol));
    }
}

static void judge_numbers(struct judge *j, const struct spot *spot)
{
    const struct node *node = spot->node;
    const struct fact *data = spot_input(spot, 0);
    int64_t length;

    if (node_is(node, "Expand") || node_is(node, "Tile") || node_is(node, "ConstantOfShape"))
        judge_made_sizes(j, spot);
    for (int i = 0; i < data->rank; i++) {
        struct dim size = data->dims[i];

        if (!mentions_any(j, size, j->opened) ||
            !example_value(&j->thaw->example, j->pool, size, &length))
            continue;

        const char *doubt = doubt_along(j, spot, i, length);
        if (doubt)
            object(j, node, "the graph does not show whether %s on axis %d follows from %s", doubt,
                   i, dim_text(j->pool, size));
        /* What is stored for a length of 1 broadcasts, so nothing gives it away. */
        if (length == 1 && !mentions_any(j, size, j->is_batch))
            object(j, node,
                   "%s was 1 when it was traced, which hides the sizes that follow from it",
                   dim_text(j->pool, size));
    }
}

static void survey_symbols(struct judge *j)
{
    const struct thaw *thaw = j->thaw;

    for (size_t symbol = 0; symbol < thaw->example.count; symbol++) {
        j->is_thawed[symbol] = j->opened && j->opened[symbol];
        for (size_t i = 0; i < thaw->count; i++)
            j->is_thawed[symbol] |= frozen_is_mendable(&thaw->items[i]) &&
                                    dim_mentions(j->pool, thaw->items[i].size, symbol);
        j->is_batch[symbol] =
            symbol_names_batch(j->pool, symbol) ||
            (thaw->example.values[symbol] == 1 && symbol_leads_input(thaw->inference, symbol, 1));
    }
}

struct obstacle thaw_obstacle(const struct thaw *thaw, const bool *opened)
{
    const struct inference *inference = thaw->inference;
    const struct finding *failure = inference_first_failure(inference);
    struct judge j = {.thaw = thaw,
                      .arena = inference->arena,
                      .pool = inference->pool,
                      .opened = opened,
                      .is_thawed = NEW_ARRAY(inference->arena, bool, thaw->example.count),
                      .is_batch = NEW_ARRAY(inference->arena, bool, thaw->example.count)};

    survey_symbols(&j);
    for (size_t i = 0; i < thaw->count; i++)
        judge_frozen(&j, &thaw->items[i]);
    if (failure)
        object(&j, failure->node, "it would fail: %s", failure->message);
    if (inference->incomplete_at)
        object(&j, inference->incomplete_at, "what it asks of the sizes is not known");
    if (!thaw->is_settled)
        object(&j, NULL, "each stored size that is replaced uncovers another");
    for (uint32_t i = 0; opened && i < inference->model->n_graphs; i++)
        for (uint32_t k = 0; k < inference->model->graphs[i]->n_nodes; k++)
            if (inference->model->graphs[i]->order[k]->is_live)
                judge_numbers(&j, &(struct spot){.inference = inference,
                                                 .node = inference->model->graphs[i]->order[k]});
    for (size_t symbol = 0; symbol < thaw->example.count && !j.found.reason; symbol++) {
        if (j.is_thawed[symbol])
            judge_conditions(&j, symbol);
        if (j.is_thawed[symbol] && j.is_batch[symbol])
            judge_samples(&j, symbol);
    }
    return j.found;
}
