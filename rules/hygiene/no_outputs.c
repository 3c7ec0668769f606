#include "lint/rule.h"

static void check_model(struct lint *lint)
{
    const struct graph *graph = lint->model->graph;

    if (!graph->n_outputs)
        lint_report(lint, at_span(graph->span, NULL), "the graph has %u node%s and no outputs",
                    graph->n_nodes, plural(graph->n_nodes));
}

const struct rule rule_no_outputs = {
    .name = "no-outputs",
    .severity = SEVERITY_WARNING,
    .summary = "The main graph has no outputs.",
    .why = "Running it yields nothing, and optimisers remove every node.",
    .help = "List the results among the graph outputs.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[2] x) => () {\n"
               "    y = Relu(x)\n"
               "}\n",
    .check_model = check_model,
};
