#include "fix/repairs.h"
#include "model/unused.h"
#include "rules/common/declarations.h"
#include "rules/common/group.h"
#include "rules/common/links.h"

static void check_model(struct lint *lint)
{
    const struct graph *graph = lint->model->graph;
    struct group exposed = {0};

    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        const struct declaration *input = &graph->inputs[i];

        if (input->value && is_exposed_initializer(lint->model, input->value))
            group_add(&exposed, at_declaration(graph, input));
    }
    if (exposed.count)
        group_attach(
            lint_report(lint, exposed.place, "initializer%s %s %s", plural(exposed.count),
                        group_text(lint->arena, &exposed),
                        exposed.count == 1 ? "is also a graph input" : "are also graph inputs"),
            &exposed);
}

const struct rule rule_initializer_as_input = {
    .name = "initializer-as-input",
    .severity = SEVERITY_WARNING,
    .summary = "From IR version 4, weights are also listed as graph inputs.",
    .why = "A caller could override them, so runtimes cannot fold or fuse them.",
    .help = "Remove them from the inputs (keep_initializers_as_inputs=False in PyTorch), unless "
            "callers do override them.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[2] x, float[2] bias) => (float[2] y) <float[2] bias = {1, 2}> {\n"
               "    y = Add(x, bias)\n"
               "}\n",
    .check_model = check_model,
    .repair = &repair_initializer_as_input,
};
