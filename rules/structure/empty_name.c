#include "rules/common/links.h"

static void check_name(struct lint *lint, const struct graph *graph, const struct name *name,
                       struct span span, const char *what, uint32_t position)
{
    if (!name || !name->length)
        lint_report(lint, in_graph(graph, at_span(span, NULL)), "%s %u of %s has no name", what,
                    position, scope_label(lint->arena, graph));
}

static void check_graph(struct lint *lint, const struct graph *graph)
{
    for (uint32_t i = 0; i < graph->n_inputs; i++)
        check_name(lint, graph, graph->inputs[i].name, graph->inputs[i].span, "input", i);
    for (uint32_t i = 0; i < graph->n_outputs; i++)
        check_name(lint, graph, graph->outputs[i].name, graph->outputs[i].span, "output", i);
    for (uint32_t i = 0; i < graph->n_initializers; i++)
        check_name(lint, graph, graph->initializers[i]->name, graph->initializers[i]->span,
                   "initializer", i);
    for (uint32_t i = 0; i < graph->n_sparse_initializers; i++) {
        const struct sparse_tensor *sparse = graph->sparse_initializers[i];

        if (sparse->values)
            check_name(lint, graph, sparse->values->name, sparse->span, "sparse initializer", i);
    }
}

const struct rule rule_empty_name = {
    .name = "empty-name",
    .severity = SEVERITY_ERROR,
    .summary = "An input, an output or an initializer has no name.",
    .why = "The empty name stands for an omitted operand, so nothing can refer to such a value.",
    .help = "Name it as its readers do, or remove it.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[2] x, float[2] \"\") => (float[2] y) {\n"
               "    y = Relu(x)\n"
               "}\n",
    .check_graph = check_graph,
};
