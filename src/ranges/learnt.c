#include "ranges/learnt.h"

static bool holds_weights(const struct inference *inference, const struct node *node)
{
    const int64_t fewest = 16;

    for (uint32_t i = 0; i < node->n_inputs; i++) {
        const struct tensor *tensor = fact_tensor(inference_fact(inference, node->inputs[i]));
        int long_axes = 0;

        for (int axis = 0; tensor && axis < tensor->rank; axis++)
            long_axes += tensor->dims[axis] > 1;
        if (long_axes > 1 && tensor->count >= fewest && dtype_is_float(tensor->dtype))
            return true;
    }
    return false;
}

/* What enters a subgraph or a function, or leaves one, is taken for learnt. */
static void find_learnt(const struct inference *inference, bool *learnt, const struct graph *graph)
{
    for (uint32_t i = 0; graph->id && i < graph->n_inputs; i++)
        if (graph->inputs[i].value)
            learnt[graph->inputs[i].value->id] = true;
    for (uint32_t i = 0; i < graph->n_nodes; i++) {
        const struct node *node = graph->order[i];
        bool is_learnt = node->op->status != NODE_OPERATOR || node_has_subgraph(node) ||
                         ((node_is_layer(node) || node_has(node, OP_LOOKUP | OP_KEEPS)) &&
                          holds_weights(inference, node));

        for (uint32_t j = 0; j < node->n_inputs; j++)
            is_learnt |=
                node->inputs[j] && learnt[node->inputs[j]->id] && !(node_has(node, OP_CAST) && j);
        for (uint32_t j = 0; j < node->n_outputs; j++)
            if (node->outputs[j])
                learnt[node->outputs[j]->id] =
                    is_learnt && dtype_is_float(inference_fact(inference, node->outputs[j])->dtype);
    }
}

const bool *learnt_values(const struct inference *inference)
{
    const struct model *model = inference->model;
    bool *learnt = NEW_ARRAY(model->arena, bool, model->n_values);

    for (uint32_t i = 0; i < model->n_graphs; i++)
        find_learnt(inference, learnt, model->graphs[i]);
    return learnt;
}
