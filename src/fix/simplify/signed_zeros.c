/* Where -0 and 0 lead to different numbers: 1 / -0 is minus infinity. */
#include "fix/simplify/simplifier.h"
#include "format/payload.h"

/* A stored tensor of one real number, or `otherwise`. */
static double scalar_or(struct simplifier *s, const struct value *value, double otherwise)
{
    const struct tensor *tensor = stored_tensor(s, value);
    const double *number = tensor && tensor->count == 1 ? payload_reals(s->arena, tensor, 1) : NULL;

    return number ? *number : otherwise;
}

static bool shows_sign(struct simplifier *s, const struct node *node, uint32_t slot)
{
    if (node->op->status != NODE_OPERATOR || node_has_subgraph(node))
        return true;
    if (node_is(node, "Pow"))
        return slot == 0 && scalar_or(s, node_input(node, 1), -1) < 0;
    if (node_has(node, OP_CAST))
        return fact_of(s, node_output(node, 0))->dtype == DTYPE_STRING;
    return node_is(node, "Div") ? slot == 1
                                : node_is(node, "Reciprocal") || node_is(node, "BitCast");
}

/* Any other operator is taken to pass the sign on. */
static bool loses_sign(struct simplifier *s, const struct node *node)
{
    if (node_is(node, "Add") || node_is(node, "Sub"))
        return scalar_or(s, node_input(node, 0), 0) != 0 ||
               scalar_or(s, node_input(node, 1), 0) != 0;
    return node_has(node, OP_COMPARISON | OP_READS_SHAPE | OP_SOFTMAX) || node_is(node, "Abs") ||
           node_is(node, "Exp") || node_is(node, "Sigmoid");
}

static void mark_graph(struct simplifier *s, const struct graph *graph, bool *matters)
{
    /* What a subgraph returns is not followed further. */
    for (uint32_t i = 0; graph != s->fixer->model->graph && i < graph->n_outputs; i++)
        if (graph->outputs[i].value)
            matters[graph->outputs[i].value->id] = true;
    for (uint32_t i = graph->n_nodes; i--;) {
        const struct node *node = graph->order[i];
        bool passes_on = false;

        for (uint32_t k = 0; k < node->n_outputs; k++)
            passes_on |= node->outputs[k] && matters[node->outputs[k]->id];
        passes_on = passes_on && !loses_sign(s, node);
        for (uint32_t k = 0; k < node->n_inputs; k++)
            if (node->inputs[k] && (passes_on || shows_sign(s, node, k)))
                matters[node->inputs[k]->id] = true;
    }
}

bool sign_of_zero_matters(struct simplifier *s, const struct value *value)
{
    const struct model *model = s->fixer->model;

    if (!dtype_is_float(fact_of(s, value)->dtype))
        return false;
    if (!s->signed_zeros) {
        bool *matters = NEW_ARRAY(s->arena, bool, model->n_values);

        /* A subgraph comes after the graph whose values it reads. */
        for (uint32_t i = model->n_graphs; i--;)
            mark_graph(s, model->graphs[i], matters);
        s->signed_zeros = matters;
    }
    return edit_is_new(s->edit, value) || s->signed_zeros[value->id];
}
