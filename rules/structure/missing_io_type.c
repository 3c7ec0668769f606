#include "fix/repairs.h"
#include "rules/common/declarations.h"

/* What onnx.checker finds lacking, or NULL. */
static const char *missing_part(const struct type *type)
{
    if (!type || type->kind == TYPE_UNKNOWN)
        return "type";
    if (type->kind == TYPE_TENSOR || type->kind == TYPE_SPARSE) {
        if (!type->dtype_number)
            return "element type";
        return type->rank < 0 ? "shape" : NULL;
    }
    if (type->kind == TYPE_MAP && !type->dtype_number)
        return "key type";
    return type->kind != TYPE_OPAQUE && !type->element ? "element type" : NULL;
}

static void check_declaration(struct lint *lint, const struct declaration *declaration,
                              const char *role)
{
    const char *part = missing_part(declaration->type);

    if (!part || !declaration->name->length)
        return;

    struct finding *finding = lint_report(lint, at_declaration(lint->model->graph, declaration),
                                          "%s '%s' has no %s", role, declaration->name->text, part);
    const struct fact *fact = lint_fact(lint, declaration->value);
    if (fact->dtype && fact->rank >= 0)
        finding_help(finding,
                     "Declare it as %s. ONNX Runtime may tolerate the lack; onnx.checker does not.",
                     fact_text(lint->arena, lint->pool, fact));
}

static void check_model(struct lint *lint)
{
    const struct graph *graph = lint->model->graph;

    for (uint32_t i = 0; i < graph->n_inputs; i++)
        check_declaration(lint, &graph->inputs[i], "input");
    for (uint32_t i = 0; i < graph->n_outputs; i++)
        check_declaration(lint, &graph->outputs[i], "output");
}

const struct rule rule_missing_io_type = {
    .name = "missing-io-type",
    .severity = SEVERITY_ERROR,
    .summary = "An input or output of the main graph lacks its type or shape.",
    .why = "The specification requires both, and onnx.checker refuses the model.",
    .help = "Declare its element type and rank; each size may be a name. ONNX Runtime tolerates a "
            "missing shape; onnx.checker does not.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[2] x) => (float[] y) {\n"
               "    y = Relu(x)\n"
               "}\n",
    .check_model = check_model,
    .repair = &repair_missing_io_type,
};
