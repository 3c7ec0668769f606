#include "fix/repairs.h"
#include "lint/rule.h"
#include "model/unused.h"
#include "rules/common/group.h"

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
        finding_tensor(finding, node_output_name(last, 0));
}

static void report_chains(struct lint *lint, const struct graph *graph, const struct chain *chains)
{
    struct group constants = {0};

    for (uint32_t i = 0; i < graph->n_nodes; i++) {
        const struct node *node = graph->nodes[i];

        if (is_unread_constant(node))
            group_add(&constants, at_value(node->outputs[0]));
        else if (chains[i].length && node->op->type->length) /* Else malformed-node. */
            report(lint, node, chains[i].length);
    }
    if (constants.count == 1)
        report(lint, constants.place.node, 1);
    else if (constants.count)
        group_attach(lint_report(lint, constants.place, "constants %s are never read",
                                 group_text(lint->arena, &constants)),
                     &constants)
            ->help = "Remove their Constant nodes.";
}

static void check_graph(struct lint *lint, const struct graph *graph)
{
    struct chain *chains = NULL;

    if (!graph->has_dead_nodes || lint->model->has_broken_links)
        return;
    for (uint32_t i = graph->n_nodes; i--;) {
        const struct node *node = graph->order[i];

        if (!is_dead_node(node))
            continue;
        if (!chains)
            chains = NEW_ARRAY(lint->arena, struct chain, graph->n_nodes);

        const struct node *last = chain_end(node, chains);
        chains[node->index].last = last;
        if (last)
            chains[last->index].length++;
    }
    if (chains)
        report_chains(lint, graph, chains);
}

const struct rule rule_dead_node = {
    .name = "dead-node",
    .severity = SEVERITY_WARNING,
    .summary = "A node's results reach no output of its graph.",
    .why = "Runtimes may still compute it, and converters must still support it. It can also be an "
           "output that was forgotten.",
    .help =
        "If its result is wanted, connect it or list it among the outputs. Otherwise remove it.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    y = Relu(x)\n"
               "    spare = Neg(x)\n"
               "}\n",
    .check_graph = check_graph,
    .repair = &repair_dead_node,
};
