/* Global pools that were written as `avg_pool2d(x, x.shape[2:])`, and kept the traced window. */
#include "flow/thawer.h"

enum { LEAST_WINDOW = 3, MOST_DOUBLINGS = 6 };

/* Whether it is a plain pool whose window could cover its data. */
static bool may_be_global(const struct spot *spot)
{
    const struct node *node = spot->node;
    const struct fact *data = spot_input(spot, 0);
    bool is_dynamic = false;

    if (!(node_is(node, "AveragePool") || node_is(node, "MaxPool")) || node->is_misfit ||
        node_output(node, 1) || data->rank < 3 || data->rank > FLOW_RANK ||
        starts_with(attr_as_text(spot_attr(spot, "auto_pad"), ""), "SAME"))
        return false;
    for (int i = 0; i < data->rank - 2; i++) {
        int64_t window = spot_attr_at(spot, "kernel_shape", i, 0);
        struct dim size = data->dims[2 + i];

        if (spot_attr_at(spot, "pads", i, 0) || spot_attr_at(spot, "pads", data->rank - 2 + i, 0) ||
            spot_attr_at(spot, "dilations", i, 1) != 1 || window >= FAR_END ||
            !(dim_is(size, window) ||
              (window >= LEAST_WINDOW && size_symbol(spot->inference->pool, size) >= 0)))
            return false;
        is_dynamic |= !dim_is_const(size);
    }
    return is_dynamic;
}

/* Sets the sizes at which the data is that many windows long. */
static bool fit_windows(const struct spot *spot, struct example *example, int64_t count)
{
    const struct fact *data = spot_input(spot, 0);

    for (int i = 2; i < data->rank; i++)
        if (!dim_is_const(data->dims[i]) &&
            !example_learn(example, spot->inference->pool, data->dims[i],
                           count * spot_attr_at(spot, "kernel_shape", i - 2, 0)))
            return false;
    return true;
}

static bool runs_with_windows(const struct spot *spot, int64_t count)
{
    const struct inference *inference = spot->inference;
    struct example example = example_new(inference);
    int64_t holds;

    for (size_t i = 0; i < example.count; i++)
        example.values[i] = 1;
    /* Where the data cannot be that long, nothing speaks against a longer one. */
    if (!fit_windows(spot, &example, count))
        return count > 1;
    for (size_t i = 0; i < inference->n_conditions; i++)
        if (example_touches(&example, inference->pool, inference->conditions[i].holds) &&
            example_value(&example, inference->pool, inference->conditions[i].holds, &holds) &&
            !holds)
            return false;
    return true;
}

static void add_windows(struct thawer *t, const struct spot *spot, struct thaw *list)
{
    const struct fact *data = spot_input(spot, 0);

    for (int i = 2; i < data->rank; i++)
        if (!dim_is_const(data->dims[i]))
            thaw_add(t->arena, list,
                     (struct frozen){.kind = FROZEN_WINDOW,
                                     .node = spot->node,
                                     .index = i,
                                     .size = data->dims[i],
                                     .traced = spot_attr_at(spot, "kernel_shape", i - 2, 0)});
}

/* The model runs where one window covers the data, and with no more windows than that. */
static bool is_global(const struct spot *spot)
{
    if (!may_be_global(spot))
        return false;
    for (int i = MOST_DOUBLINGS; i > 0; i--)
        if (runs_with_windows(spot, 1 << i))
            return false;
    return runs_with_windows(spot, 1);
}

void find_global_windows(struct thawer *t)
{
    for (const char *const *op = WORDS("AveragePool", "MaxPool"); *op; op++) {
        for (const struct node *node = model_nodes_of(t->plain->model, *op); node;
             node = node->next_of_op) {
            const struct spot spot = {.inference = t->plain, .node = node};

            if (!t->is_static && is_global(&spot) && fit_windows(&spot, &t->example, 1))
                add_windows(t, &spot, &t->ahead);
        }
    }
}

void check_window(struct thawer *t, const struct spot *spot)
{
    const struct fact *data = spot_input(spot, 0);
    const struct value *result = node_output(spot->node, 0);
    int64_t size;

    if (!may_be_global(spot) || !result || !result->n_uses || result->is_returned)
        return;
    for (int i = 2; i < data->rank; i++)
        if (!example_knows(&t->example, t->pool, data->dims[i]) ||
            !example_value(&t->example, t->pool, data->dims[i], &size) ||
            size != spot_attr_at(spot, "kernel_shape", i - 2, 0))
            return;
    /* Readers that drop the axes show that each is meant to be 1. */
    for (uint32_t i = 0; i < result->n_uses; i++) {
        const struct node *reader = result->uses[i].node;
        int rank = inference_fact(t->plain, node_output(reader, 0))->rank;

        if (!node_has(reader, OP_READS_SHAPE) &&
            !(node_has(reader, OP_VIEW) && rank >= 0 && rank < data->rank))
            return;
    }
    add_windows(t, spot, t->found);
}
