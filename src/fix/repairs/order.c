/* Making each value where it is needed: before its readers, and in the graph that returns it. */
#include "fix/repairs.h"

/* The graph that makes the value too late. The reader may lie in one of its subgraphs. */
static const struct graph *unsorted_graph(const struct finding *finding)
{
    const struct node *reader = finding->node;

    for (uint32_t i = 0; reader && i < reader->n_inputs; i++)
        if (reader->inputs[i] && node_input_name(reader, i) == finding->tensors[0])
            return reader->inputs[i]->graph;
    /* The value is one that a subgraph of the reader returns. */
    while (reader && reader->graph->is_sorted)
        reader = reader->graph->owner;
    return reader ? reader->graph : NULL;
}

/* With a name defined twice, the order decides what is read. */
static enum safety can_sort(struct lint *lint, const struct finding *finding)
{
    const struct graph *graph = unsorted_graph(finding);

    (void)lint;
    for (uint32_t i = 0; graph && i < graph->n_values; i++) {
        const struct value *value = graph->values[i];

        if (value->producer && (value->producer->in_cycle || value->is_ambiguous))
            return REPAIR_NONE;
    }
    return safe_if(graph);
}

static void sort_nodes(struct fixer *fixer, const struct finding *finding)
{
    const struct graph *graph = unsorted_graph(finding);

    if (!fixer_first_visit(fixer, graph))
        return;
    edit_sort(fixer->edit, graph);
    fixer_log(fixer, "sorted the nodes of %s", scope_label(fixer->arena, graph));
}

/* Identity takes sequences from opset 14 on, and optionals from 16. */
static enum safety can_pass_through(struct lint *lint, const struct finding *finding)
{
    const struct finding_subject *subject = &finding->subject;

    if (subject->value->is_undefined || !subject->graph->owner ||
        subject->graph->owner->op->domain->length)
        return REPAIR_NONE;

    enum type_kind kind = lint_fact(lint, subject->value)->kind;
    int32_t opset = subject->graph->owner->op->opset;
    return safe_if(kind == TYPE_TENSOR || (kind == TYPE_SEQUENCE && opset >= 14) ||
                   (kind == TYPE_OPTIONAL && opset >= 16));
}

static void pass_through(struct fixer *fixer, const struct finding *finding)
{
    const struct finding_subject *subject = &finding->subject;
    const struct name *outer = subject->declaration->name;
    const struct value *inner = edit_value(fixer->edit, subject->graph, outer->text);

    edit_add(fixer->edit, subject->graph, NULL, "Identity", VALUES(subject->value), VALUES(inner));
    edit_redirect(fixer->edit, subject->declaration, inner);
    fixer_log(fixer, "passed '%s' through an Identity in %s", outer->text,
              scope_label(fixer->arena, subject->graph));
}

const struct repair repair_topological_order = {can_sort, sort_nodes, false};
const struct repair repair_undefined_output = {can_pass_through, pass_through, false};
