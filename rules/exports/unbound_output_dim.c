#include "lint/flow.h"

/* Exporters make up names such as Addy_dim_1 and unk__3 for sizes that they could not work out. */
static bool names_input_axis(const char *name)
{
    if (strstr(name, "_dim_"))
        return false;
    return label_names_batch(name) ||
           word_index(WORDS("seq", "seq_len", "sequence", "sequence_length", "length", "time",
                            "frames", "height", "width"),
                      name) >= 0;
}

static const struct declaration *fixed_input(const struct graph *graph, int axis, int64_t size)
{
    for (const struct declaration *input = graph->inputs;
         input && input < graph->inputs + graph->n_inputs; input++)
        if (input_must_be_fed(input) && input->type && axis < input->type->rank &&
            declared_is_fixed(&input->type->dims[axis]) && input->type->dims[axis].value == size)
            return input;
    return NULL;
}

static bool check_axis(struct lint *lint, const struct declaration *output, int axis)
{
    const struct name *name = output->type->dims[axis].param;

    if (!names_input_axis(name->text))
        return false;

    const struct inference *plain = lint_plain_inference(lint);
    const struct fact *fact = inference_fact(plain, output->value);
    if (fact->rank != output->type->rank || !dim_is_const(fact->dims[axis]) ||
        symbol_named(plain, name) >= 0)
        return false;

    const struct declaration *input =
        fixed_input(lint->model->graph, axis, fact->dims[axis].constant);
    if (!input)
        return false;

    struct finding *finding = lint_report(
        lint, at_span(input->span, input->name),
        "axis %d of input '%s' is fixed at %" PRId64 ", though output '%s' names that axis '%s'",
        axis, input->name->text, fact->dims[axis].constant, output->name->text, name->text);
    finding_tensor(finding, output->name);
    finding_help(
        finding,
        "Check that the key in dynamic_axes is exactly '%s': the exporter ignores one that matches "
        "no input. `fix --input-shape` with a name for the axis makes it dynamic in the file.",
        input->name->text);
    return true;
}

static void check_model(struct lint *lint)
{
    const struct graph *graph = lint->model->graph;

    for (uint32_t i = 0; i < graph->n_outputs; i++)
        for (int axis = 0; graph->outputs[i].type && axis < graph->outputs[i].type->rank; axis++)
            if (check_axis(lint, &graph->outputs[i], axis))
                return;
}

const struct rule rule_unbound_output_dim = {
    .name = "unbound-output-dim",
    .severity = SEVERITY_WARNING,
    .summary = "An output names a dynamic dimension that no input has, and its size is fixed.",
    .why = "The axis was meant to be dynamic, and the model refuses any size but the traced one.",
    .help = "Make the input's axis dynamic too.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[1,4] x) => (float[batch,4] y) {\n"
               "  y = Relu(x)\n"
               "}\n",
    .check_model = check_model,
};
