#include "fix/repairs.h"
#include "rules/common/group.h"
#include "rules/common/links.h"

/* The first node that reads the value before it is made, or NULL. No order would mend a cycle. */
static const struct node *early_reader(const struct value *value)
{
    const struct node *producer = value->producer;

    for (uint32_t i = 0; producer && !value->is_ambiguous && i < value->n_uses; i++) {
        const struct node *reader = enclosing_node(value->graph, value->uses[i].node);

        if (reader && reader->index < producer->index && !(reader->in_cycle && producer->in_cycle))
            return value->uses[i].node;
    }
    return NULL;
}

static void check_graph(struct lint *lint, const struct graph *graph)
{
    struct group early = {0};
    const struct node *producer = NULL;

    for (uint32_t i = 0; !graph->is_sorted && i < graph->n_values; i++) {
        const struct value *value = graph->values[i];
        const struct node *reader = early_reader(value);

        if (!reader)
            continue;
        if (!producer)
            producer = value->producer;
        group_add(&early,
                  (struct place){.node = reader, .tensor = value->name, .span = reader->span});
    }
    if (!producer)
        return;

    struct finding *finding =
        lint_report(lint, early.place, "%s reads '%s' before %s makes it",
                    node_label(lint->arena, early.place.node), early.place.tensor->text,
                    node_label(lint->arena, producer));
    finding_note(finding, "the reader comes at position %u of %s, the producer at %u",
                 enclosing_node(graph, early.place.node)->index, scope_label(lint->arena, graph),
                 producer->index);
    if (early.count > 1)
        finding_note(finding, "%zu values are read too early: %s", early.count,
                     group_text(lint->arena, &early));
    group_attach(finding, &early);
}

const struct rule rule_topological_order = {
    .name = "topological-order",
    .severity = SEVERITY_ERROR,
    .summary = "A value is read before the node that makes it.",
    .why = "ONNX wants nodes in an order in which they can run. ONNX Runtime sorts them itself, "
           "but onnx.checker and most converters refuse the model.",
    .help = "Sort the nodes. ONNX Runtime tolerates this order; onnx.checker and most converters "
            "do not.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    y = Relu(t)\n"
               "    t = Neg(x)\n"
               "}\n",
    .check_graph = check_graph,
    .repair = &repair_topological_order,
};
