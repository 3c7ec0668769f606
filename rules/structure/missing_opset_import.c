#include "fix/repairs.h"
#include "rules/common/framework.h"
#include "rules/common/links.h"
#include "rules/common/odd_nodes.h"
#include "rules/common/repeats.h"

static void report(struct lint *lint, const struct node *node, uint32_t count)
{
    enum op_domain domain = op_domain_from_name(node->op->domain->text);
    const struct function *function = node->graph->function;
    struct finding *finding = lint_report(
        lint, at_node(node), "%s is in %s, for which %s imports no opset", node->op->type->text,
        domain == DOMAIN_ONNX ? "the default domain"
                              : arena_printf(lint->arena, "domain '%s'", node->op->domain->text),
        function ? scope_label(lint->arena, function->body) : "the model");

    if (count > 1)
        finding_note(finding, "%u nodes are in that domain", count);
    if (!function && !lint->model->n_opsets && !lint->model->text)
        finding_note(finding, "it has no imports at all; they follow the graph in the file, so a "
                              "copy that was cut short can lose them");
    if (node->n_outputs)
        finding_tensor(finding, node_output_name(node, 0));
    if (domain == DOMAIN_ONNX)
        finding_help(finding, "Add (\"\", N) to opset_import, with the opset that the nodes were "
                              "written for.");
    else
        finding_help(finding,
                     "Add (\"%s\", 1) to opset_import, or the later version that the nodes were "
                     "written for. The runtime needs kernels for that domain.",
                     node->op->domain->text);
}

struct orphan {
    const struct node *node;
    uint32_t count; /* Of the nodes that this one is the first of. */
};

struct orphans {
    struct orphan *items;
    uint32_t count;
};

static void collect(struct lint *lint, const struct node *node, struct orphans *orphans)
{
    if (node->op->status == NODE_NOT_IMPORTED && !is_framework_node(node))
        PUSH(lint->arena, orphans->items, orphans->count)->node = node;
}

/* One finding for each domain that the model, or one function, fails to import. */
static void check_model(struct lint *lint)
{
    struct orphans orphans = {0};
    struct repeats *repeats = NULL;
    const struct node_list *odd = odd_nodes(lint);

    for (size_t i = 0; i < odd->count; i++)
        collect(lint, odd->items[i], &orphans);
    for (uint32_t i = 0; i < orphans.count; i++) {
        const struct node *node = orphans.items[i].node;

        if (!i || node->graph->function != orphans.items[i - 1].node->graph->function)
            repeats = repeats_start(lint);
        orphans.items[repeats_first(repeats, node->op->domain, i)].count++;
    }
    for (uint32_t i = 0; i < orphans.count; i++)
        if (orphans.items[i].count)
            report(lint, orphans.items[i].node, orphans.items[i].count);
    if (!orphans.count && !lint->model->n_opsets)
        lint_report(lint, AT_MODEL, "the model imports no opset");
}

const struct rule rule_missing_opset_import = {
    .name = "missing-opset-import",
    .severity = SEVERITY_ERROR,
    /* The imports come last in a file, so a cut between two fields loses them first. */
    .suggests_unfinished = true,
    .summary = "A node's domain has no opset import.",
    .why = "The import says which version of each operator is meant. Without it, runtimes refuse "
           "the model.",
    .help = "Add the domain and its version to opset_import.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[1,2] x) => (float[1,2] y) {\n"
               "    y = ai.onnx.ml.Normalizer<norm = \"L2\">(x)\n"
               "}\n",
    .check_model = check_model,
    .repair = &repair_opset_import,
};
