#include "flow/reach.h"
#include "lint/rule.h"

static const struct declaration *first_fed(const struct graph *graph)
{
    for (uint32_t i = 0; i < graph->n_inputs; i++)
        if (input_must_be_fed(&graph->inputs[i]))
            return &graph->inputs[i];
    return NULL;
}

static void report(struct lint *lint, const struct declaration *output, bool reads_shapes)
{
    const struct graph *graph = lint->model->graph;
    struct place place = {
        .node = output->value->producer, .tensor = output->name, .span = output->span};

    if (!first_fed(graph)) {
        lint_report(lint, place, "the model has no input, so output '%s' is always the same",
                    output->name->text);
        return;
    }

    struct finding *finding =
        lint_report(lint, place, "no input's values reach output '%s'%s", output->name->text,
                    reads_shapes ? "; only shapes do" : "");
    for (uint32_t i = 0; i < graph->n_inputs && finding->n_tensors < FINDING_TENSORS; i++)
        if (input_must_be_fed(&graph->inputs[i]))
            finding_tensor(finding, graph->inputs[i].name);
}

/* Anchors, masks and sizes are rightly returned without the inputs' values. A layer's result is
 * not. */
static void check_model(struct lint *lint)
{
    const struct graph *graph = lint->model->graph;

    /* Callers may feed the inputs that have defaults. */
    if (graph->n_inputs && !first_fed(graph))
        return;

    const uint8_t *reach = flow_reach(lint->inference);
    for (uint32_t i = 0; i < graph->n_outputs; i++) {
        const struct value *value = graph->outputs[i].value;

        if (!value || lint_fact(lint, value)->is_tainted ||
            (reach[value->id] & (REACH_INPUT | REACH_RANDOM | REACH_LAYER)) != REACH_LAYER)
            continue;
        report(lint, &graph->outputs[i], reach[value->id] & REACH_SHAPE);
        return;
    }
}

const struct rule rule_constant_output = {
    .name = "constant-output",
    .severity = SEVERITY_WARNING,
    .summary = "An output is computed by the model's layers, but from no input's values.",
    .why = "The example that was traced is stored in the file, so every request gets its answer.",
    .help = "Keep the input a tensor all the way: whatever goes through .numpy(), .tolist(), "
            ".item() or torch.tensor(...) is stored as a constant. Then export again.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g () => (float[1,1] y) <float[1,2] image = {3, 4}, float[2,1] w = {1, 2}> {\n"
               "  y = MatMul(image, w)\n"
               "}\n",
    .check_model = check_model,
};
