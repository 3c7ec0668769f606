#include "flow/reach.h"

#include "flow/tour.h"

struct reacher {
    struct tour tour;
    uint8_t *bits;
    const bool *is_cut;
};

enum { OF_SHAPES = REACH_INPUT | REACH_SHAPE };

static void visit(struct tour *tour, const struct spot *spot)
{
    struct reacher *reacher = (struct reacher *)tour;
    const struct node *node = spot->node;
    /* CastLike reads only the type of its second operand. */
    uint32_t count = node_has(node, OP_CAST) ? MIN(node->n_inputs, 1) : node->n_inputs;
    unsigned bits = 0;

    for (uint32_t i = 0; i < count; i++)
        bits |= node->inputs[i] ? reacher->bits[node->inputs[i]->id] : 0;
    if (node_has(node, OP_READS_SHAPE)) {
        /* The length of a filtered list does tell of the values. */
        const struct fact *fact = spot_input(spot, 0);
        bool is_plain = fact->rank >= 0;

        for (int i = 0; i < fact->rank && is_plain; i++)
            is_plain = dim_is_const(fact->dims[i]) ||
                       size_is_dynamic(tour->inference->pool, fact->dims[i]);
        bits = !is_plain ? bits : bits & OF_SHAPES ? REACH_SHAPE : 0;
    }
    if (node_has(node, OP_RANDOM) || node->op->status != NODE_OPERATOR)
        bits |= REACH_RANDOM;
    if (node_has(node, OP_CONVOLUTION | OP_PRODUCT | OP_RECURRENT | OP_ATTENTION))
        bits |= REACH_LAYER;
    if (reacher->is_cut && reacher->is_cut[node->id] && bits & REACH_WHOLE)
        bits = (bits & ~(unsigned)REACH_WHOLE) | REACH_CUT;
    for (uint32_t i = 0; i < node->n_outputs; i++)
        if (node->outputs[i])
            reacher->bits[node->outputs[i]->id] = (uint8_t)bits;
}

static void clear(struct tour *tour, const struct value *value)
{
    ((struct reacher *)tour)->bits[value->id] = 0;
}

static void pass(struct tour *tour, const struct value *to, const struct value *from, int shift)
{
    uint8_t *bits = ((struct reacher *)tour)->bits;

    (void)shift;
    bits[to->id] |= bits[from->id];
}

static void affect(struct tour *tour, const struct spot *spot, const struct value *to,
                   const struct value *from)
{
    (void)spot;
    pass(tour, to, from, 0);
}

const uint8_t *flow_reach_through(const struct inference *inference, size_t symbol,
                                  const bool *is_cut)
{
    const struct graph *graph = inference->model->graph;
    struct reacher reacher = {{inference, visit, clear, pass, affect},
                              NEW_ARRAY(inference->arena, uint8_t, inference->model->n_values),
                              is_cut};

    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        const struct value *input = graph->inputs[i].value;

        if (!input_must_be_fed(&graph->inputs[i]))
            continue;
        reacher.bits[input->id] = REACH_INPUT;
        if (is_cut && fact_mentions(inference->pool, inference_fact(inference, input), symbol))
            reacher.bits[input->id] |= REACH_WHOLE;
    }
    tour_run(&reacher.tour);
    return reacher.bits;
}

const uint8_t *flow_reach(const struct inference *inference)
{
    return flow_reach_through(inference, 0, NULL);
}
