#include "rules/common/odd_nodes.h"

enum { EXPERIMENTS_WITHDRAWN = 10 };

static const struct {
    const char *op_type, *standard;
} experiments[] = {
    {"Affine", "Mul and Add"},
    {"Crop", "Slice"},
    {"DynamicSlice", "Slice"},
    {"GRUUnit", "GRU"},
    {"GivenTensorFill", "Constant"},
    {"ImageScaler", "Mul and Add"},
    {"ParametricSoftplus", "Softplus and Mul"},
    {"Scale", "Mul"},
    {"ScaledTanh", "Tanh and Mul"},
};

static void report(struct lint *lint, const struct node *node, size_t count)
{
    struct finding *finding =
        lint_report(lint, at_node(node), "%s is in the default domain, but ONNX does not define it",
                    node->op->type->text);

    if (count > 1)
        finding_note(finding, "the model has %zu such nodes", count);
    if (name_is(node->op->type, "SimplifiedLayerNormalization"))
        finding_help(
            finding,
            "Only ONNX Runtime knows it. For a portable model, use RMSNormalization (opset 23).");
    for (size_t i = 0; i < ARRAY_LEN(experiments); i++)
        if (name_is(node->op->type, experiments[i].op_type))
            finding_help(finding,
                         "It is a withdrawn experiment, which ONNX Runtime knows only below opset "
                         "%d. Use %s.",
                         EXPERIMENTS_WITHDRAWN, experiments[i].standard);
}

/* One finding for each operator, at its first node. */
static void check_model(struct lint *lint)
{
    const struct node_list *odd = odd_nodes(lint);
    uint32_t *counts = NEW_ARRAY(lint->arena, uint32_t, op_signature_count);

    for (size_t i = 0; i < odd->count; i++) {
        const struct op_signature *signature = odd->items[i]->op->signature;

        if (signature && signature->is_runtime_only && signature->domain == DOMAIN_ONNX)
            counts[signature - op_signatures]++;
    }
    for (size_t i = 0; i < odd->count; i++) {
        const struct op_signature *signature = odd->items[i]->op->signature;

        if (signature && counts[signature - op_signatures]) {
            report(lint, odd->items[i], counts[signature - op_signatures]);
            counts[signature - op_signatures] = 0;
        }
    }
}

const struct rule rule_runtime_only_op = {
    .name = "runtime-only-op",
    .severity = SEVERITY_WARNING,
    .summary = "A node in the default domain is one of ONNX Runtime's own operators.",
    .why = "The model is tied to runtimes that happen to know the name.",
    .help =
        "ONNX Runtime knows it; other tools may not. For a portable model, use standard operators.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[1,2] x, float[2] scale) => (float[1,2] y) {\n"
               "    y = SimplifiedLayerNormalization(x, scale)\n"
               "}\n",
    .check_model = check_model,
};
