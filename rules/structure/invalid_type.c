#include "rules/common/declarations.h"

static bool is_key_type(enum dtype dtype)
{
    return dtype == DTYPE_STRING || (dtype_is_integer(dtype) && dtype_table[dtype].bits >= 8);
}

static void check_declaration(struct lint *lint, const struct graph *graph,
                              const struct declaration *declaration, const char *role, void *data)
{
    (void)data;
    for (const struct type *type = declaration->type; type; type = type->element) {
        bool may_be_new = type->dtype_number > 0 && lint->model->ir_version > op_newest_ir_version;

        if (type->dtype_number && !type->dtype && !may_be_new)
            lint_report(lint, at_declaration(graph, declaration),
                        "%s '%s' has element type %d; the types are numbered 1 to %d", role,
                        declaration->name->text, type->dtype_number, DTYPE_COUNT - 1);
        else if (type->kind == TYPE_MAP && type->dtype && !is_key_type(type->dtype))
            finding_help(lint_report(lint, at_declaration(graph, declaration),
                                     "%s '%s' is a map with %s keys", role, declaration->name->text,
                                     dtype_name(type->dtype)),
                         "Keys must be strings, or integers of 8 to 64 bits.");
    }
}

static void check_graph(struct lint *lint, const struct graph *graph)
{
    each_declaration(lint, graph, check_declaration, NULL);
}

const struct rule rule_invalid_type = {
    .name = "invalid-type",
    .severity = SEVERITY_ERROR,
    .summary = "A declared type is none that ONNX has.",
    .why = "Runtimes refuse the model, although onnx.checker may pass it.",
    .help = "Use a value of TensorProto.DataType, not the number that NumPy or a framework gives "
            "the type.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (map(float, float) x) => (map(float, float) x) {\n"
               "}\n",
    .check_graph = check_graph,
};
