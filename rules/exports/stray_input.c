#include "lint/rule.h"

/* PyTorch names what the user did not: "onnx::Neg_1", or a bare number. */
static bool is_made_up(const struct name *name)
{
    return starts_with(name->text, "onnx::") ||
           (name->length && !name->text[strspn(name->text, "0123456789")]);
}

static void check_model(struct lint *lint)
{
    const struct graph *graph = lint->model->graph;

    /* input_names covers the first arguments. Without it, any input has such a name. */
    if (!graph->n_inputs || is_made_up(graph->inputs->name))
        return;
    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        const struct declaration *input = &graph->inputs[i];

        if (!input_must_be_fed(input) || !input->type || input->type->rank != 0 ||
            !input->value->n_uses || !is_made_up(input->name))
            continue;

        struct finding *finding = lint_report(
            lint, at_span(input->span, input->name),
            "the scalar '%s' is a required input, with a name that the exporter made up",
            input->name->text);
        finding_note(finding, "%s reads it", node_label(lint->arena, input->value->uses->node));
    }
}

const struct rule rule_stray_input = {
    .name = "stray-input",
    .severity = SEVERITY_WARNING,
    .summary = "A Python number that was passed to forward became an input.",
    .why = "Callers do not know of it, and the runtime refuses to run without it.",
    .help = "Export a wrapper whose forward takes only the tensors and passes the number itself. "
            "If callers are meant to feed it, list it in input_names.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[4] x, float \"onnx::Mul_1\") => (float[4] y) {\n"
               "  y = Mul(x, \"onnx::Mul_1\")\n"
               "}\n",
    .check_model = check_model,
};
