#include "rules/common/odd_nodes.h"

static void check_model(struct lint *lint)
{
    const struct node_list *odd = odd_nodes(lint);
    const struct node *first = NULL;
    size_t count = 0;

    for (size_t i = 0; i < odd->count; i++) {
        const struct node *node = odd->items[i];

        if (op_domain_from_name(node->op->domain->text) != DOMAIN_NCHWC)
            continue;
        first = first ? first : node;
        count++;
    }
    if (first)
        lint_report(lint, at_node(first),
                    "the model was saved after ONNX Runtime laid it out for one processor: %zu "
                    "node%s in domain %s",
                    count, count == 1 ? " is" : "s are", first->op->domain->text);
}

const struct rule rule_hardware_specific_op = {
    .name = "hardware-specific-op",
    .severity = SEVERITY_WARNING,
    .summary = "The file holds ONNX Runtime's NCHWc operators, whose layout suits one processor.",
    .why = "Its weights are blocked for one vector width. On another processor, or in another "
           "runtime, the model fails to load or to run.",
    .help = "Ship the model from before optimisation, or save it at the level ORT_ENABLE_EXTENDED, "
            "which leaves the layout alone.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17, \"com.microsoft.nchwc\" : 1]>\n"
               "g (float[1,8,4,4] x) => (float[1,8,4,4] y) {\n"
               "    y = com.microsoft.nchwc.ReorderInput(x)\n"
               "}\n",
    .check_model = check_model,
};
