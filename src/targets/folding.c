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

static enum truth folds(const struct inference *inference, const struct node *node,
                        const uint8_t *foldable, bool takes_any_shape)
{
    enum truth truth = TRUTH_YES;

    if (node->op->status != NODE_OPERATOR || node->is_misfit || node->in_cycle ||
        node_has_subgraph(node))
        truth = TRUTH_UNDECIDED;
    else if (node_has(node, OP_READS_SHAPE))
        return takes_any_shape ? TRUTH_YES : is_static(inference, node->inputs[0], 0);
    else if (node_has(node, OP_RANDOM))
        return TRUTH_NO;
    for (uint32_t slot = 0; slot < node->n_inputs; slot++)
        if (node->inputs[slot])
            truth = MIN(truth, (enum truth)foldable[node->inputs[slot]->id]);
    return truth;
}

const uint8_t *find_foldable_values(const struct inference *inference, bool takes_any_shape)
{
    const struct model *model = inference->model;
    uint8_t *foldable = NEW_ARRAY(inference->arena, uint8_t, model->n_values);

    for (uint32_t g = 0; g < model->n_graphs; g++) {
        const struct graph *graph = model->graphs[g];

        for (uint32_t i = 0; i < graph->n_values; i++)
            if (!graph->values[i]->producer)
                foldable[graph->values[i]->id] = (uint8_t)is_constant(graph->values[i]);
        for (uint32_t i = 0; i < graph->n_nodes; i++) {
            const struct node *node = graph->order[i];
            enum truth truth = folds(inference, node, foldable, takes_any_shape);

            for (uint32_t slot = 0; slot < node->n_outputs; slot++)
                if (node->outputs[slot])
                    foldable[node->outputs[slot]->id] = (uint8_t)truth;
        }
    }
    return foldable;
}

bool is_only_a_slice_bound(const struct value *value)
{
    for (uint32_t i = 0; i < value->n_uses; i++)
        if (!node_is(value->uses[i].node, "Slice") || value->uses[i].slot < 1 ||
            value->uses[i].slot > 2)
            return false;
    return value->n_uses && !value->is_returned;
}
