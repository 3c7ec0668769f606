#include "model/unused.h"
#include "rules/common/links.h"

/* The dead nodes that lead to one last node. */
struct chain {
    const struct node *last;
    uint32_t length; /* Kept at the last node. */
};

/* Every reader of a dead node is dead too. NULL for what only feeds a cycle. */
static const struct node *chain_end(const struct node *node, const struct chain *chains)
{
    for (uint32_t slot = 0; slot < node->n_outputs; slot++) {
        const struct value *value = node->outputs[slot];

        if (!value || !value->n_uses)
            continue;

        const struct node *reader = enclosing_node(node->graph, value->uses[0].node);
        return reader ? chains[reader->index].last : NULL;
    }
    return node;
}

static void report(struct lint *lint, const struct node *last, uint32_t length)
{
    const char *label = node_label(lint->arena, last);
    const char *graph = scope_label(lint->arena, last->graph);
    struct finding *finding =
        length == 1
            ? lint_report(lint, at_node(last), "%s reaches no output of %s", label, graph)
            : lint_report(lint, at_node(last), "%s and %u node%s before it reach no output of %s",
                          label, length - 1, plural(length - 1), graph);

    if (last->n_outputs)
        finding_tensor(finding, last->output_names[0]);
}

static void check_graph(struct lint *lint, const struct graph *graph)
{
    struct chain *chains = NULL;

    for (uint32_t i = graph->n_nodes; i--;) {
        const struct node *node = graph->order[i];

        if (!is_dead_node(node))
            continue;
        if (lint_has_broken_links(lint))
            return;
        if (!chains)
            chains = NEW_ARRAY(lint->arena, struct chain, graph->n_nodes);

        const struct node *last = chain_end(node, chains);
        chains[node->index].last = last;
        if (last)
            chains[last->index].length++;
    }
    for (uint32_t i = 0; chains && i < graph->n_nodes; i++)
        if (chains[i].length && graph->nodes[i]->op_type->length) /* Else malformed-node. */
            report(lint, graph->nodes[i], chains[i].length);
}

const struct rule rule_dead_node = {
    .name = "dead-node",
    .severity = SEVERITY_WARNING,
    .summary = "A node's results reach no output of its graph.",
    .why = "Runtimes may still compute it, and converters must still support it. It can also be an "
           "output that was forgotten.",
    .help = "Remove it, or list its result among the outputs.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    y = Relu(x)\n"
               "    spare = Neg(x)\n"
               "}\n",
    .check_graph = check_graph,
};
