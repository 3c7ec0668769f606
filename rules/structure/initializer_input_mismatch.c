#include "fix/repairs.h"
#include "format/payload.h"
#include "rules/common/declarations.h"

static bool shape_agrees(const struct type *type, const int64_t *dims, int rank)
{
    if (type->rank >= 0 && type->rank != rank)
        return false;
    for (int axis = 0; axis < type->rank; axis++) {
        const struct declared_dim *dim = &type->dims[axis];

        if (declared_is_fixed(dim) && dims[axis] >= 0 && dim->value != dims[axis])
            return false;
    }
    return true;
}

static bool agrees(const struct type *type, const struct tensor *tensor, bool is_sparse)
{
    if (type->kind != TYPE_TENSOR && !(type->kind == TYPE_SPARSE && is_sparse))
        return type->kind == TYPE_UNKNOWN || type->kind == TYPE_OPTIONAL;
    if (type->dtype && tensor->dtype && type->dtype != tensor->dtype)
        return false;
    return shape_agrees(type, tensor->dims, tensor->rank);
}

static void check_graph(struct lint *lint, const struct graph *graph)
{
    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        const struct declaration *input = &graph->inputs[i];

        if (!input->type || !input->value || input->value->is_ambiguous)
            continue;

        const struct sparse_tensor *sparse = input->value->extra->sparse_initializer;
        const struct tensor *stored = sparse ? sparse->values : input->value->extra->initializer;
        if (!stored)
            continue;

        struct tensor tensor = {.dtype = stored->dtype,
                                .dims = sparse ? sparse->dims : stored->dims,
                                .rank = sparse ? sparse->rank : stored->rank};
        if (!agrees(input->type, &tensor, sparse))
            lint_report(lint, at_declaration(graph, input),
                        "input '%s' is declared %s, but its initializer is %s", input->name->text,
                        type_text(lint->arena, input->type),
                        tensor_type_text(lint->arena, &tensor));
    }
}

const struct rule rule_initializer_input_mismatch = {
    .name = "initializer-input-mismatch",
    .severity = SEVERITY_ERROR,
    .summary = "An initializer's type or shape contradicts the graph input of the same name.",
    .why = "The weight was edited or converted and its entry among the inputs was not. Runtimes "
           "refuse the model.",
    .help = "Correct the entry among the inputs. From IR version 4 it can simply be removed.",
    .example = "<ir_version: 3, opset_import: [\"\" : 8]>\n"
               "g (float[2] x, float[3] bias) => (float[2] y) <float[2] bias = {1, 2}> {\n"
               "    y = Add(x, bias)\n"
               "}\n",
    .check_graph = check_graph,
    .repair = &repair_initializer_input_mismatch,
};
