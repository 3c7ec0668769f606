#include "targets/folding.h"

enum truth is_constant(const struct value *value)
{
    bool is_parameter = value->extra->input && value->graph->function && !value->graph->owner;

    if (value->is_undefined || value->is_ambiguous || is_parameter)
        return TRUTH_UNDECIDED;
    return truth_of(value_is_stored(value) ||
                    (value->producer && node_is(value->producer, "Constant")));
}

enum truth is_static(const struct inference *inference, const struct value *value, int first_axis)
{
    const struct fact *fact = inference_fact(inference, value);
    enum truth truth = fact->rank < 0 ? TRUTH_UNDECIDED : TRUTH_YES;

    for (int axis = first_axis; axis < fact->rank; axis++) {
        if (dim_is_const(fact->dims[axis]))
            continue;
        /* Any other symbol may only stand for a size that inference could not work out. */
        if (dim_depends_on(inference->pool, fact->dims[axis], SYMBOL_INPUT))
            return TRUTH_NO;
        truth = TRUTH_UNDECIDED;
    }
    return truth;
}

/* Two bits for each basis, spelt so that `&` is the conjunction. */
static uint8_t bases_of(enum truth nothing, enum truth fixed_shapes, enum truth shapes)
{
    return (uint8_t)(((1 << nothing) - 1) | ((1 << fixed_shapes) - 1) << 2 |
                     ((1 << shapes) - 1) << 4);
}

static uint8_t same_for_each_basis(enum truth truth)
{
    return bases_of(truth, truth, truth);
}

enum truth follows_from(uint8_t bases, enum basis basis)
{
    return (enum truth)((bases >> 2 * basis & 1) + (bases >> (2 * basis + 1) & 1));
}

static uint8_t bases_of_result(const struct inference *inference, const struct node *node,
                               const uint8_t *bases)
{
    uint8_t result = UINT8_MAX;

    if (node->op->status != NODE_OPERATOR || node->is_misfit || node->in_cycle ||
        node_has_subgraph(node))
        result = same_for_each_basis(TRUTH_UNDECIDED);
    else if (node_has(node, OP_READS_SHAPE))
        return bases_of(follows_from(bases[node->inputs[0]->id], BASIS_NOTHING),
                        is_static(inference, node->inputs[0], 0), TRUTH_YES);
    else if (node_has(node, OP_RANDOM))
        return same_for_each_basis(TRUTH_NO);
    for (uint32_t slot = 0; slot < node->n_inputs; slot++)
        if (node->inputs[slot])
            result &= bases[node->inputs[slot]->id];
    return result;
}

const uint8_t *find_bases(const struct inference *inference)
{
    const struct model *model = inference->model;
    uint8_t *bases = NEW_ARRAY(inference->arena, uint8_t, model->n_values);

    for (uint32_t g = 0; g < model->n_graphs; g++) {
        const struct graph *graph = model->graphs[g];

        for (uint32_t i = 0; i < graph->n_values; i++)
            if (!graph->values[i]->producer)
                bases[graph->values[i]->id] = same_for_each_basis(is_constant(graph->values[i]));
        for (uint32_t i = 0; i < graph->n_nodes; i++) {
            const struct node *node = graph->order[i];
            uint8_t result = bases_of_result(inference, node, bases);

            for (uint32_t slot = 0; slot < node->n_outputs; slot++)
                if (node->outputs[slot])
                    bases[node->outputs[slot]->id] = result;
        }
    }
    return bases;
}

bool is_only_a_slice_bound(const struct value *value)
{
    for (uint32_t i = 0; i < value->n_uses; i++)
        if (!node_is(value->uses[i].node, "Slice") || value->uses[i].slot < 1 ||
            value->uses[i].slot > 2)
            return false;
    return value->n_uses && !value->is_returned;
}
