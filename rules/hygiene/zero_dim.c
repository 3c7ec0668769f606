#include "model/unused.h"
#include "rules/common/declarations.h"

static void check_input(struct lint *lint, const struct declaration *input)
{
    if (!input->type || !input->value || value_is_stored(input->value))
        return;
    for (int axis = 0; axis < input->type->rank; axis++) {
        if (input->type->dims[axis].has_value && !input->type->dims[axis].value) {
            lint_report(lint, at_declaration(lint->model->graph, input),
                        "input '%s' is declared %s, so only an empty tensor fits it",
                        input->name->text, type_text(lint->arena, input->type));
            return;
        }
    }
}

static void check_model(struct lint *lint)
{
    for (uint32_t i = 0; i < lint->model->graph->n_inputs; i++)
        check_input(lint, &lint->model->graph->inputs[i]);
}

const struct rule rule_zero_dim = {
    .name = "zero-dim",
    .severity = SEVERITY_WARNING,
    .summary = "A graph input declares a size of 0.",
    .why =
        "0 is a fixed size like any other. It is often written by a tool that meant \"unknown\".",
    .help =
        "If the size is meant to be free, replace the 0 with a name (dim_param) such as \"batch\".",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[0,3] x) => (float[0,3] y) {\n"
               "    y = Relu(x)\n"
               "}\n",
    .check_model = check_model,
};
