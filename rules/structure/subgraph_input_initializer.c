#include "model/unused.h"
#include "rules/common/declarations.h"
#include "rules/common/links.h"

static void check_graph(struct lint *lint, const struct graph *graph)
{
    if (!graph->owner || !graph->owner->op->signature || lint->model->ir_version < 4)
        return;
    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        const struct declaration *input = &graph->inputs[i];

        if (input->value && value_is_stored(input->value))
            lint_report(lint, at_declaration(graph, input),
                        "'%s' is both an input and an initializer of %s", input->name->text,
                        scope_label(lint->arena, graph));
    }
}

const struct rule rule_subgraph_input_initializer = {
    .name = "subgraph-input-initializer",
    .severity = SEVERITY_ERROR,
    .summary = "From IR version 4, a name is both an input and an initializer of a subgraph.",
    .why = "The node supplies every input of its subgraph, so the stored value would never be "
           "used. onnx's full check refuses the model.",
    .help = "If it is a constant, remove it from the inputs; otherwise remove or rename the "
            "initializer.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (int64 n, float[2] x) => (float[2] y) {\n"
               "    y = Loop(n, \"\", x) <body = b (int64 i, bool go, float[2] v) => (bool more, "
               "float[2] w)\n"
               "                                 <int64 i = {0}> {\n"
               "        more = Identity(go)\n"
               "        w = Relu(v)\n"
               "    }>\n"
               "}\n",
    .check_graph = check_graph,
};
