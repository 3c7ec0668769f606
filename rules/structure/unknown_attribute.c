#include "base/suggest.h"
#include "fix/repairs.h"
#include "model/moved.h"
#include "rules/common/odd_nodes.h"

/* Says which versions of the operator have the attribute. False if none does. */
static bool advise_other_opset(struct finding *finding, const struct node *node, const char *name)
{
    size_t count;
    const struct op_signature *versions =
        op_versions(node->op->signature->domain, node->op->signature->name, &count);

    for (const struct op_signature *later = node->op->signature; later < versions + count;
         later++) {
        if (op_attribute(later, name)) {
            finding_help(finding,
                         "It came with opset %d. Import that, or remove the attribute if it holds "
                         "the default.",
                         later->since);
            return true;
        }
    }
    for (const struct op_signature *later = node->op->signature; later > versions; later--) {
        if (op_attribute(later - 1, name)) {
            finding_help(
                finding,
                "It was removed in opset %d. Convert the node, or import an earlier opset.",
                later->since);
            return true;
        }
    }
    return false;
}

static void advise(struct lint *lint, struct finding *finding, uint32_t index)
{
    const struct node *node = finding->node;
    const struct op_signature *signature = node->op->signature;
    const char *name = node->attrs[index].name->text, *intended = intended_attribute(node, index);
    struct buffer known = {.arena = lint->arena};

    if (advise_other_opset(finding, node, name))
        return;
    for (size_t slot = 0; slot < signature->n_inputs; slot++) {
        if (same_text(op_inputs(signature)[slot].name, name)) {
            finding_help(finding, "Pass it as input %zu.", slot);
            return;
        }
    }
    for (size_t i = 0; i < signature->n_attributes; i++) {
        buffer_separate(&known, i, signature->n_attributes, " and ");
        buffer_puts(&known, op_attributes(signature)[i].name);
    }
    if (intended)
        finding_remedy(finding, (struct remedy){.kind = REMEDY_RENAME_ATTRIBUTE,
                                                .attribute = name,
                                                .text = intended,
                                                .assumption = "the name was misspelt"});
    if (intended)
        finding_help(finding, "Did you mean '%s'?", intended);
    else
        finding_help(finding, "Remove it. %s takes %s.", signature->name,
                     known.length ? buffer_text(&known) : "no attributes");
}

/* The check on a call is quadratic, and only advice, so a very long list goes without it. */
static void check_call(struct lint *lint, const struct node *node)
{
    const struct function *function = node->op->callee;

    for (uint32_t i = 0; function->n_attrs <= MOST_SPELLINGS && i < node->n_attrs; i++) {
        const struct attr *attr = &node->attrs[i];
        struct suggestion nearest = {.word = attr->name->text};
        uint32_t at = 0;

        while (at < function->n_attrs && function->attrs[at].name != attr->name)
            at++;
        if (at < function->n_attrs || !attr->name->length)
            continue;

        struct finding *finding =
            lint_report(lint, at_attribute(node, attr),
                        "%s has attribute '%s', which the function does not declare",
                        node->op->type->text, attr->name->text);
        finding->severity = SEVERITY_WARNING;
        for (at = 0; at < function->n_attrs; at++)
            suggest_offer(&nearest, function->attrs[at].name->text);
        if (nearest.best)
            finding_help(finding, "Did you mean '%s'?", nearest.best);
    }
}

static void check_node(struct lint *lint, const struct node *node)
{
    if (node->op->callee)
        check_call(lint, node);
    for (uint32_t i = 0; node->is_misfit && binding_signature(node) && i < node->n_attrs; i++) {
        const struct attr *attr = &node->attrs[i];
        struct moved_operand moved;

        if (attr_flaw(node, attr, node->op->signature) != FLAW_UNKNOWN ||
            moved_to_input(node, attr, &moved))
            continue;

        struct finding *finding = lint_report(
            lint, at_attribute(node, attr), "%s has attribute '%s', which %s does not define",
            node->op->type->text, attr->name->text, authority_text(lint->arena, node));
        advise(lint, finding, i);
        allow_for_newer_runtime(lint, finding, op_listed_runtime);
    }
}

static void check_model(struct lint *lint)
{
    each_odd_node(lint, check_node);
}

const struct rule rule_unknown_attribute = {
    .name = "unknown-attribute",
    .severity = SEVERITY_ERROR,
    .summary = "A node has an attribute that its operator does not define at this opset.",
    .why = "onnx.checker and ONNX Runtime refuse the model. The name is misspelt, or belongs to "
           "another opset.",
    .help = "Correct its name, or remove it if the operator does what you mean without it.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[1,1,4,4] x) => (float[1,1,2,2] y) {\n"
               "    y = MaxPool<kernel_shape = [2, 2], stride = [2, 2]>(x)\n"
               "}\n",
    .check_model = check_model,
    .repair = &repair_unknown_attribute,
};
