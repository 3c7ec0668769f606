#include "fix/repairs.h"
#include "rules/common/links.h"
#include "rules/common/odd_nodes.h"
#include "rules/common/repeats.h"

static void check_node(struct lint *lint, const struct node *node)
{
    for (uint32_t i = 0; node->is_misfit && i < node->n_attrs; i++) {
        const struct attr *attr = &node->attrs[i];
        enum attr_flaw flaw = attr_flaw(node, attr, binding_signature(node));

        if (flaw != FLAW_STRAY_REFERENCE && flaw != FLAW_REFERENCE_WITH_VALUE)
            continue;

        struct finding *finding = lint_report(
            lint, at_attribute(node, attr), "%s attribute '%s' refers to '%s', but %s",
            node->op->type->text, attr->name->text, attr->reference->text,
            flaw == FLAW_STRAY_REFERENCE ? "the node is in no function" : "holds a value too");
        /* In the main graph, onnx.checker and runtimes go by the value. */
        if (flaw == FLAW_REFERENCE_WITH_VALUE && node->graph == lint->model->graph)
            finding->severity = SEVERITY_WARNING;
    }
}

/* `seen` has the function's own attributes at 0, and each name already reported at its turn. */
static void check_declared(struct lint *lint, const struct node *node, struct repeats *seen,
                           uint32_t *turn)
{
    for (uint32_t i = 0; !node->is_misfit && i < node->n_attrs; i++) {
        const struct attr *attr = &node->attrs[i];

        if (!attr->reference || !attr->reference->length)
            continue;
        ++*turn;
        if (repeats_first(seen, attr->reference, *turn) != *turn)
            continue;

        struct finding *finding =
            lint_report(lint, at_attribute(node, attr),
                        "%s attribute '%s' refers to '%s', which %s does not declare",
                        node->op->type->text, attr->name->text, attr->reference->text,
                        scope_label(lint->arena, node->graph->function->body));
        finding->severity = SEVERITY_WARNING;
        finding_help(finding, "Correct the name, or add it to the function's attributes. As it is, "
                              "the operator's default may be used without a word.");
    }
}

static void check_model(struct lint *lint)
{
    const struct function *function = NULL;
    struct repeats *seen = NULL;
    uint32_t turn = 0;

    each_odd_node(lint, check_node);
    for (uint32_t i = 0; i < lint->model->n_graphs; i++) {
        const struct graph *graph = lint->model->graphs[i];

        if (!graph->function)
            continue;
        if (graph->function != function) {
            function = graph->function;
            seen = repeats_start(lint);
            for (uint32_t k = 0; k < function->n_attrs; k++)
                repeats_first(seen, function->attrs[k].name, 0);
        }
        for (uint32_t k = 0; k < graph->n_nodes; k++)
            check_declared(lint, graph->nodes[k], seen, &turn);
    }
}

const struct rule rule_attribute_reference = {
    .name = "attribute-reference",
    .severity = SEVERITY_ERROR,
    .summary = "An attribute refers to a function's attribute from outside any function, or also "
               "holds a value. One that its function does not declare is a warning.",
    .why = "The attribute has no single value. Usually a function was inlined without substituting "
           "its attributes.",
    .help = "Give the attribute a value and clear ref_attr_name, or keep only the reference inside "
            "a function.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    y = LeakyRelu<alpha: float = @slope>(x)\n"
               "}\n",
    .check_model = check_model,
    .repair = &repair_attribute_reference,
};
