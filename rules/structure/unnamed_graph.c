#include "fix/repairs.h"
#include "rules/common/links.h"

static void check_graph(struct lint *lint, const struct graph *graph)
{
    bool is_function_body = graph->function && graph == graph->function->body;

    if (!graph->name->length && !is_function_body)
        lint_report(lint, in_graph(graph, at_span(graph->span, NULL)), "%s has no name",
                    scope_label(lint->arena, graph));
}

const struct rule rule_unnamed_graph = {
    .name = "unnamed-graph",
    .severity = SEVERITY_ERROR,
    .summary = "A graph or subgraph has no name.",
    .why = "The specification requires one, and onnx.checker refuses the model.",
    .help = "Give it any name. ONNX Runtime tolerates the lack; onnx.checker, and tools that call "
            "it, do not.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "\"\" (float[2] x) => (float[2] y) {\n"
               "    y = Relu(x)\n"
               "}\n",
    .check_graph = check_graph,
    .repair = &repair_unnamed_graph,
};
