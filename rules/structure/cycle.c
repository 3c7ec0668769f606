#include "rules/common/links.h"

enum { STEPS_SHOWN = 8 };

/* How a walk left a node. */
struct step {
    uint32_t walk; /* From 1; 0 if no walk has come by. */
    const struct value *value;
    const struct node *next;
};

/* The reader that is first in the graph's order is on the same cycle, not on one further down. */
static struct step step_along_cycle(const struct node *node, uint32_t walk, const uint32_t *rank)
{
    struct step step = {.walk = walk};

    for (uint32_t slot = 0; slot < node->n_outputs; slot++) {
        const struct value *value = node->outputs[slot];

        for (uint32_t i = 0; value && !value->is_ambiguous && i < value->n_uses; i++) {
            const struct node *reader = enclosing_node(node->graph, value->uses[i].node);

            if (reader && reader->in_cycle &&
                (!step.next || rank[reader->index] < rank[step.next->index]))
                step = (struct step){walk, value, reader};
        }
    }
    return step;
}

static void report(struct lint *lint, const struct node *start, const struct step *steps)
{
    size_t length = 1;

    for (const struct node *node = start; steps[node->index].next != start; length++)
        node = steps[node->index].next;

    struct finding *finding = lint_report(
        lint, at_node(start), "%s depends on its own output%s", node_label(lint->arena, start),
        length > 1 ? arena_printf(lint->arena, ", in a cycle of %zu nodes", length) : "");
    const struct node *node = start;
    for (size_t i = 0; i < MIN(length, STEPS_SHOWN); i++) {
        const struct step *step = &steps[node->index];

        finding_note(finding, "%s feeds '%s' to %s", node_label(lint->arena, node),
                     step->value->name->text, node_label(lint->arena, step->next));
        finding_tensor(finding, step->value->name);
        node = step->next;
    }
    if (length > STEPS_SHOWN)
        finding_note(finding, "and so on, back to the first");
}

/* A walk that meets its own trail has found a new cycle; one that meets an older trail has not. */
static void check_graph(struct lint *lint, const struct graph *graph)
{
    if (graph->is_sorted)
        return;

    struct step *steps = NEW_ARRAY(lint->arena, struct step, graph->n_nodes);
    uint32_t *rank = NEW_ARRAY(lint->arena, uint32_t, graph->n_nodes);
    for (uint32_t i = 0; i < graph->n_nodes; i++)
        rank[graph->order[i]->index] = i;
    for (uint32_t walk = 1; walk <= graph->n_nodes; walk++) {
        const struct node *node = graph->nodes[walk - 1];

        for (; node && node->in_cycle && !steps[node->index].walk; node = steps[node->index].next)
            steps[node->index] = step_along_cycle(node, walk, rank);
        if (node && steps[node->index].walk == walk)
            report(lint, node, steps);
    }
}

const struct rule rule_cycle = {
    .name = "cycle",
    .severity = SEVERITY_ERROR,
    .summary = "Nodes depend on their own outputs.",
    .why = "No order exists in which they can run, so no runtime loads the model.",
    .help = "Reconnect one of these inputs. State that is carried from step to step belongs in a "
            "Loop or Scan.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    t = Add(x, y)\n"
               "    y = Relu(t)\n"
               "}\n",
    .check_graph = check_graph,
};
