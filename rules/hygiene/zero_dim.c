#include "fix/repairs.h"
#include "rules/common/declarations.h"

static void check_output(struct lint *lint, const struct declaration *output)
{
    const struct type *type = output->type;
    const struct fact *fact = lint_fact(lint, output->value);

    for (int axis = 0; type && type->rank == fact->rank && axis < fact->rank; axis++) {
        if (!type->dims[axis].has_value || type->dims[axis].value || fact->is_tainted ||
            !dim_is(dim_lt(lint->pool, dim_const(0), fact->dims[axis]), 1))
            continue;
        lint_report(lint, at_declaration(lint->model->graph, output),
                    "output '%s' is declared %s, but is %s", output->name->text,
                    type_text(lint->arena, type), fact_text(lint->arena, lint->pool, fact));
        return;
    }
}

static void check_model(struct lint *lint)
{
    const struct graph *graph = lint->model->graph;

    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        const struct declaration *input = &graph->inputs[i];

        if (declares_zero_size(input))
            lint_report(lint, at_declaration(graph, input),
                        "input '%s' is declared %s, so only an empty tensor fits it",
                        input->name->text, type_text(lint->arena, input->type));
    }
    for (uint32_t i = 0; i < graph->n_outputs; i++)
        check_output(lint, &graph->outputs[i]);
}

const struct rule rule_zero_dim = {
    .name = "zero-dim",
    .severity = SEVERITY_WARNING,
    .summary = "A graph input declares a size of 0, or an output that is not empty does.",
    .why =
        "0 is a fixed size like any other. It is often written by a tool that meant \"unknown\".",
    .help =
        "If the size is meant to be free, replace the 0 with a name (dim_param) such as \"batch\".",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[0,3] x) => (float[0,3] y) {\n"
               "    y = Relu(x)\n"
               "}\n",
    .check_model = check_model,
    .repair = &repair_zero_dim,
};
