/* Puts each node after those that it reads, and moves no node that need not move. */
#include "edit/state.h"

#include <stdlib.h>

/* A depth-first search. A node lies on the stack twice: to be opened, and then to be placed. */
struct sorter {
    struct edit *edit;
    const struct graph *graph;
    struct step {
        const struct node *node;
        bool is_open;
    } * stack;
    size_t depth;
};

static void push_producer(struct sorter *sorter, const struct value *value)
{
    const struct node *node =
        value && !value->is_ambiguous ? edit_producer(sorter->edit, value) : NULL;

    if (node && node->graph == sorter->graph && !node_state(sorter->edit, node)->is_placed)
        *PUSH(sorter->edit->arena, sorter->stack, sorter->depth) = (struct step){node, false};
}

static void push_reads(struct sorter *sorter, const struct node *node)
{
    FOR_GRAPHS (graph, node->attrs, node->n_attrs) {
        const struct graph_state *inner = graph_state(sorter->edit, graph);

        for (uint32_t i = inner->counts[ROLE_OUTPUT]; i-- > 0;)
            push_producer(sorter, inner->lists[ROLE_OUTPUT][i]->value);
        for (uint32_t i = inner->n_nodes; i-- > 0;)
            if (edit_now(sorter->edit, inner->nodes[i]))
                push_reads(sorter, edit_now(sorter->edit, inner->nodes[i]));
    }
    for (uint32_t slot = node->n_inputs; slot-- > 0;)
        push_producer(sorter, node->inputs[slot]);
}

/* A new node has the index of the one that it stands for. */
static int compare_positions(const void *first, const void *second)
{
    const struct node *a = *(const struct node *const *)first,
                      *b = *(const struct node *const *)second;

    if (a->index != b->index)
        return a->index < b->index ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

void sort_graph(struct edit *edit, struct graph_state *state)
{
    struct sorter sorter = {.edit = edit, .graph = state->graph};
    const struct node **order = NEW_ARRAY(edit->arena, const struct node *, state->n_nodes);
    uint32_t count = 0;

    if (state->n_nodes > state->graph->n_nodes)
        qsort(state->nodes, state->n_nodes, sizeof *state->nodes, compare_positions);
    for (uint32_t i = 0; i < state->n_nodes; i++) {
        if (edit_now(edit, state->nodes[i]))
            *PUSH(edit->arena, sorter.stack, sorter.depth) =
                (struct step){edit_now(edit, state->nodes[i]), false};
        while (sorter.depth) {
            struct step step = sorter.stack[--sorter.depth];

            if (step.is_open) {
                order[count++] = step.node;
            } else if (!node_state(edit, step.node)->is_placed) {
                node_state(edit, step.node)->is_placed = true;
                sorter.stack[sorter.depth++].is_open = true;
                push_reads(&sorter, step.node);
            }
        }
    }
    state->nodes = order;
    state->n_nodes = count;
}
