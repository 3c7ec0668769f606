#include "rules/common/odd_nodes.h"

static const struct {
    const char *op_type, *standard;
} equivalents[] = {
    {"Affine", "Mul and Add"},
    {"Crop", "Slice"},
    {"DynamicSlice", "Slice"},
    {"GivenTensorFill", "Constant"},
    {"ImageScaler", "Mul and Add"},
    {"ParametricSoftplus", "Softplus and Mul"},
    {"Scale", "Mul"},
    {"ScaledTanh", "Tanh and Mul"},
    {"SimplifiedLayerNormalization", "RMSNormalization (opset 23)"},
};

static bool is_intruder(const struct node *node)
{
    return node->signature && node->signature->is_runtime_only &&
           node->signature->domain == DOMAIN_ONNX;
}

/* One finding for each operator, at its first node. */
static void check_model(struct lint *lint)
{
    const struct node_list *odd = odd_nodes(lint);
    bool *is_told = NEW_ARRAY(lint->arena, bool, op_signature_count);

    for (size_t i = 0; i < odd->count; i++) {
        const struct node *node = odd->items[i];
        size_t count = 0;

        if (!is_intruder(node) || is_told[node->signature - op_signatures])
            continue;
        is_told[node->signature - op_signatures] = true;
        for (size_t k = i; k < odd->count; k++)
            count += odd->items[k]->signature == node->signature;

        struct finding *finding = lint_report(
            lint, at_node(node), "%s is in the default domain, but ONNX does not define it",
            node->op_type->text);
        if (count > 1)
            finding_note(finding, "the model has %zu such nodes", count);
        for (size_t k = 0; k < ARRAY_LEN(equivalents); k++)
            if (name_is(node->op_type, equivalents[k].op_type))
                finding_help(finding,
                             "ONNX Runtime knows it; other tools may not. For a portable "
                             "model, use %s.",
                             equivalents[k].standard);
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
