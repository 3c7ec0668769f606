#include "fix/repairs.h"
#include "rules/common/group.h"
#include "rules/common/links.h"

static void check_graph(struct lint *lint, const struct graph *graph)
{
    int64_t ir_version = lint->model->ir_version;
    struct group unlisted = {0};

    for (uint32_t i = 0; ir_version >= 1 && ir_version <= 3 && i < graph->n_values; i++) {
        const struct value *value = graph->values[i];

        if (value->extra->initializer && !value->extra->input && !value->extra->redefines &&
            value->name->length)
            group_add(&unlisted, in_graph(graph, at_value(value)));
    }
    if (!unlisted.count)
        return;
    group_attach(lint_report(lint, unlisted.place,
                             "initializer%s %s must be listed as %s at IR version %" PRId64,
                             plural(unlisted.count), group_text(lint->arena, &unlisted),
                             unlisted.count == 1 ? "an input" : "inputs", ir_version),
                 &unlisted);
}

const struct rule rule_initializer_not_input = {
    .name = "initializer-not-input",
    .severity = SEVERITY_ERROR,
    .summary = "At IR version 3 or lower, an initializer is not listed as a graph input.",
    .why = "Until IR version 4 an initializer was only the default value of an input. onnx.checker "
           "refuses the model.",
    .help = "Raise ir_version to 4, or list every initializer among the inputs. ONNX Runtime "
            "tolerates the lack; onnx.checker does not.",
    .example = "<ir_version: 3, opset_import: [\"\" : 8]>\n"
               "g (float[2] x) => (float[2] y) <float[2] bias = {1, 2}> {\n"
               "    y = Add(x, bias)\n"
               "}\n",
    .check_graph = check_graph,
    .repair = &repair_initializer_not_input,
};
