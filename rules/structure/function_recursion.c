#include "rules/common/links.h"
#include "rules/common/odd_nodes.h"

static void check_model(struct lint *lint)
{
    const struct node_list *odd = odd_nodes(lint);
    bool *is_told = NEW_ARRAY(lint->arena, bool, lint->model->n_functions + 1);

    for (size_t i = 0; i < odd->count; i++) {
        const struct node *call = odd->items[i];
        const struct function *caller = call->graph->function;

        if (!caller || !call->op->callee || !caller->is_recursive ||
            call->op->callee->cycle != caller->cycle || is_told[caller->cycle])
            continue;
        is_told[caller->cycle] = true;

        const char *label = scope_label(lint->arena, caller->body);
        if (call->op->callee == caller)
            lint_report(lint, at_node(call), "%s calls itself", label);
        else
            lint_report(lint, at_node(call), "%s calls itself through %s", label,
                        scope_label(lint->arena, call->op->callee->body));
    }
}

const struct rule rule_function_recursion = {
    .name = "function-recursion",
    .severity = SEVERITY_ERROR,
    .summary = "A function calls itself, directly or through others.",
    .why =
        "Runtimes expand calls in place, which would never end. ONNX forbids it even under an If.",
    .help = "Express the repetition with Loop or Scan.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21, \"local\" : 1]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    y = local.f(x)\n"
               "}\n"
               "<domain: \"local\", opset_import: [\"local\" : 1]>\n"
               "f (a) => (b) {\n"
               "    b = local.f(a)\n"
               "}\n",
    .check_model = check_model,
};
