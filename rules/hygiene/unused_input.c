#include "fix/repairs.h"
#include "lint/rule.h"
#include "model/unused.h"
#include "rules/common/declarations.h"

static void check_model(struct lint *lint)
{
    const struct graph *graph = lint->model->graph;

    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        const struct declaration *input = &graph->inputs[i];

        if (input->name->length && value_is_unread(input->value) &&
            !value_is_stored(input->value) && !lint->model->has_broken_links)
            lint_report(lint, at_declaration(graph, input), "input '%s' is never read",
                        input->name->text);
    }
}

const struct rule rule_unused_input = {
    .name = "unused-input",
    .severity = SEVERITY_WARNING,
    .summary = "Nothing reads an input of the main graph.",
    .why = "Callers must still feed it, and may believe that it affects the result.",
    .help =
        "Remove the input. If it should matter, the export probably traced a path that ignores it.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[2] x, float[2] mask) => (float[2] y) {\n"
               "    y = Relu(x)\n"
               "}\n",
    .check_model = check_model,
    .repair = &repair_unused_input,
};
