#include "fix/repairs.h"
#include "rules/common/repeats.h"

static void report(struct lint *lint, const struct node *first, const struct node *second,
                   uint32_t count)
{
    struct finding *finding = lint_report(
        lint, at_node(second), "%u nodes are named '%s': %s at position %u%s %s at %u%s", count,
        second->name->text, first->op_type->text, first->index, count > 2 ? "," : " and",
        second->op_type->text, second->index, count > 2 ? " and more" : "");

    if (second->n_outputs)
        finding_tensor(finding, second->output_names[0]);
    if (first->n_outputs)
        finding_tensor(finding, first->output_names[0]);
}

struct clash {
    const struct node *second;
    uint32_t count;
};

/* ONNX Runtime turns Constant nodes into initializers, and renames those of functions. */
static void check_graph(struct lint *lint, const struct graph *graph)
{
    struct repeats *repeats = repeats_start(lint);
    const struct name *constant = names_find(&lint->model->names, "Constant");
    struct clash *clashes = NULL; /* By the position of the first node. */

    for (uint32_t i = 0; !graph->function && i < graph->n_nodes; i++) {
        const struct node *node = graph->nodes[i];

        if (node->op_type == constant || !node->name->length)
            continue;

        uint32_t first = repeats_first(repeats, node->name, i);
        if (first == i)
            continue;
        if (!clashes)
            clashes = NEW_ARRAY(lint->arena, struct clash, graph->n_nodes);
        if (!clashes[first].count++)
            clashes[first].second = node;
    }
    for (uint32_t i = 0; clashes && i < graph->n_nodes; i++)
        if (clashes[i].second)
            report(lint, graph->nodes[i], clashes[i].second, clashes[i].count + 1);
}

const struct rule rule_duplicate_node_name = {
    .name = "duplicate-node-name",
    .severity = SEVERITY_ERROR,
    .summary = "Two nodes of a graph have the same name.",
    .why = "ONNX Runtime refuses the model, although onnx.checker passes it.",
    .help = "Rename all but one, or leave them unnamed. ONNX Runtime refuses the model as it is.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    [layer] t = Neg(x)\n"
               "    [layer] y = Relu(t)\n"
               "}\n",
    .check_graph = check_graph,
    .repair = &repair_duplicate_node_name,
};
