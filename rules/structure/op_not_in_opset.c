#include "base/suggest.h"
#include "fix/repairs.h"
#include "rules/common/framework.h"
#include "rules/common/odd_nodes.h"

static void report_too_early(struct lint *lint, const struct node *node, int since)
{
    struct finding *finding =
        lint_report(lint, at_node(node), "%s does not exist at %s; it came with opset %d",
                    node->op->type->text, authority_text(lint->arena, node), since);

    finding_help(finding,
                 "Export at opset %d or later, or write the node in older operators. Raising the "
                 "import by hand changes what other nodes mean.",
                 since);
    if (op_find(DOMAIN_MICROSOFT, node->op->type->text, 1))
        finding_note(finding, "ONNX Runtime has an operator of this name in domain com.microsoft");
    else if (word_index(WORDS("LayerNormalization", "ThresholdedRelu", "MeanVarianceNormalization"),
                        node->op->type->text) >= 0)
        finding_note(finding, "ONNX Runtime runs it as an operator of its own; others refuse it");
}

static const char *advice_for_unknown(struct lint *lint, const struct node *node,
                                      enum op_domain domain)
{
    struct suggestion nearest = {.word = node->op->type->text};

    for (enum op_domain other = DOMAIN_ONNX; other < DOMAIN_NCHWC; other++)
        if (other != domain && op_find(other, node->op->type->text, INT32_MAX))
            return arena_printf(
                lint->arena,
                "It is an operator of domain %s. Set the node's domain to that, and import it.",
                op_domain_name(other));
    for (size_t i = 0; i < op_signature_count; i++)
        if (op_signatures[i].domain == domain && !op_signatures[i].is_runtime_only &&
            (!i || !same_text(op_signatures[i - 1].name, op_signatures[i].name)))
            suggest_offer(&nearest, op_signatures[i].name);
    return nearest.best
               ? arena_printf(
                     lint->arena,
                     "Did you mean %s? If it is a custom operator, give it a domain of its own.",
                     nearest.best)
               : NULL;
}

static void check_node(struct lint *lint, const struct node *node)
{
    if (node->op->status != NODE_NOT_IN_OPSET || !node->op->type->length || is_framework_node(node))
        return;

    enum op_domain domain = op_domain_from_name(node->op->domain->text);
    size_t count;
    const struct op_signature *versions = op_versions(domain, node->op->type->text, &count);
    if (versions && versions->since > node->op->opset) {
        report_too_early(lint, node, versions->since);
        return;
    }

    struct finding *finding = lint_report(lint, at_node(node), "%s has no operator named %s",
                                          op_domain_name(domain), node->op->type->text);
    if (name_is(node->op->type, "ConstantFill"))
        finding_help(finding, "It was an experiment that ONNX withdrew. Use ConstantOfShape.");
    else
        finding->help = advice_for_unknown(lint, node, domain);
}

static void check_model(struct lint *lint)
{
    each_odd_node(lint, check_node);
}

const struct rule rule_op_not_in_opset = {
    .name = "op-not-in-opset",
    .severity = SEVERITY_ERROR,
    .summary = "A standard domain has no such operator at the imported opset.",
    .why = "Runtimes refuse the model. Either the import is too old for the node, or a custom "
           "operator lacks a domain of its own.",
    .help = "Write it in standard operators. If your runtime has a kernel for it, give the node "
            "that kernel's domain, and import it.",
    .example = "<ir_version: 10, opset_import: [\"\" : 13]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    y = HardSwish(x)\n"
               "}\n",
    .check_model = check_model,
    .repair = &repair_op_not_in_opset,
};
