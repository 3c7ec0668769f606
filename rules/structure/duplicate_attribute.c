#include "fix/repairs.h"
#include "rules/common/odd_nodes.h"
#include "rules/common/repeats.h"

static void check_node(struct lint *lint, const struct node *node)
{
    struct repeats *repeats = repeats_start(lint);

    for (uint32_t i = 0; i < node->n_attrs; i++) {
        const struct attr *attr = &node->attrs[i];

        if (attr->name->length && repeats_first(repeats, attr->name, i) != i)
            lint_report(lint, at_attribute(node, attr), "%s has attribute '%s' twice",
                        node->op->type->text, attr->name->text);
    }
}

static void check_model(struct lint *lint)
{
    each_odd_node(lint, check_node);
}

const struct rule rule_duplicate_attribute = {
    .name = "duplicate-attribute",
    .severity = SEVERITY_ERROR,
    .summary = "A node has two attributes of the same name.",
    .why = "onnx.checker refuses the model, and tools that do not disagree on which value counts.",
    .help = "Keep one. A script that changes an attribute should replace it, not append another.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[2,2] x) => (float[2,2] y) {\n"
               "    y = Softmax<axis = 0, axis = 1>(x)\n"
               "}\n",
    .check_model = check_model,
    .repair = &repair_duplicate_attribute,
};
